package host

import _ "embed"

var golang = toolchain{
	variables: `GOROOT GOFLAGS GOPROXY GONOPROXY GOPRIVATE GOSUMDB GONOSUMDB GOINSECURE GOTOOLCHAIN GOEXPERIMENT
		CGO_ENABLED CGO_CFLAGS CGO_LDFLAGS`,
	settings: []settingsFile{
		{from: []string{"$GOENV", "$config/go/env"}, to: ".goenv", rewrite: rewriteINI, dropped: []string{"gobin", "gopath"}},
	},
	env:      []string{"GOENV=$HOME/.goenv"},
	programs: []string{"go/bin"},
}

var rust = toolchain{
	variables: `RUSTUP_TOOLCHAIN RUSTUP_DIST_SERVER RUSTUP_UPDATE_ROOT CARGO_REGISTRY_* CARGO_REGISTRIES_* CARGO_HTTP_* CARGO_NET_*`,
	places:    map[string]string{"RUSTUP_HOME": "~/.rustup"},
	links: map[string]string{
		".cargo/registry": "$CARGO_HOME/registry",
		".cargo/git":      "$CARGO_HOME/git",
		// Whoever shares the caches must share their locks.
		".cargo/.package-cache":        "$CARGO_HOME/.package-cache",
		".cargo/.package-cache-mutate": "$CARGO_HOME/.package-cache-mutate",
		// rustup looks for itself there after it has installed a toolchain.
		".cargo/bin/rustup": "$CARGO_HOME/bin/rustup",
	},
	settings: []settingsFile{
		{
			from: []string{"$CARGO_HOME/config", "$CARGO_HOME/config.toml"}, to: ".cargo/config.toml", rewrite: rewriteTOML,
			dropped:  []string{"install.root", "build.target-dir", "build.build-dir", "paths", "patch", "include"},
			relative: []string{"source.*.directory", "source.*.local-registry", "http.cainfo"},
		},
		{from: []string{"$CARGO_HOME/credentials", "$CARGO_HOME/credentials.toml"}, to: ".cargo/credentials.toml", rewrite: rewriteTOML},
	},
	// The new home does not know what the user's builds still need, so it must not clean the shared caches.
	env:      []string{"CARGO_HOME=$HOME/.cargo", "CARGO_INSTALL_ROOT=$HOME/.cargo", "CARGO_CACHE_AUTO_CLEAN_FREQUENCY=never"},
	programs: []string{".cargo/bin"},
}

var npmInstallKeys = []string{"prefix", "globalconfig", "global-dir", "global-bin-dir", "global-folder", "link-folder"}

var node = toolchain{
	variables: `NODE_EXTRA_CA_CERTS NODENV_VERSION NVM_BIN FNM_DIR COREPACK_NPM_* YARN_REGISTRY YARN_NPM_*
		NPM_CONFIG_*REGISTRY NPM_CONFIG_//* NPM_CONFIG__* NPM_CONFIG_*PROXY NPM_CONFIG_CA NPM_CONFIG_CAFILE
		NPM_CONFIG_STRICT_SSL NPM_CONFIG_FETCH_* NPM_CONFIG_REPLACE_REGISTRY_HOST NPM_CONFIG_CACHE`,
	places: map[string]string{
		"NODENV_ROOT":              "~/.nodenv",
		"NVM_DIR":                  "~/.nvm",
		"VOLTA_HOME":               "~/.volta",
		"COREPACK_HOME":            "$cache/node/corepack",
		"PLAYWRIGHT_BROWSERS_PATH": "$cache/ms-playwright",
	},
	links: map[string]string{
		".npm":                    "~/.npm",
		".local/share/pnpm/store": "$PNPM_HOME/store",
		".cache/yarn":             "$XDG_CACHE_HOME/yarn",
	},
	settings: []settingsFile{
		{
			from: []string{"$npm_config_userconfig", "$NPM_CONFIG_USERCONFIG", "~/.npmrc"},
			to:   ".npmrc", rewrite: rewriteNpmrc, dropped: npmInstallKeys,
		},
		{
			from: []string{"$npm_config_globalconfig", "$NPM_CONFIG_GLOBALCONFIG", "${prefix:node}/etc/npmrc"},
			to:   ".local/etc/npmrc", variable: "npm_config_globalconfig", rewrite: rewriteNpmrc, dropped: npmInstallKeys,
		},
		{from: []string{"/etc/npmrc"}},
	},
	env: []string{
		"npm_config_prefix=$HOME/.local", "PNPM_HOME=$HOME/.local/share/pnpm",
		"XDG_DATA_HOME=$HOME/.local/share", // For root, Yarn 1 ignores HOME.
		"VOLTA_UNSAFE_GLOBAL=1",            // Volta would take global installs over from npm, into the user's folder.
	},
	programs: []string{".local/share/pnpm", ".local/share/pnpm/bin"},
}

var maven = toolchain{
	variables: `JAVA_HOME MAVEN_OPTS MVNW_REPOURL MVNW_USERNAME MVNW_PASSWORD`,
	links:     map[string]string{".m2/wrapper": "~/.m2/wrapper"},
	settings: []settingsFile{
		{from: []string{"~/.m2/settings.xml", "$account/.m2/settings.xml"}, to: ".m2/settings.xml", rewrite: rewriteMavenSettings},
		{from: []string{"~/.m2/settings-security.xml", "$account/.m2/settings-security.xml"}, to: ".m2/settings-security.xml", rewrite: copyXML},
		{from: []string{"~/.m2/toolchains.xml", "$account/.m2/toolchains.xml"}, to: ".m2/toolchains.xml", rewrite: copyXML},
	},
	// Java does not take its home from HOME. This file also holds when a command sets MAVEN_OPTS, which cannot spell a space.
	files: map[string]string{".mavenrc": `MAVEN_OPTS="$MAVEN_OPTS -Daether.offline.protocols=file"
case $HOME in
*" "*) export _JAVA_OPTIONS="'-Duser.home=$HOME' '-Dmaven.repo.local=$HOME/.m2/repository'" ;;
*) MAVEN_OPTS="$MAVEN_OPTS -Duser.home=$HOME -Dmaven.repo.local=$HOME/.m2/repository" ;;
esac
`},
}

//go:embed layer.py
var pythonLayer string

func pipSettings(to, variable string, from ...string) settingsFile {
	return settingsFile{
		from: from, to: to, variable: variable, rewrite: rewriteINI,
		dropped: []string{"target", "user", "prefix", "root", "src", "source*", "python", "log", "log-file", "local-log", "report"},
	}
}

var python = toolchain{
	variables: `PYENV_VERSION REQUESTS_CA_BUNDLE
		PIP_*INDEX_URL PIP_NO_INDEX PIP_FIND_LINKS PIP_TRUSTED_HOST PIP_*CERT PIP_PROXY PIP_*TIMEOUT PIP_RETRIES
		PIP_KEYRING_PROVIDER PIP_DISABLE_PIP_VERSION_CHECK
		UV_INDEX* UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL UV_FIND_LINKS UV_INSECURE_HOST UV_NATIVE_TLS UV_SYSTEM_CERTS UV_HTTP_*
		UV_KEYRING_PROVIDER UV_OFFLINE UV_*_MIRROR`,
	places: map[string]string{
		"PYENV_ROOT":            "~/.pyenv",
		"PIP_CACHE_DIR":         "$cache/pip",
		"UV_CACHE_DIR":          "$XDG_CACHE_HOME/uv",
		"UV_PYTHON_INSTALL_DIR": "$XDG_DATA_HOME/uv/python",
	},
	settings: []settingsFile{
		{from: []string{"/etc/pip.conf"}},
		{from: []string{"/etc/xdg/pip/pip.conf"}},
		pipSettings(".pip/pip.conf", "", "~/.pip/pip.conf"),
		pipSettings(".config/pip/pip.conf", "", "$config/pip/pip.conf", "$XDG_CONFIG_HOME/pip/pip.conf"),
		pipSettings("AppData/Roaming/pip/pip.ini", "", "$APPDATA/pip/pip.ini"),
		// The file of the user's environment serves both the layer on it and the one that set-up makes.
		pipSettings(".python/layer/pip.conf", "", "${prefix:python3}/pip.conf"),
		pipSettings(".local/pip.conf", "", "${prefix:python3}/pip.conf"),
		pipSettings(".config/pip/named.conf", "PIP_CONFIG_FILE", "$PIP_CONFIG_FILE"),
		{from: []string{"/etc/uv/uv.toml"}},
		{
			from: []string{"$UV_CONFIG_FILE", "$XDG_CONFIG_HOME/uv/uv.toml"}, to: ".config/uv/uv.toml", rewrite: rewriteTOML,
			dropped: []string{"pip.target", "pip.prefix", "pip.system", "pip.python"},
		},
	},
	// The layer covers python3. Any other interpreter of the user's refuses to install.
	env:      []string{"PYTHONUSERBASE=$HOME/.python/user", "PIP_REQUIRE_VIRTUALENV=true"},
	programs: []string{".python/layer/bin"},
	prepare:  []string{"python3", "-I", "-c", pythonLayer},
}

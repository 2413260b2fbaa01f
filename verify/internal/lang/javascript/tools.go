package javascript

import (
	"cmp"
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var npmInstallKeys = []string{"prefix", "globalconfig", "global-dir", "global-bin-dir", "global-folder", "link-folder"}

var tools = lang.Tools{
	Variables: `NODE_EXTRA_CA_CERTS NODENV_VERSION NVM_BIN FNM_DIR COREPACK_NPM_* YARN_REGISTRY YARN_NPM_*
		NPM_CONFIG_*REGISTRY NPM_CONFIG_//* NPM_CONFIG__* NPM_CONFIG_*PROXY NPM_CONFIG_CA NPM_CONFIG_CAFILE
		NPM_CONFIG_STRICT_SSL NPM_CONFIG_FETCH_* NPM_CONFIG_REPLACE_REGISTRY_HOST NPM_CONFIG_CACHE
		BUN_CONFIG_REGISTRY BUN_CONFIG_TOKEN`,
	Places: map[string]string{
		"NODENV_ROOT":              "~/.nodenv",
		"NVM_DIR":                  "~/.nvm",
		"VOLTA_HOME":               "~/.volta",
		"COREPACK_HOME":            "$cache/node/corepack",
		"PLAYWRIGHT_BROWSERS_PATH": "$cache/ms-playwright",
		"BUN_INSTALL_CACHE_DIR":    "$BUN_INSTALL/install/cache",
	},
	Links: map[string]string{
		".npm":                    "~/.npm",
		".local/share/pnpm/store": "$PNPM_HOME/store",
		".cache/yarn":             "$XDG_CACHE_HOME/yarn",
	},
	Settings: []lang.SettingsFile{
		{
			From: []string{"$npm_config_userconfig", "$NPM_CONFIG_USERCONFIG", "~/.npmrc"},
			To:   ".npmrc", Rewrite: fillVariables, Syntax: lang.INI, Dropped: npmInstallKeys,
		},
		{
			From: []string{"$npm_config_globalconfig", "$NPM_CONFIG_GLOBALCONFIG", "${prefix:node}/etc/npmrc"},
			To:   ".local/etc/npmrc", Variable: "npm_config_globalconfig", Rewrite: fillVariables, Syntax: lang.INI, Dropped: npmInstallKeys,
		},
		{From: []string{"/etc/npmrc"}},
		{
			From: []string{"$XDG_CONFIG_HOME/.bunfig.toml", "~/.bunfig.toml"}, To: ".bunfig.toml", Syntax: lang.TOML,
			Dropped: []string{"install.globalDir", "install.globalBinDir"},
		},
	},
	Env: []string{
		"npm_config_prefix=$HOME/.local", "PNPM_HOME=$HOME/.local/share/pnpm",
		"XDG_DATA_HOME=$HOME/.local/share", // For root, Yarn 1 ignores HOME.
		"VOLTA_UNSAFE_GLOBAL=1",            // Volta would take global installs over from npm, into the user's folder.
	},
	Programs: []string{".local/share/pnpm", ".local/share/pnpm/bin", ".bun/bin"},
	Defaults: map[string]string{"PNPM_HOME": "$XDG_DATA_HOME/pnpm", "BUN_INSTALL": "~/.bun"},
	Container: lang.Container{
		Caches:       []string{".npm"},
		Folders:      []string{`"${npm_config_cache:-$NPM_CONFIG_CACHE}"`, `"$PNPM_HOME"`, `"$COREPACK_HOME"`, `"$YARN_CACHE_FOLDER"`},
		Certificates: []string{"NODE_EXTRA_CA_CERTS"},
		// The image's settings for npm would move with the folder of global installs.
		Script: `export npm_config_prefix="$HOME/.local"
[ ! -f /usr/local/etc/npmrc ] || export npm_config_globalconfig=/usr/local/etc/npmrc`,
	},
}

var npmVariable = regexp.MustCompile(`\$\{([^${}?]+)\??\}`)

// fillVariables fills in the variables that an npmrc names, since commands do not inherit them.
func fillVariables(text string, user lang.User) (string, []lang.Setting) {
	return npmVariable.ReplaceAllStringFunc(text, func(reference string) string {
		return cmp.Or(user.Getenv(npmVariable.FindStringSubmatch(reference)[1]), reference)
	}), nil
}

package host

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// allowed names what commands inherit, in any letter case: where tools are and how they reach their packages.
// PYTHONPATH, VIRTUAL_ENV, CARGO_TARGET_DIR and the like are absent because they lead back to the user's work tree.
var allowed = strings.Fields(`
	PATH USER LOGNAME SHELL TZ LANG LANGUAGE
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
	SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO NIX_SSL_CERT_FILE
	CC CXX CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR
	GOROOT GOFLAGS GOPROXY GONOPROXY GOPRIVATE GOSUMDB GONOSUMDB GOINSECURE GOTOOLCHAIN GOEXPERIMENT
	CGO_ENABLED CGO_CFLAGS CGO_LDFLAGS
	RUSTUP_TOOLCHAIN CARGO_HTTP_CAINFO PYENV_VERSION RBENV_VERSION NODENV_VERSION NVM_BIN ASDF_DIR FNM_DIR PNPM_HOME
	NPM_CONFIG_REGISTRY NPM_CONFIG_CAFILE PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_CERT UV_INDEX_URL UV_DEFAULT_INDEX
	JAVA_HOME DOTNET_ROOT GEM_HOME GEM_PATH
	SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT PROGRAMFILES PROGRAMFILES(X86) PROGRAMDATA USERNAME
	NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE`)

func allowedEnv() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
		return !slices.Contains(allowed, name) && !strings.HasPrefix(name, "LC_")
	})
}

// urlPasswords finds the credentials that proxy and index addresses carry.
func urlPasswords(env []string) []string {
	var passwords []string
	for _, pair := range env {
		_, value, _ := strings.Cut(pair, "=")
		for _, field := range strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(", |", r) }) {
			if address, err := url.Parse(field); err == nil {
				if password, ok := address.User.Password(); ok {
					passwords = append(passwords, password)
				}
			}
		}
	}
	return passwords
}

// toolPlaces maps the variable that tells a tool where its files are to where it looks by default.
func toolPlaces(home string) map[string]string {
	cache, _ := os.UserCacheDir()
	data := filepath.Join(home, ".local", "share")
	if moved := os.Getenv("XDG_DATA_HOME"); moved != "" {
		data = moved
	}
	return map[string]string{
		"CARGO_HOME":               filepath.Join(home, ".cargo"),
		"RUSTUP_HOME":              filepath.Join(home, ".rustup"),
		"PYENV_ROOT":               filepath.Join(home, ".pyenv"),
		"RBENV_ROOT":               filepath.Join(home, ".rbenv"),
		"NODENV_ROOT":              filepath.Join(home, ".nodenv"),
		"NVM_DIR":                  filepath.Join(home, ".nvm"),
		"VOLTA_HOME":               filepath.Join(home, ".volta"),
		"ASDF_DATA_DIR":            filepath.Join(home, ".asdf"),
		"MISE_DATA_DIR":            filepath.Join(data, "mise"),
		"MISE_CONFIG_DIR":          filepath.Join(home, ".config", "mise"),
		"PYTHONUSERBASE":           filepath.Join(home, ".local"),
		"PIP_CACHE_DIR":            filepath.Join(cache, "pip"),
		"UV_CACHE_DIR":             filepath.Join(cache, "uv"),
		"UV_PYTHON_INSTALL_DIR":    filepath.Join(data, "uv", "python"),
		"npm_config_cache":         filepath.Join(home, ".npm"),
		"COREPACK_HOME":            filepath.Join(cache, "node", "corepack"),
		"PLAYWRIGHT_BROWSERS_PATH": filepath.Join(cache, "ms-playwright"),
	}
}

// inheritance is what workspaces take over from the user.
type inheritance struct {
	env []string
	// settings maps a name in the new home to the user's file. They are copied, so that `go env -w` in a command
	// leaves the user's alone.
	settings map[string]string
}

const goSettings = ".goenv"

func inherit() inheritance {
	from := inheritance{env: allowedEnv(), settings: map[string]string{}}
	home, _ := os.UserHomeDir()
	from.settings[".tool-versions"] = filepath.Join(home, ".tool-versions")
	for name, usual := range toolPlaces(home) {
		if value := os.Getenv(name); value != "" {
			from.env = append(from.env, name+"="+value)
		} else if _, err := os.Stat(usual); err == nil && filepath.IsAbs(usual) {
			from.env = append(from.env, name+"="+usual)
		}
	}

	ask := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOENV")
	ask.Dir, ask.Env = os.TempDir(), append(os.Environ(), "GOTOOLCHAIN=local")
	var places struct{ GOCACHE, GOMODCACHE, GOENV string }
	if answer, err := ask.Output(); err == nil && json.Unmarshal(answer, &places) == nil {
		from.env = append(from.env, "GOMODCACHE="+places.GOMODCACHE)
		if filepath.IsAbs(places.GOCACHE) { // It is "off" for a user without a home.
			from.env = append(from.env, "GOCACHE="+places.GOCACHE)
		}
		from.settings[goSettings] = places.GOENV
	}
	return from
}

// settle furnishes a new home and returns the environment that goes with it.
func (from inheritance) settle(home, temp string) ([]string, error) {
	for name, source := range from.settings {
		if data, err := os.ReadFile(source); err == nil {
			if err := os.WriteFile(filepath.Join(home, name), data, 0o600); err != nil {
				return nil, err
			}
		}
	}
	return slices.Concat(from.env, []string{
		"CI=true", "HOME=" + home, "TMPDIR=" + temp, "GOENV=" + filepath.Join(home, goSettings),
	}, platformEnv(home, temp)), nil
}

package python

import (
	_ "embed"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

//go:embed layer.py
var pythonLayer string

func pipSettings(to, variable string, from ...string) lang.SettingsFile {
	return lang.SettingsFile{
		From: from, To: to, Variable: variable, Syntax: lang.INI,
		Dropped: []string{"target", "user", "prefix", "root", "src", "source*", "python", "log", "log-file", "local-log", "report"},
	}
}

// projectPrograms lies behind a link that set-up makes to the project's own virtual environment.
const projectPrograms = ".python/project/bin"

var tools = lang.Tools{
	Variables: `PYENV_VERSION REQUESTS_CA_BUNDLE
		PIP_*INDEX_URL PIP_NO_INDEX PIP_FIND_LINKS PIP_TRUSTED_HOST PIP_*CERT PIP_PROXY PIP_*TIMEOUT PIP_RETRIES
		PIP_KEYRING_PROVIDER PIP_DISABLE_PIP_VERSION_CHECK
		UV_INDEX* UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL UV_FIND_LINKS UV_INSECURE_HOST UV_NATIVE_TLS UV_SYSTEM_CERTS UV_HTTP_*
		UV_KEYRING_PROVIDER UV_OFFLINE UV_*_MIRROR
		POETRY_HTTP_BASIC_* POETRY_REPOSITORIES_* POETRY_CERTIFICATES_* POETRY_REQUESTS_* PIPENV_PYPI_MIRROR`,
	Places: map[string]string{
		"PYENV_ROOT":            "~/.pyenv",
		"PIP_CACHE_DIR":         "$cache/pip",
		"UV_CACHE_DIR":          "$XDG_CACHE_HOME/uv",
		"UV_PYTHON_INSTALL_DIR": "$XDG_DATA_HOME/uv/python",
		"PIPENV_CACHE_DIR":      "$cache/pipenv",
	},
	// The rest of Poetry's cache holds the user's virtual environments.
	Links: map[string]string{
		".cache/pypoetry/cache":     "$POETRY_CACHE_DIR/cache",
		".cache/pypoetry/artifacts": "$POETRY_CACHE_DIR/artifacts",
	},
	Settings: []lang.SettingsFile{
		{From: []string{"/etc/pip.conf"}},
		{From: []string{"/etc/xdg/pip/pip.conf"}},
		pipSettings(".pip/pip.conf", "", "~/.pip/pip.conf"),
		pipSettings(".config/pip/pip.conf", "", "$config/pip/pip.conf", "$XDG_CONFIG_HOME/pip/pip.conf"),
		pipSettings("AppData/Roaming/pip/pip.ini", "", "$APPDATA/pip/pip.ini"),
		// The file of the user's environment serves both the layer on it and the one that set-up makes.
		pipSettings(".python/layer/pip.conf", "", "${prefix:python3}/pip.conf"),
		pipSettings(".local/pip.conf", "", "${prefix:python3}/pip.conf"),
		pipSettings(".config/pip/named.conf", "PIP_CONFIG_FILE", "$PIP_CONFIG_FILE"),
		{From: []string{"/etc/uv/uv.toml"}},
		{
			From: []string{"$UV_CONFIG_FILE", "$XDG_CONFIG_HOME/uv/uv.toml"}, To: ".config/uv/uv.toml", Syntax: lang.TOML,
			Dropped: []string{"pip.target", "pip.prefix", "pip.system", "pip.python"},
		},
		{
			From: []string{"$POETRY_CONFIG_DIR/config.toml"}, To: ".config/pypoetry/config.toml", Syntax: lang.TOML,
			Dropped: []string{"cache-dir", "data-dir", "virtualenvs", "python"},
		},
		{From: []string{"$POETRY_CONFIG_DIR/auth.toml"}, To: ".config/pypoetry/auth.toml", Syntax: lang.TOML, Dropped: []string{"pypi-token"}},
	},
	Env: []string{
		// The layer covers python3. Any other interpreter of the user's refuses to install.
		"PYTHONUSERBASE=$HOME/.python/user", "PIP_REQUIRE_VIRTUALENV=true",
		"POETRY_CONFIG_DIR=$HOME/.config/pypoetry", "POETRY_CACHE_DIR=$HOME/.cache/pypoetry",
	},
	Programs: []string{projectPrograms},
	Layers:   []string{".python/layer/bin"},
	Prepare:  lang.Program{Args: []string{"python3", "-I", "-c", pythonLayer}, Env: []string{"PROOFMARK_USER_BASE=$PYTHONUSERBASE"}},
	Defaults: map[string]string{"PYTHONUSERBASE": "~/.local", "POETRY_CONFIG_DIR": "$config/pypoetry", "POETRY_CACHE_DIR": "$cache/pypoetry"},
	Container: lang.Container{
		Folders:      []string{`"$VIRTUAL_ENV"`, `"$UV_PROJECT_ENVIRONMENT"`, `"$UV_CACHE_DIR"`, `"$PIP_CACHE_DIR"`, `"$POETRY_CACHE_DIR"`},
		Certificates: []string{"PIP_CERT", "REQUESTS_CA_BUNDLE"},
		// Programs are made as folders, which would take the link's place.
		Script: `unset PYTHONPYCACHEPREFIX; PATH="$HOME/` + projectPrograms + `:$PATH"`,
	},
}

package host

import (
	"cmp"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
)

// usualValues are what tools assume for a variable that is not set.
var usualValues = map[string]string{
	"XDG_CONFIG_HOME": "~/.config",
	"XDG_CACHE_HOME":  "~/.cache",
	"XDG_DATA_HOME":   "~/.local/share",
	"CARGO_HOME":      "~/.cargo",
	"PNPM_HOME":       "$XDG_DATA_HOME/pnpm",
	"PYTHONUSERBASE":  "~/.local",
}

// userPath spells out a path on the user's machine. It is empty if it needs a variable that has no value.
func userPath(pattern string) string {
	if below, inHome := strings.CutPrefix(pattern, "~"); inHome {
		pattern = "${HOME}" + below
	}
	known := true
	path := os.Expand(pattern, func(name string) string {
		value := userValue(name)
		known = known && value != ""
		return value
	})
	if !known || !filepath.IsAbs(path) {
		return ""
	}
	return filepath.Clean(path)
}

// userValue is a variable's value. Names in small letters stand for the system's folders, and prefix:NAME for the
// folder above the one that holds the program NAME.
func userValue(name string) (value string) {
	program, isPrefix := strings.CutPrefix(name, "prefix:")
	switch {
	case isPrefix:
		if path, err := exec.LookPath(program); err == nil {
			value = filepath.Dir(filepath.Dir(path))
		}
	case name == "HOME":
		value, _ = os.UserHomeDir()
	case name == "cache":
		value, _ = os.UserCacheDir()
	case name == "config":
		value, _ = os.UserConfigDir()
	case name == "account":
		if account, err := user.Current(); err == nil {
			value = account.HomeDir
		}
	default:
		value = cmp.Or(os.Getenv(name), userPath(usualValues[name]))
	}
	return value
}

func firstExisting(patterns ...string) string {
	for _, pattern := range patterns {
		path := userPath(pattern)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

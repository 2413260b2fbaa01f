package host

import (
	"cmp"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// machine is the user's machine, as the listed tools see it.
type machine []lang.Tools

func machineWith(tools []lang.Tools) machine { return append(machine{basics}, tools...) }

// path spells out a path on the user's machine. It is empty if it needs a variable that has no value.
func (m machine) path(pattern string) string {
	if below, inHome := strings.CutPrefix(pattern, "~"); inHome {
		pattern = "${HOME}" + below
	}
	known := true
	path := os.Expand(pattern, func(name string) string {
		value := m.value(name)
		known = known && value != ""
		return value
	})
	if !known || !filepath.IsAbs(path) {
		return ""
	}
	return filepath.Clean(path)
}

// value is the value of a variable in a path, which may be one of those that lang.Tools adds.
func (m machine) value(name string) (value string) {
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
		value = os.Getenv(name)
		for _, tools := range m {
			value = cmp.Or(value, m.path(tools.Defaults[name]))
		}
	}
	return value
}

// environment spells out the variables of a program of the user's.
func (m machine) environment(program lang.Program) (env []string) {
	for _, pair := range program.Env {
		env = append(env, os.Expand(pair, func(name string) string { return m.path("$" + name) }))
	}
	return env
}

func (machine) Getenv(name string) string { return os.Getenv(name) }

func (m machine) FirstExisting(patterns ...string) string {
	for _, pattern := range patterns {
		path := m.path(pattern)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

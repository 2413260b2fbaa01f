package host

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// toolchain says what one language's tools take over from the user, and how their installs stay in the new home.
// The user's paths may start with ~ or hold $VARIABLES. Those in the new home are relative to it.
type toolchain struct {
	// variables are patterns for the names of those that commands inherit, in capitals.
	variables string
	// places maps a variable to the user's folder that the tool would look in without it.
	places map[string]string
	// links maps a path in the new home to the user's download cache.
	links    map[string]string
	settings []settingsFile
	// files maps a path in the new home to its text.
	files map[string]string
	// env holds NAME=value pairs, in which $HOME is the new home.
	env []string
	// programs are the folders that installs go to. They stand ahead of the user's PATH, and behind ~/.local/bin.
	programs []string
	// prepare is a program and its arguments, run in each new checkout if the user has the program.
	prepare []string
}

// Python comes last, since its folder of programs also leads to the user's own.
var toolchains = []toolchain{basics, golang, rust, node, maven, python}

// basics lacks PYTHONPATH, VIRTUAL_ENV, CARGO_TARGET_DIR and the like, because they lead back to the user's work tree.
var basics = toolchain{
	variables: `PATH USER LOGNAME SHELL TZ LANG LANGUAGE LC_*
		HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
		SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE GIT_SSL_CAINFO NIX_SSL_CERT_FILE
		CC CXX CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR
		RBENV_VERSION ASDF_DIR DOTNET_ROOT GEM_HOME GEM_PATH
		SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT PROGRAMFILES PROGRAMFILES(X86) PROGRAMDATA USERNAME
		NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE`,
	places: map[string]string{
		"RBENV_ROOT":      "~/.rbenv",
		"ASDF_DATA_DIR":   "~/.asdf",
		"MISE_DATA_DIR":   "$XDG_DATA_HOME/mise",
		"MISE_CONFIG_DIR": "~/.config/mise",
	},
	settings: []settingsFile{{from: []string{"~/.tool-versions"}, to: ".tool-versions"}},
}

func allowedEnv() []string {
	var patterns []string
	for _, tools := range toolchains {
		patterns = append(patterns, strings.Fields(tools.variables)...)
	}
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
		return !matchesAny(patterns, name)
	})
}

// matchesAny takes the one * that a pattern may have for any text.
func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		start, end, wild := strings.Cut(pattern, "*")
		return name == pattern || wild && strings.HasPrefix(name, start) && strings.HasSuffix(name[len(start):], end)
	})
}

// inheritance is what workspaces take over from the user.
type inheritance struct {
	env []string
	// files are copies, so that `go env -w` or `npm config set` in a command leaves the user's alone.
	files map[string]string
	links map[string]string
}

func inherit() inheritance {
	from := inheritance{env: allowedEnv(), files: map[string]string{}, links: map[string]string{}}
	for _, tools := range toolchains {
		for name, usual := range tools.places {
			if value := os.Getenv(name); value != "" {
				from.env = append(from.env, name+"="+value)
			} else if place := firstExisting(usual); place != "" {
				from.env = append(from.env, name+"="+place)
			}
		}
		for name, cache := range tools.links {
			if place := firstExisting(cache); place != "" {
				from.links[name] = place
			}
		}
		for name, text := range tools.files {
			from.files[name] = text
		}
		for _, file := range tools.settings {
			if text := file.read().text; text != "" && file.to != "" {
				from.files[file.to] = text
			}
		}
	}

	ask := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE")
	ask.Dir, ask.Env = os.TempDir(), append(os.Environ(), "GOTOOLCHAIN=local")
	var places struct{ GOCACHE, GOMODCACHE string }
	if answer, err := ask.Output(); err == nil && json.Unmarshal(answer, &places) == nil {
		from.env = append(from.env, "GOMODCACHE="+places.GOMODCACHE)
		if filepath.IsAbs(places.GOCACHE) { // It is "off" for a user without a home.
			from.env = append(from.env, "GOCACHE="+places.GOCACHE)
		}
	}
	return from
}

// settle furnishes a new home and returns the environment that goes with it.
func (from inheritance) settle(home, temp string) ([]string, error) {
	for name, text := range from.files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	for name, cache := range from.links {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return nil, err
		}
		_ = os.Symlink(cache, path) // Where Windows allows no link, the tool downloads again.
	}
	env := slices.Concat(from.env, []string{"CI=true", "HOME=" + home, "TMPDIR=" + temp}, platformEnv(home, temp))
	var path []string
	for _, tools := range toolchains {
		for _, pair := range tools.env {
			env = append(env, strings.ReplaceAll(pair, "$HOME", home))
		}
		for _, folder := range tools.programs {
			path = append(path, filepath.Join(home, folder))
		}
		for _, file := range tools.settings {
			if _, copied := from.files[file.to]; copied && file.variable != "" {
				env = append(env, file.variable+"="+filepath.Join(home, file.to))
			}
		}
	}
	path = append(path, filepath.SplitList(os.Getenv("PATH"))...)
	return append(env, "PATH="+strings.Join(path, string(os.PathListSeparator))), nil
}

// prepare runs once the checkout is filled, because version managers choose a program by the project's files.
func (w *workspace) prepare(ctx context.Context) error {
	w.running.RLock()
	defer w.running.RUnlock()
	for _, tools := range toolchains {
		if tools.prepare == nil {
			continue
		}
		cmd := exec.CommandContext(ctx, tools.prepare[0], tools.prepare[1:]...)
		cmd.Dir, cmd.WaitDelay = w.Dir(), patience
		cmd.Env = append(slices.Clip(w.env), "PROOFMARK_USER_BASE="+userPath("$PYTHONUSERBASE"))
		// A program that is missing or cannot start installs nothing either. One that starts says so first.
		if printed, err := cmd.CombinedOutput(); err != nil && strings.Contains(string(printed), "preparing\n") {
			return fmt.Errorf("keeping the installs of %s in the sandbox: %w: %s", tools.prepare[0], err, printed)
		}
	}
	return ctx.Err()
}

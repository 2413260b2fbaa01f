package host

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// basics is what the tools of every language need. No list of variables may have one that leads back to the user's
// work tree, as a search path for modules does.
var basics = lang.Tools{
	Variables: `PATH USER LOGNAME SHELL TZ LANG LANGUAGE LC_*
		HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
		SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE GIT_SSL_CAINFO NIX_SSL_CERT_FILE
		CC CXX CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR ASDF_DIR
		SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT PROGRAMFILES PROGRAMFILES(X86) PROGRAMDATA USERNAME
		NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE`,
	Defaults: map[string]string{"XDG_CONFIG_HOME": "~/.config", "XDG_CACHE_HOME": "~/.cache", "XDG_DATA_HOME": "~/.local/share"},
	Places: map[string]string{
		"ASDF_DATA_DIR":   "~/.asdf",
		"MISE_DATA_DIR":   "$XDG_DATA_HOME/mise",
		"MISE_CONFIG_DIR": "~/.config/mise",
	},
	Settings: []lang.SettingsFile{{From: []string{"~/.tool-versions"}, To: ".tool-versions"}},
}

func (m machine) allowedEnv() []string {
	var patterns []string
	for _, tools := range m {
		patterns = append(patterns, strings.Fields(tools.Variables)...)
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
	machine machine
	env     []string
	// files are copies, so that a command that changes a setting leaves the user's alone.
	files map[string]string
	links map[string]string
}

func (m machine) inherit() inheritance {
	from := inheritance{machine: m, env: m.allowedEnv(), files: map[string]string{}, links: map[string]string{}}
	for _, tools := range m {
		for name, usual := range tools.Places {
			if value := os.Getenv(name); value != "" {
				from.env = append(from.env, name+"="+value)
			} else if place := m.FirstExisting(usual); place != "" {
				from.env = append(from.env, name+"="+place)
			}
		}
		for name, cache := range tools.Links {
			if place := m.FirstExisting(cache); place != "" {
				from.links[name] = place
			}
		}
		from.env = append(from.env, m.ask(tools.AskPlaces)...)
		maps.Copy(from.files, tools.Files)
		for _, file := range tools.Settings {
			if text := m.read(file).text; text != "" && file.To != "" {
				from.files[file.To] = text
			}
		}
	}

	return from
}

// ask returns the folders that a program names, as NAME=value pairs. It leaves out an answer such as "off".
func (m machine) ask(program lang.Program) (env []string) {
	if program.Args == nil {
		return nil
	}
	cmd := exec.Command(program.Args[0], program.Args[1:]...)
	cmd.Dir, cmd.Env = os.TempDir(), append(os.Environ(), m.environment(program)...)
	var places map[string]string
	if answer, err := cmd.Output(); err != nil || json.Unmarshal(answer, &places) != nil {
		return nil
	}
	for name, place := range places {
		if filepath.IsAbs(place) {
			env = append(env, name+"="+place)
		}
	}
	return env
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
	var programs, layers []string
	for _, tools := range from.machine {
		for _, pair := range tools.Env {
			env = append(env, strings.ReplaceAll(pair, "$HOME", home))
		}
		programs, layers = append(programs, tools.Programs...), append(layers, tools.Layers...)
		for _, file := range tools.Settings {
			if _, copied := from.files[file.To]; copied && file.Variable != "" {
				env = append(env, file.Variable+"="+filepath.Join(home, file.To))
			}
		}
	}
	var path []string
	for _, folder := range slices.Concat(programs, layers) {
		path = append(path, filepath.Join(home, folder))
	}
	path = append(path, filepath.SplitList(os.Getenv("PATH"))...)
	return append(env, "PATH="+strings.Join(path, string(os.PathListSeparator))), nil
}

// prepare runs once the checkout is filled, because version managers choose a program by the project's files.
func (w *workspace) prepare(ctx context.Context, m machine) error {
	w.running.RLock()
	defer w.running.RUnlock()
	for _, tools := range m {
		if tools.Prepare.Args == nil {
			continue
		}
		cmd := exec.CommandContext(ctx, tools.Prepare.Args[0], tools.Prepare.Args[1:]...)
		cmd.Dir, cmd.WaitDelay = w.Dir(), patience
		cmd.Env = append(slices.Clip(w.env), m.environment(tools.Prepare)...)
		// A program that is missing or cannot start installs nothing either. One that starts says so first.
		if printed, err := cmd.CombinedOutput(); err != nil && strings.Contains(string(printed), "preparing\n") {
			return fmt.Errorf("keeping the installs of %s in the sandbox: %w: %s", tools.Prepare.Args[0], err, printed)
		}
	}
	return ctx.Err()
}

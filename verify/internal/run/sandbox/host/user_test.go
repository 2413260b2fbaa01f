//go:build unix

package host

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// newUser gives the test a home of its own, with the machine's compilers and none of its package settings.
func newUser(t *testing.T) (home string) {
	t.Helper()
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	scenariotest.Must(t, err)
	t.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
	for name, usual := range map[string]string{"RUSTUP_HOME": "~/.rustup", "PYENV_ROOT": "~/.pyenv"} {
		t.Setenv(name, cmp.Or(os.Getenv(name), machineWith(all.Languages.Tools()).FirstExisting(usual)))
	}
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if matchesAny([]string{"XDG_*", "PIP_*", "UV_*", "NPM_*", "CARGO_*", "PNPM_HOME", "GOENV", "GOFLAGS", "GOBIN", "GOPATH"}, strings.ToUpper(name)) {
			t.Setenv(name, "")
			scenariotest.Must(t, os.Unsetenv(name))
		}
	}
	// Go may still be writing its counters there when the test ends.
	home, err = os.MkdirTemp("", "user-") //nolint:usetesting // See above.
	scenariotest.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	t.Setenv("HOME", home)
	t.Setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
	return home
}

func writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
			return err
		}
	}
	return nil
}

// asUser runs a script outside any sandbox.
func asUser(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-ec", script)
	cmd.Dir = dir
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, printed)
	}
	return string(printed)
}

func openWith(t *testing.T, files map[string]string) sandbox.Workspace {
	t.Helper()
	box := New(Config{Tools: all.Languages.Tools()})
	t.Cleanup(func() { scenariotest.Must(t, box.Close()) })
	w, err := box.Open(t.Context(), func(dir string) error { return writeFiles(dir, files) })
	scenariotest.Must(t, err)
	return w
}

func succeed(t *testing.T, w sandbox.Workspace, script string) string {
	t.Helper()
	got, err := w.Run(t.Context(), sandbox.Command{Script: "set -e\n" + script})
	if err != nil || got.ExitCode != 0 {
		t.Fatalf("%s: exit code %d, %v\n%s", script, got.ExitCode, err, got.Output)
	}
	return got.Stdout
}

// watch fails the test if, by its end, anything in the home has changed but for caches.
func watch(t *testing.T, home string) {
	t.Helper()
	caches := []string{"*/.cache", "*/.npm", "*/__pycache__", "*/telemetry", "*/pnpm/store", "*/.cargo/registry"}
	describe := func() map[string]string {
		files := map[string]string{}
		scenariotest.Must(t, filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
			if matchesAny(caches, path) {
				return fs.SkipDir
			}
			if err == nil && entry.Type().IsRegular() {
				data, _ := os.ReadFile(path)
				files[path] = fmt.Sprint(sha256.Sum256(data))
			} else if err == nil && !entry.IsDir() {
				files[path], err = os.Readlink(path)
			}
			return err
		}))
		return files
	}
	before := describe()
	t.Cleanup(func() {
		after := describe()
		both := maps.Clone(before)
		maps.Copy(both, after)
		for path := range both {
			if before[path] != after[path] {
				t.Errorf("the user's %s has changed", path)
			}
		}
	})
}

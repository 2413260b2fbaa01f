//go:build unix

package host

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

func run(t *testing.T, script string) string {
	t.Helper()
	box := New(Config{Tools: all.Languages.Tools()})
	w, err := box.Open(t.Context(), func(string) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	got, err := w.Run(t.Context(), sandbox.Command{Script: "set -e\n" + script})
	if err != nil || got.ExitCode != 0 {
		t.Fatalf("got %+v, %v", got, err)
	}
	if err := box.Close(); err != nil {
		t.Fatal(err)
	}
	return got.Stdout
}

func TestEnvironment(t *testing.T) {
	home := t.TempDir()
	if err := os.Mkdir(filepath.Join(home, ".rustup"), 0o755); err != nil {
		t.Fatal(err)
	}
	settings := filepath.Join(home, "go.env")
	const original = "GOCACHE=/cache/of/go\nGOPRIVATE=private.test\n"
	if err := os.WriteFile(settings, []byte(original), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"HOME": home, "XDG_CONFIG_HOME": os.Getenv("HOME") + "/.config", "GOENV": settings,
		"GOCACHE": "", "GOPRIVATE": "", "RUSTUP_HOME": "", "CARGO_HOME": "/opt/cargo", "LC_TIME": "C",
		"GITHUB_TOKEN": "token", "PYTHONPATH": "/work/tree", "https_proxy": "http://user:proxy-password@127.0.0.1:1",
	} {
		t.Setenv(name, value)
	}
	got := run(t, `echo "$GITHUB_TOKEN$PYTHONPATH" $RUSTUP_HOME ${CARGO_HOME#~} $LC_TIME $https_proxy $(go env GOCACHE GOPRIVATE)
		go env -w GOPRIVATE=other.test; test ! -e ~/.rustup`)
	if want := " " + home + "/.rustup /.cargo C http://user:proxy-password@127.0.0.1:1 /cache/of/go private.test\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if after, _ := os.ReadFile(settings); string(after) != original {
		t.Errorf("the user's Go settings became %q", after)
	}
}

func TestCloseRemovesReadOnlyFolders(t *testing.T) {
	t.Parallel()
	dir := run(t, `mkdir -p ~/a/b; touch ~/a/b/c; chmod 0 ~/a/b/c ~/a/b; chmod 555 ~/a ~ .; pwd`)
	if _, err := os.Lstat(filepath.Dir(strings.TrimSpace(dir))); !os.IsNotExist(err) {
		t.Errorf("the workspace is still there: %v", err)
	}
}

func TestTempFolderThatNoHookCanSpell(t *testing.T) {
	temp := filepath.Join(t.TempDir(), "it's")
	if err := os.Mkdir(temp, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", temp)
	if _, err := New(Config{Tools: all.Languages.Tools()}).Open(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "set TMPDIR") {
		t.Errorf("got %v", err)
	}
}

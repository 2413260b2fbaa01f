//go:build linux

package sandbox_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/docker"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/host"
)

const (
	image  = "proofmark-test/toolchains"
	secret = "s3cret-'value'"
)

// place is an open workspace with the means to assert on it.
type place struct {
	sandbox.Workspace
	t   testing.TB
	box sandbox.Sandbox
}

var kinds = []string{"host", "docker"}

func inBoth(t *testing.T, test func(t *testing.T, p place)) {
	t.Parallel()
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			test(t, open(t, kind))
		})
	}
}

func open(t testing.TB, kind string) place {
	env := []string{"TOKEN=" + secret, "SHADOWED=sandbox"}
	var box sandbox.Sandbox = host.New(host.Config{Env: env, Tools: all.Languages.Tools()})
	if kind == "docker" {
		testneed.Image(t, image)
		var err error
		box, err = docker.New(t.Context(), docker.Config{Image: image, Env: env, Tools: all.Languages.Tools()})
		scenariotest.Must(t, err)
	}
	t.Cleanup(func() { scenariotest.Must(t, box.Close()) })
	w, err := box.Open(t.Context(), func(dir string) error {
		return errors.Join(
			exec.CommandContext(t.Context(), "git", "init", "-q", "--template=", dir).Run(),
			os.Mkdir(filepath.Join(dir, "src"), 0o755),
			os.WriteFile(filepath.Join(dir, "src", "données 1.txt"), []byte("one\r\n"), 0o644),
			os.WriteFile(filepath.Join(dir, "tool"), []byte("#!/bin/sh\necho tool\n"), 0o755),
			os.Symlink("tool", filepath.Join(dir, "link")))
	})
	scenariotest.Must(t, err)
	return place{w, t, box}
}

func (p place) run(command sandbox.Command) sandbox.Outcome {
	p.t.Helper()
	outcome, err := p.Run(p.t.Context(), command)
	scenariotest.Must(p.t, err)
	return outcome
}

// expect runs a script in which every command must succeed.
func (p place) expect(script, want string) {
	p.t.Helper()
	got := p.run(sandbox.Command{Script: "set -e\n" + script, Timeout: 2 * time.Minute})
	if got.ExitCode != 0 || got.Stdout != want {
		p.t.Fatalf("%.300s\nexit code %d, output %q, want %q", script, got.ExitCode, got.Output, want)
	}
}

// write takes paths relative to the checkout.
func (p place) write(files ...sandbox.File) {
	p.t.Helper()
	for i := range files {
		files[i].Path = p.Dir() + "/" + files[i].Path
	}
	scenariotest.Must(p.t, p.Write(p.t.Context(), files))
}

func TestCommandsSeeTheCheckout(t *testing.T) {
	inBoth(t, func(_ *testing.T, p place) {
		p.expect(`pwd; cat src/*; ./link; readlink link; git rev-parse --show-toplevel; cat; [[ $CI == true ]]
			touch "$HOME/h" "${TMPDIR:-/tmp}/t" `+p.Scratch()+`/s; test ! -p /dev/stdin`,
			p.Dir()+"\none\r\ntool\ntool\n"+p.Dir()+"\n")
		p.expect(`test -f "$HOME/h"; # `+strings.Repeat("long ", 60_000)+"\ncat <<'END'\n%s \\n 'é'\nEND", "%s \\n 'é'\n")
	})
}

func TestOutcome(t *testing.T) {
	inBoth(t, func(t *testing.T, p place) {
		got := p.run(sandbox.Command{
			Script: `echo $SHADOWED; sleep 0.3; echo "$TOKEN" >&2; sleep 0.3; printf '\377'; exit 7`,
			Env:    []string{"SHADOWED=command"},
		})
		want := sandbox.Outcome{ExitCode: 7, Duration: got.Duration, Stdout: "command\n\uFFFD", Stderr: secret + "\n", Output: "command\n" + secret + "\n\uFFFD"}
		if got != want || got.Duration < 300*time.Millisecond {
			t.Errorf("got %+v, want %+v", got, want)
		}
		for script, code := range map[string]int{"kill -9 $$": 137, "no-such-program": 127, "if": 2, "": 0} {
			if got := p.run(sandbox.Command{Script: script}); got.ExitCode != code || got.TimedOut {
				t.Errorf("%q: got %+v, want exit code %d", script, got, code)
			}
		}
	})
}

func TestLongOutputKeepsItsEnds(t *testing.T) {
	inBoth(t, func(t *testing.T, p place) {
		got := p.run(sandbox.Command{Script: "echo first; head -c 20000000 /dev/zero; echo last"}).Stdout
		if len(got) > sandbox.OutputLimit+100 || !strings.HasPrefix(got, "first\n") || !strings.HasSuffix(got, "last\n") {
			t.Errorf("got %d bytes that start %.10q", len(got), got)
		}
	})
}

func TestScriptIsNotInTheProcessList(t *testing.T) {
	inBoth(t, func(_ *testing.T, p place) {
		p.expect(`grep -c a-server-name /proc/$$/cmdline /proc/$PPID/cmdline -h || true`, "0\n0\n")
	})
}

// daemons leaves processes that keep writing: in the background, holding the output open, and cut off in every way.
const daemons = `loop='while :; do echo >>"$0"; sleep 0.05; done'
sh -c "$loop" beat1 &
(setsid sh -c "$loop" beat2 &)
(env -i PATH="$PATH" setsid sh -c "$loop" beat3 >/dev/null 2>&1 &)
until [ -f beat1 ] && [ -f beat2 ] && [ -f beat3 ]; do sleep 0.05; done
echo started
`

const noDaemon = `rm -f beat*; sleep 0.5; find . -name 'beat*'`

func TestNoProcessSurvives(t *testing.T) {
	inBoth(t, func(_ *testing.T, p place) {
		p.expect(daemons, "started\n")
		p.expect(noDaemon, "")
	})
}

func TestTimeout(t *testing.T) {
	inBoth(t, func(t *testing.T, p place) {
		got := p.run(sandbox.Command{Script: daemons + "trap '' TERM INT; sleep 600", Timeout: 3 * time.Second})
		if !got.TimedOut || got.ExitCode != sandbox.TimeoutExitCode || got.Stdout != "started\n" {
			t.Errorf("got %+v", got)
		}
		p.expect(noDaemon, "")
	})
}

func TestCancellation(t *testing.T) {
	inBoth(t, func(t *testing.T, p place) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(2*time.Second, cancel)
		if _, err := p.Run(ctx, sandbox.Command{Script: daemons + "sleep 600"}); !errors.Is(err, context.Canceled) {
			t.Errorf("got error %v", err)
		}
		p.expect(noDaemon, "")
	})
}

func TestCloseEndsARunningCommand(t *testing.T) {
	inBoth(t, func(t *testing.T, p place) {
		closed := make(chan error)
		time.AfterFunc(2*time.Second, func() { closed <- p.box.Close() })
		if got, err := p.Run(t.Context(), sandbox.Command{Script: "sleep 600"}); err == nil {
			t.Errorf("got %+v as if the command had failed", got)
		}
		scenariotest.Must(t, <-closed)
		if _, err := p.box.Open(t.Context(), func(string) error { return nil }); err == nil {
			t.Error("a closed sandbox opened a workspace")
		}
	})
}

func TestWorkspacesAreApart(t *testing.T) {
	inBoth(t, func(t *testing.T, p place) {
		broken := errors.New("broken")
		if _, err := p.box.Open(t.Context(), func(string) error { return broken }); !errors.Is(err, broken) {
			t.Errorf("got error %v", err)
		}
		w, err := p.box.Open(t.Context(), func(string) error { return nil })
		scenariotest.Must(t, err)
		p.expect(`touch ~/mine`, "")
		scenariotest.Must(t, p.Close())
		place{w, t, p.box}.expect(`ls; test ! -e ~/mine`, "")
	})
}

package docker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/api/pkg/stdcopy"
	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/verify/internal/sandbox"
)

// stepProgram is what the container's sh runs for a command. The image's home stays if it is usable, since toolchains
// are often installed there. `kill -0 -1` asks whether the command left any process.
const stepProgram = `cd %[1]s || exit 125
[ "$HOME" != / ] && [ -w "$HOME" ] || export HOME=%[2]s
printf %%s %[3]s | env %[4]s "$(command -v bash || echo /bin/sh)" -c %[5]s
code=$?
kill -0 -1 2>/dev/null && sleep %[6]g 2>/dev/null
exit $code`

func (w *workspace) Run(ctx context.Context, command sandbox.Command) (sandbox.Outcome, error) {
	defer w.clock.CommandEnded()
	env := slices.Concat([]string{"CI=true"}, w.box.env, command.Env)
	command.Script = fmt.Sprintf(stepProgram, quote(w.Dir()), quote(path.Join(top, sandbox.HomeFolder)),
		quote(command.Script), quote(env...), quote(sandbox.Launcher), sandbox.Linger.Seconds())
	return w.execute(ctx, command, w.box.redactor)
}

// quote makes each text one word for sh.
func quote(texts ...string) string {
	words := make([]string, len(texts))
	for i, text := range texts {
		words[i] = "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return strings.Join(words, " ")
}

// chore runs a script of Proofmark's own, which must succeed, and returns what it printed.
func (w *workspace) chore(ctx context.Context, script string) (string, error) {
	outcome, err := w.execute(ctx, sandbox.Command{Script: "set -e\n" + script, Timeout: engineTimeout}, sandbox.Redactor{})
	if err == nil && outcome.ExitCode != 0 {
		err = fmt.Errorf("exit code %d: %s", outcome.ExitCode, w.box.redactor.Redact(strings.TrimSpace(outcome.Output)))
	}
	return outcome.Stdout, err
}

// execute starts the container with the command's script on its standard input, and returns once it has stopped.
func (w *workspace) execute(ctx context.Context, command sandbox.Command, redactor sandbox.Redactor) (sandbox.Outcome, error) {
	if err := ctx.Err(); err != nil {
		return sandbox.Outcome{}, err
	}
	w.dirty = true
	// Requests outlive ctx, so that a cancelled command is known to have stopped.
	steady, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	capture := sandbox.NewCapture(redactor)
	ended, err := w.start(steady, command.Script, capture)
	if err != nil {
		return sandbox.Outcome{}, fmt.Errorf("starting a command in the container: %w", err)
	}

	var outcome sandbox.Outcome
	var end ending
	began := time.Now()
	select {
	case end = <-ended:
	case <-command.Expiry():
		outcome.TimedOut = true
		end = w.kill(steady, ended)
	case <-ctx.Done():
		return sandbox.Outcome{}, errors.Join(ctx.Err(), w.kill(steady, ended).err)
	}
	// A command that Close killed did not fail.
	if err := errors.Join(end.err, w.errClosed()); err != nil {
		return sandbox.Outcome{}, fmt.Errorf("running a command in the container: %w", err)
	}
	outcome.ExitCode, outcome.Duration = end.exitCode, time.Since(began)
	if outcome.ExitCode != 0 {
		found, err := w.box.engine.ContainerInspect(steady, w.container, client.ContainerInspectOptions{})
		if err != nil {
			return sandbox.Outcome{}, fmt.Errorf("inspecting the container: %w", err)
		}
		if found.Container.State.OOMKilled {
			fmt.Fprintf(capture.Stderr, "\n[a process was killed at the memory limit of %d MiB]\n", w.box.memory>>20)
		}
	}
	return capture.Finish(outcome), nil
}

type ending struct {
	exitCode int
	err      error
}

// start holds its connections until ctx ends.
func (w *workspace) start(ctx context.Context, script string, capture *sandbox.Capture) (<-chan ending, error) {
	engine := w.box.engine
	streams, err := engine.ContainerAttach(ctx, w.container, client.ContainerAttachOptions{Stream: true, Stdin: true, Stdout: true, Stderr: true})
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, streams.Close)
	exit := engine.ContainerWait(ctx, w.container, client.ContainerWaitOptions{Condition: container.WaitConditionNextExit})
	if _, err := engine.ContainerStart(ctx, w.container, client.ContainerStartOptions{}); err != nil {
		return nil, err
	}
	sent := make(chan error, 1)
	go func() {
		_, err := io.WriteString(streams.Conn, script)
		sent <- errors.Join(err, streams.CloseWrite())
	}()
	ended := make(chan ending, 1)
	go func() {
		_, err := stdcopy.StdCopy(capture.Stdout, capture.Stderr, streams.Reader)
		end := ending{err: errors.Join(err, <-sent)}
		select {
		case err := <-exit.Error:
			end.err = errors.Join(end.err, err)
		case result := <-exit.Result:
			end.exitCode = int(result.StatusCode)
			if result.Error != nil {
				end.err = errors.Join(end.err, errors.New(result.Error.Message))
			}
		}
		ended <- end
	}()
	return ended, nil
}

func (w *workspace) kill(ctx context.Context, ended <-chan ending) ending {
	ctx, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	_, err := w.box.engine.ContainerKill(ctx, w.container, client.ContainerKillOptions{})
	if err != nil && !errdefs.IsConflict(err) { // A conflict means that it has just stopped by itself.
		return ending{err: err}
	}
	select {
	case end := <-ended:
		return end
	case <-ctx.Done():
		return ending{err: errors.New("the container does not stop")}
	}
}

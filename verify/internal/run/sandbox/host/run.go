package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// patience bounds the wait for killed processes to go and for their pipes to close.
const patience = 3 * time.Second

func (w *workspace) Run(ctx context.Context, command sandbox.Command) (sandbox.Outcome, error) {
	w.running.RLock()
	defer w.running.RUnlock()
	defer w.clock.CommandEnded()
	if err := ctx.Err(); err != nil {
		return sandbox.Outcome{}, err
	}
	shell, err := findShell()
	if err != nil {
		return sandbox.Outcome{}, fmt.Errorf("finding a shell to run commands with: %w", err)
	}
	cmd := exec.Command(shell, "-c", sandbox.Launcher)
	cmd.Dir, cmd.Env = w.Dir(), slices.Concat(w.env, command.Env)

	capture := sandbox.NewCapture()
	began := time.Now()
	running, err := start(cmd, w.temp.ID, command.Script, capture)
	if err != nil {
		return sandbox.Outcome{}, fmt.Errorf("starting %s: %w", shell, err)
	}
	var outcome sandbox.Outcome
	select {
	case <-running.exited:
	case <-command.Expiry():
		outcome.TimedOut = true
	case <-ctx.Done():
		err = ctx.Err()
	case <-w.closing:
		err = os.ErrClosed
	}
	outcome.Duration = time.Since(began)
	if err := errors.Join(err, running.stop()); err != nil {
		return sandbox.Outcome{}, err
	}
	outcome.ExitCode = exitCode(cmd.ProcessState)
	caches, _ := os.UserCacheDir() // Without one, there is nothing to measure.
	return sandbox.CheckRoom(capture.Finish(outcome), room(w.top), room(caches))
}

// step is a started shell and all that descends from it.
type step struct {
	family  *family
	pipes   []*os.File
	exited  chan struct{}
	drained chan struct{}
}

// start uses pipes of its own, because with those of os/exec, Wait would also wait for whoever inherited them.
func start(cmd *exec.Cmd, owner, script string, capture *sandbox.Capture) (*step, error) {
	s := &step{exited: make(chan struct{}), drained: make(chan struct{})}
	var copying sync.WaitGroup
	for stream, sink := range map[*io.Writer]io.Writer{&cmd.Stdout: capture.Stdout, &cmd.Stderr: capture.Stderr} {
		reader, writer, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer writer.Close()
		*stream, s.pipes = writer, append(s.pipes, reader)
		copying.Go(func() {
			defer reader.Close()
			_, _ = io.Copy(sink, reader) // It fails only when stop closes the pipe.
		})
	}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// The shell waits for its script, so the script can start nothing before the family is marked.
	if s.family, err = startFamily(cmd, owner); err != nil {
		return nil, err
	}
	go func() {
		_, _ = io.WriteString(stdin, script) // A shell that died first says so by its exit code.
		_ = stdin.Close()
		_ = cmd.Wait()
		close(s.exited)
	}()
	go func() {
		copying.Wait()
		close(s.drained)
	}()
	return s, nil
}

func (s *step) stop() error {
	s.drain(sandbox.Linger)
	err := s.family.kill()
	s.drain(patience)
	for _, pipe := range s.pipes {
		_ = pipe.Close()
	}
	if err != nil {
		return fmt.Errorf("ending a command's processes: %w", err)
	}
	<-s.drained
	<-s.exited
	return nil
}

func (s *step) drain(limit time.Duration) {
	select {
	case <-s.drained:
	case <-time.After(limit):
	}
}

// abandon ends a shell that could not be tracked, before it has its script.
func abandon(cmd *exec.Cmd, cause error) error {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	return cause
}

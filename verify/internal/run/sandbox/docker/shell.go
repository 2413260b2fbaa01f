package docker

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/api/pkg/stdcopy"
	"github.com/moby/moby/client"
)

// turn is what the container's first process reads for each script. As process 1 of its own namespace it cannot be
// killed from inside, and `kill -1` reaches everything else there. Both streams end with a mark and the exit code.
const turn = `(
%[1]s
) </dev/null
code=$?
kill -0 -1 2>/dev/null && sleep %[2]g 2>/dev/null
while kill -9 -1 2>/dev/null; do sleep 0.01 2>/dev/null; done
printf '\001%[3]s%%03d' $code; printf '\001%[3]s%%03d' $code >&2
`

const codeDigits = 3

var (
	errTurnOver = errors.New("the script has ended")
	errTimedOut = errors.New("the script ran out of time")
)

// start boots the container unless it is up. Its shell ends with the connection, so also when Proofmark is killed.
func (w *workspace) start(ctx context.Context) error {
	if err := errors.Join(ctx.Err(), w.errClosed()); err != nil || w.shell != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), engineTimeout)
	defer cancel()
	streams, err := w.box.engine.ContainerAttach(ctx, w.container,
		client.ContainerAttachOptions{Stream: true, Stdin: true, Stdout: true, Stderr: true})
	if err != nil {
		return fmt.Errorf("attaching to the container: %w", err)
	}
	if _, err := w.box.engine.ContainerStart(ctx, w.container, client.ContainerStartOptions{}); err != nil {
		streams.Close()
		return fmt.Errorf("starting the container: %w", err)
	}
	w.shell, w.oomKills = &streams, 0
	context.AfterFunc(w.life, streams.Close)
	return nil
}

// execute has the container's shell run a script, and returns its exit code once no process of it is left.
func (w *workspace) execute(ctx context.Context, s script) (int, error) {
	if err := w.start(ctx); err != nil {
		return 0, err
	}
	ended := make(chan struct{})
	var code int
	var err error
	go func() {
		defer close(ended)
		code, err = s.converse(w.shell)
	}()
	var interruption error
	select {
	case <-ended:
		if err == nil {
			return code, w.errClosed()
		}
	case <-s.expiry:
		interruption = errTimedOut
	case <-ctx.Done():
		interruption = ctx.Err()
	}
	stopCode, stopErr := w.stop(ctx, ended)
	if failure := errors.Join(w.errClosed(), stopErr); failure != nil {
		return 0, errors.Join(ctx.Err(), failure)
	}
	if interruption == nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	// Without an interruption the shell died of the script, at the limit of memory or processes.
	return max(stopCode, 1), interruption
}

// stop ends every process and returns the shell's exit code. It outlives ctx, so that they are known to be gone.
func (w *workspace) stop(ctx context.Context, drained <-chan struct{}) (int, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), engineTimeout)
	defer func() {
		cancel()
		w.shell.Close()
		<-drained
		w.shell = nil
	}()
	_, err := w.box.engine.ContainerKill(ctx, w.container, client.ContainerKillOptions{})
	if err != nil && !errdefs.IsConflict(err) { // A conflict means that it has stopped by itself.
		return 0, fmt.Errorf("stopping the container: %w", err)
	}
	select {
	case <-drained:
	case <-ctx.Done():
	}
	exit := w.box.engine.ContainerWait(ctx, w.container, client.ContainerWaitOptions{})
	select {
	case result := <-exit.Result:
		return int(result.StatusCode), nil
	case err := <-exit.Error:
		return 0, fmt.Errorf("waiting for the container to stop: %w", err)
	}
}

// script is one turn of the container's shell.
type script struct {
	text           string
	stdout, stderr io.Writer
	// linger is how long the processes that it leaves may go on.
	linger time.Duration
	expiry <-chan time.Time
}

// converse returns io.EOF if the shell ends first.
func (s script) converse(shell *client.ContainerAttachResult) (int, error) {
	mark := rand.Text()
	if _, err := fmt.Fprintf(shell.Conn, turn, s.text, s.linger.Seconds(), mark); err != nil {
		return 0, err
	}
	stdout := &markedStream{out: s.stdout, mark: []byte("\x01" + mark)}
	stderr := &markedStream{out: s.stderr, mark: stdout.mark, other: stdout}
	stdout.other = stderr
	_, err := stdcopy.StdCopy(stdout, stderr, shell.Reader)
	switch {
	case errors.Is(err, errTurnOver):
		return strconv.Atoi(stdout.code)
	case err == nil:
		return 0, io.EOF
	}
	return 0, err
}

// markedStream passes on what comes before its mark, and fails with errTurnOver once the other has ended too.
type markedStream struct {
	out        io.Writer
	other      *markedStream
	mark, held []byte
	code       string
}

func (m *markedStream) Write(p []byte) (int, error) {
	m.held = append(m.held, p...)
	end := len(m.held)
	last := max(0, end-len(m.mark)-codeDigits)
	if at := bytes.IndexByte(m.held[last:], m.mark[0]); at >= 0 {
		end = last + at
	}
	if _, err := m.out.Write(m.held[:end]); err != nil {
		return 0, err
	}
	m.held = append(m.held[:0], m.held[end:]...)
	if code, found := bytes.CutPrefix(m.held, m.mark); found && len(code) == codeDigits {
		if m.code = string(code); m.other.code != "" {
			return len(p), errTurnOver
		}
	}
	return len(p), nil
}

// Command proofmark stops a coding agent's pull request from merging on its word alone.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"github.com/proofmark/proofmark/cmd/proofmark/internal/cli"
)

// exitPipeClosed is what a shell reports of a program that SIGPIPE ended.
const exitPipeClosed = 141

func main() {
	piped, closed := context.WithCancel(context.Background())
	// With this, a closed pipe is a failed write, not sudden death. The signal itself may come from any pipe or socket.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(piped, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	watch := func(file *os.File) io.Writer {
		if term.IsTerminal(int(file.Fd())) {
			return file
		}
		return pipe{file, piped.Err, closed}
	}
	code := cli.App{Stdin: os.Stdin, Stdout: watch(os.Stdout), Stderr: watch(os.Stderr), Getenv: os.Getenv}.Run(ctx, os.Args[1:])
	if piped.Err() != nil {
		code = exitPipeClosed
	}
	stop()
	os.Exit(code)
}

// pipe is an output whose reader may go away. The run then cleans up, and says no more on either output.
type pipe struct {
	file   *os.File
	ended  func() error
	closed func()
}

func (p pipe) Write(data []byte) (int, error) {
	if err := p.ended(); err != nil {
		return 0, err
	}
	n, err := p.file.Write(data)
	if errors.Is(err, syscall.EPIPE) {
		p.closed()
		// The caller has nobody to tell, as with "| head".
		return len(data), nil
	}
	return n, err
}

package syntax

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"time"
)

// childName is the whole command line of a child.
const childName = "proofmark-parser"

// A program that holds this package is its own parser. This runs before its main function, and before any test.
func init() {
	if len(os.Args) == 1 && os.Args[0] == childName {
		serve(os.Stdin, os.Stdout)
	}
}

// serve never returns. It ends the process when its input closes, which is when the parent ends, even in mid-file.
func serve(in io.Reader, out io.Writer) {
	// A terminal interrupts the whole process group, and the parent may still have a report to write.
	signal.Ignore(os.Interrupt)
	requests := make(chan request)
	go func() {
		for decoder := gob.NewDecoder(in); ; {
			var r request
			if decoder.Decode(&r) != nil {
				os.Exit(0)
			}
			requests <- r
		}
	}()
	// The first reply is empty, and says that the child is ready.
	for encoder, next := gob.NewEncoder(out), (reply{}); encoder.Encode(next) == nil; {
		next = read(<-requests)
	}
	os.Exit(1)
}

// child is the parent's hold on a running parser.
type child struct {
	command  *exec.Cmd
	input    io.Closer
	requests *gob.Encoder
	replies  *gob.Decoder
}

var errTooSlow = errors.New("the parser ran out of time")

func startChild() (*child, error) {
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	command := &exec.Cmd{Path: program, Args: []string{childName}, Env: []string{}}
	input, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	c := &child{command, input, gob.NewEncoder(input), gob.NewDecoder(output)}
	if err := c.within(timeLimit, func() error { return c.replies.Decode(&reply{}) }); err != nil {
		c.stop()
		return nil, err
	}
	return c, nil
}

// ownProgram is, where the system can tell, the running program itself and not whatever has its path by now.
func ownProgram() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil
	}
	return os.Executable()
}

func (c *child) ask(r request, limit time.Duration) (got reply, err error) {
	err = c.within(limit, func() error {
		if err := c.requests.Encode(r); err != nil {
			return err
		}
		return c.replies.Decode(&got)
	})
	return got, err
}

func (c *child) within(limit time.Duration, talk func() error) error {
	timer := time.AfterFunc(limit, func() { _ = c.command.Process.Kill() })
	err := talk()
	switch {
	case !timer.Stop():
		return errTooSlow
	case err != nil:
		return fmt.Errorf("the parser ended: %w", err)
	}
	return nil
}

// stop ignores errors, since the child may have ended already.
func (c *child) stop() {
	_ = c.command.Process.Kill()
	_ = c.command.Wait()
}

// Command proofmark stops a coding agent's pull request from merging on its word alone.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/proofmark/proofmark/cmd/proofmark/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := cli.App{Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}.Run(ctx, os.Args[1:])
	stop()
	os.Exit(code)
}

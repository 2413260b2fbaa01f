// Package cli turns flags into calls and results into exit codes. It judges nothing.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/proofmark/proofmark/report"
)

// The exit codes that are not a verdict's own.
const (
	exitRefused = 1
	exitUsage   = 2
	exitFailed  = 3
)

// App is the command line with its surroundings.
type App struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// exit ends a command with a code. Any other error is wrong usage.
type exit struct {
	code  int
	cause error
}

func (e exit) Error() string { return fmt.Sprint(e.cause) }

// failure marks an error, if there is one, as Proofmark's own.
func failure(err error) error {
	if err == nil {
		return nil
	}
	return exit{exitFailed, err}
}

// Run runs one command and returns the exit code.
func (a App) Run(ctx context.Context, args []string) int {
	root := &cobra.Command{
		Use:   "proofmark",
		Short: "Stop a coding agent's pull request from merging on its word alone",
		Long: `Proofmark holds an agent's plan and receipts against the diff and runs the work
again in a clean checkout.

Exit codes: 0 pass, 1 blocked, 2 wrong usage, 3 unverified.`,
		Example: `  proofmark backtest
  proofmark verify --base main
  proofmark explain review-stale`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		a.backtestCommand(),
		a.initCommand(),
		a.hookCommand(),
		a.verifyCommand(),
		a.mergeCommand(),
		a.planCommand(),
		a.packCommand(),
		a.actionCommand(),
		a.demoCommand(),
		a.versionCommand(),
		a.explainCommand(),
	)
	root.SetArgs(args)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	addCompletion(root)

	command, err := root.ExecuteContextC(ctx)
	var ended exit
	switch {
	case err == nil:
		return 0
	case !errors.As(err, &ended):
		a.say(fmt.Sprintf("proofmark: %v\nRun `%s --help` for usage.", err, command.CommandPath()))
		return exitUsage
	case ended.cause != nil:
		a.say("proofmark: " + ended.cause.Error())
	}
	return ended.code
}

// say writes progress or an error to standard error, so that standard output holds only the result.
func (a App) say(line string) {
	fmt.Fprintln(a.Stderr, report.Plain(line))
}

func (a App) style() report.Style {
	return report.Style{Color: a.columnsOf(a.Stdout) > 0 && a.Getenv("NO_COLOR") == ""}
}

// columnsOf is 0 for an output that is no terminal, or one that cannot redraw a line.
func (a App) columnsOf(output io.Writer) int {
	const usual = 80
	file, isFile := output.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) || a.Getenv("TERM") == "dumb" {
		return 0
	}
	columns, _, _ := term.GetSize(int(file.Fd()))
	return cmp.Or(max(columns, 0), usual)
}

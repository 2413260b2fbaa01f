package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/proofmark/proofmark/cmd/proofmark/internal/hook"
	"github.com/proofmark/proofmark/verify"
)

func (a App) hookCommand() *cobra.Command {
	options, patience := verify.Options{WorkTree: true}, hook.Patience
	command := &cobra.Command{
		Use:   "hook",
		Short: "Run as a coding agent's stop hook",
		Long: `Reads the agent's event from standard input, judges the work tree, and sends the agent
back with what blocks, and once with the top warnings. It always exits 0.
"proofmark init --hook AGENT" installs it.`,
		Example: `  echo '{"session_id": "try"}' | proofmark hook`,
		RunE: func(command *cobra.Command, _ []string) error {
			if file, isFile := a.Stdin.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
				return exit{cause: errors.New(`the hook reads an agent's event; by hand, run "proofmark verify --worktree"`)}
			}
			ctx, cancel := context.WithTimeout(command.Context(), patience)
			defer cancel()
			options.Cache = a.cache(true)
			return exit{cause: hook.Run(ctx, options, a.Stdin, a.Stdout)}
		},
	}
	// Exit code 2 would send some agents back, for ever.
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return exit{cause: err} })
	command.Flags().StringVar(&options.Base, "base", "", "the `REV` that the change goes to (default: the default branch)")
	addDepthFlags(command, &options)
	command.Flags().DurationVar(&patience, "timeout", patience, "give up after this long, before the agent does")
	return command
}

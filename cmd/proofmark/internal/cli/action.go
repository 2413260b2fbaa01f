package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/proofmark/proofmark/cmd/proofmark/internal/action"
)

func (a App) actionCommand() *cobra.Command {
	var onHost bool
	command := &cobra.Command{
		Use:     "action",
		Short:   "Run as the GitHub Action, from the runner's environment",
		Example: "  proofmark action   # the entry point of the action's container",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if !onHost {
				return exit{code: action.Run(command.Context(), a.Getenv, a.Stdout)}
			}
			const longestToken = 64 << 10
			token, err := io.ReadAll(io.LimitReader(a.Stdin, longestToken))
			if err != nil {
				return failure(err)
			}
			return exit{code: action.RunOnHost(command.Context(), strings.TrimSpace(string(token)), a.Getenv, a.Stdout)}
		},
	}
	command.Flags().BoolVar(&onHost, "host", false, "use the job's own tools, and read the token from standard input")
	return command
}

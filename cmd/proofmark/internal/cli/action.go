package cli

import (
	"github.com/spf13/cobra"

	"github.com/proofmark/proofmark/cmd/proofmark/internal/action"
)

func (a App) actionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "action",
		Short:   "Run as the GitHub Action, from the runner's environment",
		Example: "  proofmark action   # the entry point of the action's container",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return exit{code: action.Run(command.Context(), a.Getenv, a.Stdout)}
		},
	}
}

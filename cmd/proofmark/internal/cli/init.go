package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/proofmark/proofmark/cmd/proofmark/internal/setup"
	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

// releaseAction is the repository and commit of a release build, set by the linker.
var releaseAction string

func (a App) initCommand() *cobra.Command {
	var dir, uses string
	var dryRun bool
	command := &cobra.Command{
		Use:   "init",
		Short: "Set Proofmark up in a repository",
		Long: `Writes the workflow, a commented policy, and a block in AGENTS.md or CLAUDE.md that
tells the agent how to finish. Then prints what is left for a person. It never
overwrites your text, and a second run changes nothing.`,
		Example: "  proofmark init --dry-run\n  proofmark init --action OWNER/proofmark@REF",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			action, err := setup.ParseAction(uses)
			if err != nil {
				return err
			}
			survey, err := verify.SurveyRepo(command.Context(), dir)
			if err != nil {
				return failure(err)
			}
			changes, err := setup.Prepare(survey, action)
			if errors.Is(err, setup.ErrNoAction) {
				return err
			}
			if err == nil && !dryRun {
				err = changes.Write()
			}
			if err == nil {
				_, err = fmt.Fprint(a.Stdout, report.Plain(changes.Summary(dryRun)))
			}
			return failure(err)
		},
	}
	command.Flags().StringVar(&dir, "repo", ".", "the repository, or any `DIR` in it")
	command.Flags().StringVar(&uses, "action", releaseAction, "where the workflow takes Proofmark from, as `OWNER/proofmark@REF`")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes and write nothing")
	return command
}

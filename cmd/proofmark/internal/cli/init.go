package cli

import (
	"errors"
	"fmt"
	"strings"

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
	var hooks []string
	command := &cobra.Command{
		Use:   "init",
		Short: "Set Proofmark up in a repository",
		Long: `Writes a policy that fits the repository, the workflow, and a block in AGENTS.md or
CLAUDE.md that tells the agent how to finish. Then prints what is left for a person.
It never overwrites your text, and a second run changes nothing.`,
		Example: "  proofmark init --dry-run\n  proofmark init --action OWNER/proofmark@REF\n  proofmark init --hook claude",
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
			changes, err := setup.Prepare(survey, action, hooks...)
			if errors.Is(err, setup.ErrNoAgent) {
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
	command.Flags().StringSliceVar(&hooks, "hook", nil, "install the stop hook of an `AGENT`: "+strings.Join(setup.Agents(), ", "))
	// Registering fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("hook", cobra.FixedCompletions(setup.Agents(), cobra.ShellCompDirectiveNoFileComp))
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes and write nothing")
	return command
}

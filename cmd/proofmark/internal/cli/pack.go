package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func (a App) packCommand() *cobra.Command {
	var repo, base string
	command := &cobra.Command{
		Use:   "pack",
		Short: "Copy the current run's evidence to a folder that can be committed",
		Long: `Pack copies the current run from ` + strings.Join(verify.PackedFolders(), " or ") + ` to .proofmark/runs/<plan name>/ and
binds it to the change: what is committed or staged, and the files that the plan
lists as the work tree has them.

Exit codes: 0 packed, 1 refused, 2 wrong usage, 3 failed.`,
		Example: `  proofmark pack && git add --all && git commit && proofmark verify
  proofmark pack --base origin/release`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			packed, err := verify.Pack(command.Context(), repo, base)
			if errors.Is(err, verify.ErrNotPacked) {
				for line := range strings.SplitSeq("proofmark: "+err.Error(), "\n") {
					a.say(line)
				}
				return exit{code: exitRefused}
			}
			if err == nil {
				err = a.showPacked(packed)
			}
			return failure(err)
		},
	}
	command.Flags().StringVar(&repo, "repo", "", "the repository's `DIR` (default: this one)")
	command.Flags().StringVar(&base, "base", "", "the `REV` that the change goes to (default: the default branch)")
	return command
}

func (a App) showPacked(packed verify.Packed) error {
	text := report.Plain(packed.Folder) + " is up to date.\n"
	if packed.Changed {
		text = "Packed the run in " + report.Plain(packed.Folder) + ".\nCommit that folder and the plan, then run `proofmark verify`.\n"
	}
	if len(packed.Uncommitted) > 0 {
		text += "The pack is bound to these uncommitted files as they are now, so commit them unchanged:\n"
	}
	for _, file := range packed.Uncommitted {
		text += fmt.Sprintf("  %q\n", file)
	}
	if packed.Withheld > 0 {
		text += fmt.Sprintf("Source files left out, whose edits are not staged and are unplanned or hold a credential: %d.\n", packed.Withheld) +
			"Keep local settings and secrets uncommitted. If `git status` shows reviewed work among them, stage it and pack again.\n"
	}
	_, err := fmt.Fprint(a.Stdout, text)
	return err
}

package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func (a App) verifyCommand() *cobra.Command {
	options := verify.Options{Progress: a.say}
	format, out := "text", ""
	command := &cobra.Command{
		Use:   "verify",
		Short: "Judge a branch's committed evidence and run its work again",
		Example: `  proofmark verify
  proofmark verify --base origin/main --head feature --sandbox docker
  proofmark verify --depth static --format json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			result := verify.Verify(command.Context(), options)
			result.Notices = append(result.Notices, verify.Unjudged(command.Context(), options.Repo, result)...)
			err := a.show(result, format)
			if out != "" {
				err = errors.Join(err, report.WriteFolder(out, result))
			}
			if err != nil && result.Verdict == verify.Pass {
				return failure(err)
			}
			return exit{result.Verdict.ExitCode(), err}
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.Repo, "repo", "", "the repository's `DIR` (default: this one)")
	flags.StringVar(&options.Base, "base", "", "the `REV` that the change goes to (default: the default branch)")
	flags.StringVar(&options.Head, "head", "", "the `REV` to judge (default: HEAD, with all work committed)")
	choiceFlag(command, &format, "format", []string{"text", "json", "markdown"}, "the form of the report")
	flags.StringVar(&out, "out", "", "keep the logs and the report in `DIR`")
	choiceFlag(command, &options.Sandbox, "sandbox", verify.Sandboxes(), "where the work runs (default: the policy's, else host)")
	choiceFlag(command, &options.Depth, "depth", verify.Depths(), "how far to go (default: the policy's, else the deepest)")
	flags.StringVar(&options.PolicyFile, "policy", "", "use this `FILE` in place of the base's policy")
	return command
}

func (a App) show(result verify.Result, format string) error {
	switch format {
	case "json":
		return report.JSON(a.Stdout, result)
	case "markdown":
		_, err := io.WriteString(a.Stdout, report.Markdown(result, 0))
		return err
	}
	return report.Text(a.Stdout, result, a.style())
}

package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/proofmark/proofmark/internal/cache"
	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func (a App) verifyCommand() *cobra.Command {
	options := verify.Options{MindWorkTree: true}
	var useCache bool
	var to destination
	command := &cobra.Command{
		Use:   "verify",
		Short: "Judge a branch's committed evidence and run its work again",
		Example: `  proofmark verify
  proofmark verify --worktree --format html > report.html
  proofmark verify --base origin/main --head feature --sandbox docker
  proofmark verify --depth static --format json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if !command.Flags().Changed("cache") {
				useCache = options.WorkTree
			}
			options.Cache, options.WithDiff = a.cache(useCache), to.format == "html" || to.out != ""
			line := a.watch(&options)
			result := verify.Verify(command.Context(), options)
			line.close()
			return a.deliver(result, to)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.Repo, "repo", "", "the repository's `DIR` (default: this one)")
	flags.StringVar(&options.Base, "base", "", "the `REV` that the change goes to (default: the default branch)")
	flags.StringVar(&options.Head, "head", "", "the `REV` to judge (default: HEAD, with all work committed)")
	flags.BoolVar(&options.WorkTree, "worktree", false, "judge uncommitted work too, from a private snapshot")
	command.MarkFlagsMutuallyExclusive("head", "worktree")
	to.addFlags(command)
	addDepthFlags(command, &options)
	flags.BoolVar(&useCache, "cache", false, "keep set-up and results for later runs (default: only with --worktree)")
	flags.StringVar(&options.PolicyFile, "policy", "", "use this `FILE` in place of the base's policy")
	flags.Func("description", "also check what the pull request's description in `FILE` claims", func(file string) error {
		data, err := readStart(file)
		options.Description = string(data)
		return err
	})
	flags.Func("shard", "measure only part `K/N` of the changed lines, for \"proofmark merge\"", func(text string) (err error) {
		options.Shard, err = verify.ParseShard(text)
		return err
	})
	return command
}

func addDepthFlags(command *cobra.Command, options *verify.Options) {
	choiceFlag(command, &options.Sandbox, "sandbox", verify.Sandboxes(), "where the work runs (default: the policy's, else host)")
	choiceFlag(command, &options.Depth, "depth", verify.Depths(), "how far to go (default: the policy's, else the deepest)")
}

// cache is the user's, or empty if none is wanted.
func (a App) cache(wanted bool) string {
	if !wanted {
		return ""
	}
	return cache.Usual(a.Getenv)
}

// destination is where a result goes, and in what form.
type destination struct{ format, out string }

func (d *destination) addFlags(command *cobra.Command) {
	d.format = "text"
	choiceFlag(command, &d.format, "format", []string{"text", "json", "markdown", "html", "sarif"}, "the form of the report")
	command.Flags().StringVar(&d.out, "out", "", "keep the logs and the report in `DIR`")
}

// deliver shows a result, and ends the command with its verdict.
func (a App) deliver(result verify.Result, to destination) error {
	err := a.show(result, to.format)
	if to.out != "" {
		err = errors.Join(err, report.WriteFolder(to.out, result))
	}
	if err != nil && result.Enforced() == verify.Pass {
		return failure(err)
	}
	return exit{result.Enforced().ExitCode(), err}
}

func (a App) show(result verify.Result, format string) error {
	switch format {
	case "json":
		return report.JSON(a.Stdout, result)
	case "html":
		return report.HTML(a.Stdout, result)
	case "sarif":
		return report.SARIF(a.Stdout, result)
	case "markdown":
		_, err := io.WriteString(a.Stdout, report.Markdown(result, 0))
		return err
	}
	return report.Text(a.Stdout, result, a.style())
}

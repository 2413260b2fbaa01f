package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/proofmark/proofmark/cmd/proofmark/internal/setup"
	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func (a App) backtestCommand() *cobra.Command {
	options, format := verify.BacktestOptions{}, "text"
	var useCache, full bool
	command := &cobra.Command{
		Use:   "backtest",
		Short: "Show what Proofmark would have said of the last merged changes",
		Long: `Judges each of the default branch's last merges, squashes and plain commits against
its first parent. It needs no set-up and changes nothing in the repository. It runs
the project's tests, on this machine unless you pass --sandbox docker.`,
		Example: "  proofmark backtest\n  proofmark backtest --last 30 --depth replay --format json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if options.Last < 1 {
				return fmt.Errorf("--last is %d; give a number of changes from 1 up", options.Last)
			}
			// A bare clone has no survey, and any other fault is met again below.
			if survey, err := verify.SurveyRepo(command.Context(), cmp.Or(options.Repo, ".")); err == nil {
				if options.TrialPolicy, err = setup.TrialPolicy(survey); err != nil {
					return failure(err)
				}
			}
			options.Cache = a.cache(useCache)
			line := a.watch(&options.Options)
			options.Progress = nil
			options.Starting = func(number, count int) {
				if line == nil {
					a.say(fmt.Sprintf("change %d of %d", number, count))
				}
				line.change(func() { line.lead, line.steps, line.doing = bar(number, count), 0, "reading the change" })
			}
			var shownErr error
			if format == "text" {
				options.Ended = func(past verify.PastChange) {
					line.above(func() { shownErr = errors.Join(shownErr, a.showPast(past, full)) })
				}
			}
			test, err := verify.RunBacktest(command.Context(), options)
			line.close()
			switch {
			case len(test.Changes) == 0:
			case format == "json":
				shownErr = report.BacktestJSON(a.Stdout, test)
			case shownErr == nil:
				shownErr = report.BacktestTotals(a.Stdout, test, a.style())
			}
			return failure(errors.Join(err, shownErr))
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.IntVar(&options.Last, "last", 10, "judge the last `N` changes")
	flags.StringVar(&options.Repo, "repo", "", "the repository's `DIR` (default: this one)")
	flags.StringVar(&options.Base, "base", "", "the branch or `REV` whose history is judged (default: the default branch)")
	choiceFlag(command, &format, "format", []string{"text", "json"}, "the form of the output")
	flags.BoolVar(&full, "full", false, "print each change's whole report")
	addDepthFlags(command, &options.Options)
	flags.StringVar(&options.PolicyFile, "policy", "", "use this `FILE` (default: the checkout's policy, else what init would write)")
	flags.BoolVar(&useCache, "cache", true, "keep set-up and results for later runs")
	return command
}

func (a App) showPast(past verify.PastChange, full bool) error {
	err := report.PastChange(a.Stdout, past, a.style())
	if err == nil && full {
		fmt.Fprintln(a.Stdout)
		err = report.Text(a.Stdout, past.Result, a.style())
	}
	return err
}

// bar shows the changes before the one with a number as done.
func bar(number, count int) string {
	const width = 20
	done := width * (number - 1) / count
	return fmt.Sprintf("[%s%s] %d/%d · ", strings.Repeat("#", done), strings.Repeat("-", width-done), number, count)
}

package replay

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// mostTries is enough that a test which fails three times in ten fails them all less than once in a thousand.
const mostTries = 6

// weigh finds out which of a group's failures are the change's own. earlier are the checks that ran before the group.
func (r *replayer) weigh(ctx context.Context, group, earlier []Result) error {
	for try := 3; ; try++ {
		if err := r.compare(ctx, group); err != nil {
			return err
		}
		doubted := map[string]bool{}
		for _, result := range group {
			doubted[result.Script.Key] = try <= mostTries && r.hasTimeFor(result) && r.mayBeChance(ctx, result)
		}
		wanted := func(result Result) bool { return doubted[result.Script.Key] && result.fails() }
		if !slices.ContainsFunc(group, wanted) {
			break
		}
		if err := r.retry(ctx, group, fmt.Sprintf("head, try %d", try), wanted); err != nil {
			return err
		}
	}
	for i, result := range group {
		if result.fails() && result.onlyFlakes() {
			group[i].Status = Flaky
		}
	}
	if err := r.lookPast(ctx, group); err != nil {
		return err
	}
	for i := range group {
		if err := r.findLeftover(ctx, &group[i], slices.Concat(earlier, group[:i])); err != nil {
			return err
		}
	}
	return nil
}

// retry gives the wanted checks one more try in a fresh checkout.
func (r *replayer) retry(ctx context.Context, group []Result, name string, wanted func(Result) bool) error {
	steps, err := rerun(ctx, r.head, name, group, wanted, nil)
	for i, step := range steps {
		if step != nil {
			group[i].add(step)
		}
	}
	return err
}

// add judges a result anew by one more try. The step that shows a failure is the last that chance does not explain.
func (r *Result) add(step *run.Step) {
	r.Tries, r.Step = append(r.Tries, step), step
	if !step.Failed() {
		r.Status, r.Old = Flaky, nil
		return
	}
	for _, try := range r.Tries {
		if !r.flaked(try) {
			r.Step = try
		}
	}
	if r.onBase != nil {
		r.holdAgainst(r.onBase)
	}
}

func (r Result) fails() bool { return r.Status == Failed || r.Status == Inherited }

func (r Result) mayPassAgain() bool {
	return r.fails() && !r.Step.TimedOut && r.Step.Missing == ""
}

// neverPassed are the tests that failed in a step and passed in no other try.
func (r Result) neverPassed(step *run.Step) []testresult.Test {
	failed := step.FailedTests()
	for _, try := range r.Tries {
		if try != step {
			failed = without(failed, without(try.Passed(), try.FailedTests()))
		}
	}
	return failed
}

// flaked says whether all that went wrong in a try is tests that passed in another.
func (r Result) flaked(try *run.Step) bool {
	failsEveryTime := func(exit shell.Exit) bool {
		return exit.Kind != shell.Test && len(try.FailedCalls()) > 1 &&
			!slices.ContainsFunc(r.Tries, func(other *run.Step) bool { return !slices.Contains(other.Exits, exit) })
	}
	return len(try.FailedTests()) > 0 && len(r.neverPassed(try))+len(try.Report.Broken) == 0 && !try.TimedOut &&
		!slices.ContainsFunc(try.FailedCalls(), failsEveryTime)
}

func (r Result) onlyFlakes() bool {
	return !slices.ContainsFunc(r.Tries, func(try *run.Step) bool { return !r.flaked(try) })
}

// hasTimeFor lets all tries after the second together take as long as one command may.
func (r *replayer) hasTimeFor(result Result) bool {
	var spent time.Duration
	for _, try := range result.Tries[min(2, len(result.Tries)):] {
		spent += try.Duration
	}
	return spent+result.Step.Duration <= r.Timeout
}

// mayBeChance says whether a failure would block, and may yet be that of a flaky test which the change did not bring.
func (r *replayer) mayBeChance(ctx context.Context, result Result) bool {
	step := result.Step
	switch {
	case !result.mayPassAgain():
		return false
	case result.onlyFlakes():
		// A try that passes also shows what the failures kept from running.
		return true
	case result.Status == Inherited:
		return slices.ContainsFunc(recordsOf(r.Languages, r.job.Runs), func(record Record) bool { return record.SaysPassed(result) })
	case result.newlyBroken():
		return false
	case len(step.FailedTests()) == 0:
		return result.IsSuite || len(step.Report.Tests) == 0 && slices.ContainsFunc(step.FailedCalls(), func(exit shell.Exit) bool {
			return exit.Kind == shell.Test || exit.IsTarget()
		})
	}
	failed := result.New()
	return len(failed) > 0 && !slices.ContainsFunc(failed, func(test testresult.Test) bool {
		return result.failures(test) > 1 && !r.existsOnBase(ctx, result, test)
	})
}

// newlyBroken says whether code does not compile or load that did on the base.
func (r Result) newlyBroken() bool {
	return slices.ContainsFunc(r.Step.Report.Broken, func(broken testresult.Broken) bool {
		return r.onBase == nil || !r.brokenBefore(broken, r.onBase)
	})
}

func (r Result) failures(test testresult.Test) (count int) {
	for _, try := range r.Tries {
		if testresult.IDs(try.FailedTests())[test.ID()] {
			count++
		}
	}
	return count
}

// existsOnBase asks the base's files where the command cannot tell, as when it also names a file that is new.
func (r *replayer) existsOnBase(ctx context.Context, result Result, test testresult.Test) bool {
	base := result.onBase
	switch {
	case base != nil && testresult.IDs(base.Report.Tests)[test.ID()]:
		return true
	case base != nil && !base.Failed() || r.job.Change == nil:
		return false
	}
	place, err := declaration(ctx, r.Languages, r.job.Change.MergeBase, test)
	return err != nil || place.Path != ""
}

// findLeftover looks into tests that fail although an earlier command saw them pass. If they now fail in that command
// too, on the same files, then what changed is outside the checkout.
func (r *replayer) findLeftover(ctx context.Context, result *Result, earlier []Result) error {
	if !result.mayPassAgain() || result.newlyBroken() {
		return nil
	}
	failed := result.New()
	if result.Status == Inherited {
		failed = slices.Clone(result.Old)
	}
	sawPass := func(other Result) bool {
		return other.Counts() && len(without(slices.Clone(failed), other.Step.Passed())) < len(failed)
	}
	never := slices.Clone(failed)
	for _, other := range earlier {
		never = without(never, other.Step.Passed())
	}
	if len(failed) == 0 || len(never) > 0 {
		return nil
	}
	for _, other := range earlier {
		r.head.Forget(other.Script)
	}
	steps, err := rerun(ctx, r.head, againTree, earlier, sawPass, nil)
	for _, step := range steps {
		if step != nil {
			failed = without(failed, step.FailedTests())
		}
	}
	if err == nil && len(failed) == 0 {
		result.Status = Leftover
	}
	return err
}

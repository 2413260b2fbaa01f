package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const provideIt = "give the tests what they need with `setup`, `env` or `image` in the policy"

// requirePassedTest keeps a replay in which no test passed from counting as a pass. If none passes on the base either,
// the failures say nothing of the change.
func (r *replayer) requirePassedTest() {
	seen := &r.observed
	if slices.ContainsFunc(seen.Results, Result.passedATest) || slices.ContainsFunc(seen.Criteria, func(c CriterionResult) bool {
		return c.Step != nil && len(c.Step.Passed()) > 0
	}) {
		if i := slices.IndexFunc(seen.Results, Result.mostlyUnloaded); i >= 0 && r.setupDropped {
			few := seen.Results[i]
			r.cause("without set-up, most tests of %s do not load, here or on the base%s; %s", run.Brief(few.Command), firstComplaint(few.Step), provideIt)
		}
		return
	}
	if i := slices.IndexFunc(seen.Results, Result.deadOnBase); i >= 0 {
		dead := seen.Results[i]
		r.cause("no test passed: %s fails on the base too%s; %s, or mend them on the base", run.Brief(dead.Command), firstComplaint(dead.Step), provideIt)
		seen.excuseTests()
	} else if i := slices.IndexFunc(seen.Results, Result.skippedAll); i >= 0 {
		r.cause("no test passed: %s skipped every test; %s", run.Brief(seen.Results[i].Command), provideIt)
	}
}

// passedATest is also true of tests that pass without being named.
func (r Result) passedATest() bool {
	unnamed := r.Counts() && r.RanTests() && !r.Step.Failed() && len(r.Step.Report.Tests) == 0
	return unnamed || slices.ContainsFunc(r.Tries, func(try *run.Step) bool { return len(try.Passed()) > 0 }) || len(r.Step.Passed()) > 0
}

func (r Result) deadOnBase() bool {
	return (r.Status == Inherited || r.Status == Failed && len(r.Old) > 0) && len(r.onBase.Passed()) == 0
}

// mostlyUnloaded counts packages or files, since one that does not load does not tell how many tests it has.
func (r Result) mostlyUnloaded() bool {
	loaded := map[string]bool{}
	for _, test := range r.Step.Report.Tests {
		loaded[test.Suite] = true
	}
	return r.Status == Inherited && len(r.Step.Report.Broken) > len(loaded)
}

func (r Result) skippedAll() bool {
	return r.Status == Passed && len(r.Step.Report.With(testresult.Skipped)) > 0
}

// excuseTests takes the failures of tests off the author. Those of other commands stand.
func (o *Observed) excuseTests() {
	o.TestsCannotRun = true
	for i, result := range o.Results {
		if result.Status == Inherited || result.Status == Failed && (result.RanTests() || len(result.Step.Report.Runners) > 0) {
			o.Results[i].Status = Unavailable
		}
	}
	for i, result := range o.Criteria {
		if (result.Status == Failed || result.Status == Inherited) && result.Step.Failed() && result.Step.RanTests() {
			o.Criteria[i].Status = Unavailable
		}
	}
}

// firstComplaint quotes the line that most likely says why a step failed, as a clause to append.
func firstComplaint(step *run.Step) string {
	var detail string
	if failed := step.FailedTests(); len(failed) > 0 {
		detail = failed[0].Detail
	} else if broken := step.Report.Broken; len(broken) > 0 {
		detail = broken[0].Detail
	}
	if line := strings.Join(strings.Fields(run.Complaint(cmp.Or(detail, step.Output))), " "); line != "" {
		return fmt.Sprintf(", with %s", run.Brief(line))
	}
	return ""
}

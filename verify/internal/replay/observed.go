// Package replay runs the work again in a clean checkout.
package replay

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Observed is what the replay saw.
type Observed struct {
	// Results has one entry for each check, and for a set-up command that did not simply pass.
	Results []Result
	// SetUp says that the head could be set up.
	SetUp bool
	// TestsCannotRun says that no test passes here, with the change or without it.
	TestsCannotRun bool
	// Steps are all commands that ran, in order.
	Steps []*run.Step
	// Criteria are the acceptance criteria that are commands.
	Criteria []CriterionResult
	// Records are the E2E records, held against the replay.
	Records []Record
	// Untested are the changed program files that no project's tests ran on, in a repository of several projects.
	Untested []string
	// Notices remark on guesses that were dropped.
	Notices []string
	// Causes say what kept a check from running. None is the author's fault.
	Causes []string
}

// Check is a command that has to pass.
type Check struct {
	Kind    run.Kind
	Command string
	// Place is where a plan gives the command, Run is that plan's run, and Task the task that it verifies, if only one.
	Place claims.Place
	Run   claims.RunID
	Task  string
	// IsSuite is also true of a plan's command that is the same as the suite, and runs on the committed tests.
	IsSuite bool
	Suite   project.Suite
	// Guessed says that neither a plan nor the project asked for the command.
	Guessed bool

	Script shell.Script
	// repeats says that it runs the committed tests just as a suite does, in other words or among other commands.
	repeats bool
	// partial says that an earlier part of the command ran in another sandbox.
	partial bool
	// tooling marks a criterion that, like a suite, was meant to pass before the work too.
	tooling bool
}

// Status is what became of a check.
type Status string

// Unavailable and Dropped checks say nothing of the pull request.
const (
	Passed Status = "passed"
	Failed Status = "failed"
	// Flaky failed, but it or each of its failed tests passed in another try.
	Flaky Status = "flaky"
	// Leftover fails in tests that passed in an earlier command, and no longer pass there either.
	Leftover Status = "leftover"
	// Inherited fails just as it does on the merge base.
	Inherited   Status = "inherited"
	Unavailable Status = "unavailable"
	Dropped     Status = "dropped"
)

// Result is a check with what became of it.
type Result struct {
	Check
	Status Status
	// Step is the run at the head that shows the status.
	Step *run.Step
	// Tries are its runs at the head, in order.
	Tries []*run.Step
	// Old are the failed tests that fail on the merge base too.
	Old []testresult.Test
	// Culprit is the failing test or the line that does not compile, if Locate found it.
	Culprit claims.Place

	// onBase is its run on the merge base, if it has had one.
	onBase *run.Step
}

// New returns the failed tests that neither fail on the merge base nor passed in another try.
func (r Result) New() []testresult.Test {
	return without(r.neverPassed(r.Step), r.Old)
}

// RanTests says whether the check is the suite, or was seen to run tests.
func (r Result) RanTests() bool {
	return r.IsSuite || r.Step.RanTests()
}

// Counts says whether the result is that of a check which says something of the pull request.
func (r Result) Counts() bool {
	return r.Kind != run.Setup && r.Status != Dropped && r.Status != Unavailable
}

// without removes some tests from a list, in place.
func without(tests, others []testresult.Test) []testresult.Test {
	ids := testresult.IDs(others)
	return slices.DeleteFunc(tests, func(test testresult.Test) bool { return ids[test.ID()] })
}

// RanCode says whether a check ran that does more than look at files.
func (o Observed) RanCode() bool {
	return slices.ContainsFunc(o.Results, func(result Result) bool {
		return result.Counts() && result.Script.Has(shell.Test, shell.Build, shell.Lint, shell.Artifact)
	})
}

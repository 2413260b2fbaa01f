package control

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// TestState is what became of a new test.
type TestState string

// NotBuilt is a test that its runner leaves out here. No check named an Unreported one, and it is not known why.
const (
	TestPassed  TestState = "passed"
	TestFailed  TestState = "failed"
	TestSkipped TestState = "skipped"
	NotBuilt    TestState = "not-built"
	Unrun       TestState = "unrun"
	Unreported  TestState = "unreported"
)

// NewTest is a test that the change adds.
type NewTest struct {
	Name, Path string
	Line       int
	State      TestState
	// Disabled says that it is marked not to run on any machine.
	Disabled bool
	// Direct is how an Unrun test ended when Command ran it, and is empty if that gave it no result.
	Direct  TestState
	Command string
	// Refuted says that it failed an assertion every time, where a test that the checks pass did pass.
	Refuted bool
	// Failure is what the runner said.
	Failure string
}

// stateOf is empty for no results. A failure outranks a pass, and a pass a skip.
func stateOf(results []testresult.Test) TestState {
	for _, status := range []testresult.Status{testresult.Failed, testresult.Passed, testresult.Skipped} {
		if slices.ContainsFunc(results, func(test testresult.Test) bool { return test.Status == status }) {
			return TestState(status)
		}
	}
	return ""
}

func (n newTests) in(outcomes map[string]Outcome) (tests []NewTest) {
	for _, f := range n.files {
		for _, test := range f.tests {
			if test.State == "" {
				test = f.afterDirectRun(test, outcomes[f.control.ID].Readings)
			}
			tests = append(tests, test)
		}
	}
	return tests
}

// afterDirectRun gives a State to a test that no check reported.
func (f *newInFile) afterDirectRun(test NewTest, readings []Reading) NewTest {
	for _, reading := range readings {
		results := f.resultsOf(test.Name, f.among(reading.First.Report.Tests))
		if len(results) == 0 {
			continue
		}
		test.State, test.Direct, test.Command = Unrun, stateOf(results), reading.First.Command
		if i := slices.IndexFunc(results, func(result testresult.Test) bool { return result.Detail != "" }); i >= 0 {
			test.Failure = results[i].Detail
		}
		trusted := reading.Contrast != nil && !reading.Contrast.Failed() && len(reading.Contrast.Passed()) > 0
		test.Refuted = trusted && len(f.resultsOf(test.Name, f.among(reading.steadyAssertions()))) > 0
		if f.mayRunUnseen && !test.Refuted {
			test.State = Unreported
		}
		return test
	}
	_, byFunction := f.languages.RunnersFor(f.Path)
	leftOut := slices.ContainsFunc(readings, func(r Reading) bool { return f.leavesOut(r.First, byFunction) })
	switch {
	case f.namesakes[test.Name] != "" && leftOut && !isCompiled(f.languages, f.Path):
		// A test that a build leaves out cannot be another's by inheritance.
		test.State = f.namesakes[test.Name]
	case f.mayRunUnseen || len(readings) == 0:
		test.State = Unreported
	case leftOut:
		test.State = NotBuilt
	case f.control.Experiment.Checks[0].Contrast == nil:
		// No runner that can be read takes the file, so one that cannot be read may.
		test.State = Unreported
	default:
		first := readings[0].First
		test.State, test.Command, test.Failure = Unrun, first.Command, cmp.Or(brokenDetail(first), first.Telling())
	}
	return test
}

// leavesOut says whether a runner had no trouble, and so meant to pass over the tests that it did not report.
func (f *newInFile) leavesOut(step *run.Step, byFunction bool) bool {
	report := step.Report
	untroubled := len(report.Runners) > 0 && len(report.Broken) == 0 && len(step.FailedTests()) == 0 && !step.TimedOut
	return !step.Failed() || byFunction && untroubled || f.languages.Matches(lang.OtherPlatform, step.Output)
}

func brokenDetail(step *run.Step) string {
	var details []string
	for _, broken := range step.Report.Broken {
		details = append(details, broken.Detail)
	}
	return strings.Join(details, "\n")
}

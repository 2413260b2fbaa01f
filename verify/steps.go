package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// publicSteps goes by more than the exit code, since a criterion may want a failure, and a control does.
func publicSteps(group *project.Group, seen replay.Observed, proof control.Observed) (shown []Step) {
	readings := map[run.StepID]StepOutcome{}
	for _, criterion := range seen.Criteria {
		if step := criterion.Step; step != nil && step.Kind == run.Criterion && !step.TimedOut {
			if readings[step.ID] = StepPassed; criterion.Unmet(step) != "" {
				readings[step.ID] = StepFailed
			}
		}
	}
	add := func(step *run.Step, reading StepOutcome) {
		public := publicStep(step)
		public.Outcome, public.Project = cmp.Or(reading, public.Outcome), projectOf(group, step)
		shown = append(shown, public)
	}
	for _, step := range seen.Steps {
		add(step, readings[step.ID])
	}
	for _, step := range proof.Steps {
		add(step.Step, StepOutcome(step.Effect))
	}
	return shown
}

// projectOf goes by the suite that a step ends in, since a control may put a choice of tests in front of one.
func projectOf(group *project.Group, step *run.Step) string {
	dir, longest := group.Dir, 0
	for _, suite := range group.Suites {
		if len(suite.Command) > longest && strings.HasSuffix(step.Command, suite.Command) {
			dir, longest = suite.Project, len(suite.Command)
		}
	}
	if dir == "." {
		return ""
	}
	return dir
}

// exercised takes a script of the project's for its program, unless the script is the suite or named tests.
func exercised(seen replay.Observed) Exercised {
	ofSuite := map[string]bool{}
	for _, result := range seen.Results {
		for _, call := range result.Script.Calls {
			ofSuite[call.Text] = ofSuite[call.Text] || result.IsSuite && !result.Script.Has(shell.Test)
		}
	}
	isProgram := func(call shell.Call) bool { return call.IsProgram() && !ofSuite[call.Text] }
	most := ExercisedNothing
	for _, result := range seen.Results {
		switch {
		case !result.Counts() || !result.Script.Has(shell.Test, shell.Artifact):
		case slices.ContainsFunc(result.Script.Calls, isProgram) && (result.Script.Has(shell.Test) || !result.RanTests()):
			return ExercisedArtifact
		case result.RanTests():
			most = ExercisedTests
		}
	}
	return most
}

func publicStep(step *run.Step) Step {
	public := Step{
		Kind: string(step.Kind), Command: step.Command, Tree: step.Tree, Outcome: StepPassed,
		ExitCode: step.ExitCode, Seconds: step.Duration.Seconds(), Output: step.Output,
	}
	if step.TimedOut {
		public.Outcome = StepTimedOut
	} else if step.Failed() {
		public.Outcome = StepFailed
	}
	for _, test := range step.Report.Tests {
		switch test.Status {
		case testresult.Passed:
			public.Tests.Passed++
		case testresult.Failed:
			public.Tests.Failed++
		case testresult.Skipped:
			public.Tests.Skipped++
		}
	}
	return public
}

package verify

import (
	"cmp"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// publicSteps goes by more than the exit code, since a criterion may want a failure, and a control does.
func publicSteps(seen replay.Observed, proof control.Observed) (shown []Step) {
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
		public.Outcome = cmp.Or(reading, public.Outcome)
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

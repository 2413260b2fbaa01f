package verify

import (
	"cmp"

	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

func publicSteps(steps []*run.Step, readings map[*run.Step]StepOutcome) (shown []Step) {
	for _, step := range steps {
		public := publicStep(step)
		public.Outcome = cmp.Or(readings[step], public.Outcome)
		shown = append(shown, public)
	}
	return shown
}

func exercised(seen replay.Observed) Exercised {
	switch {
	case seen.Ran(shell.Artifact):
		return ExercisedArtifact
	case seen.Ran(shell.Test):
		return ExercisedTests
	}
	return ExercisedNothing
}

// readings are the outcomes that an exit code does not tell: a criterion may want a failure, and a control does.
func readings(seen replay.Observed, proof control.Observed) map[*run.Step]StepOutcome {
	readings := map[*run.Step]StepOutcome{}
	for _, criterion := range seen.Criteria {
		if step := criterion.Step; step != nil && step.Kind == run.Criterion && !step.TimedOut {
			if readings[step] = StepPassed; criterion.Unmet(step) != "" {
				readings[step] = StepFailed
			}
		}
	}
	for step, effect := range proof.Effects {
		readings[step] = StepOutcome(effect)
	}
	return readings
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

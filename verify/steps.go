package verify

import (
	"cmp"

	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

func (v *verification) showReplay(seen replay.Observed, steps []*run.Step) {
	v.result.Notices = append(v.result.Notices, seen.Notices...)
	v.result.Causes = append(v.result.Causes, seen.Causes...)
	readings := v.readings()
	for _, step := range steps {
		public := publicStep(step)
		public.Outcome = cmp.Or(readings[step], public.Outcome)
		v.result.Steps = append(v.result.Steps, public)
	}
	switch {
	case seen.Ran(shell.Artifact):
		v.result.Exercised = ExercisedArtifact
	case seen.Ran(shell.Test):
		v.result.Exercised = ExercisedTests
	default:
		v.result.Exercised = ExercisedNothing
	}
	if len(steps) == 0 {
		v.result.NotExecuted = "there is no verification command or suite that can run"
	}
}

// readings are the outcomes that an exit code does not tell: a criterion may want a failure, and a control does.
func (v *verification) readings() map[*run.Step]StepOutcome {
	readings := map[*run.Step]StepOutcome{}
	for _, criterion := range v.facts.Replay.Criteria {
		if step := criterion.Step; step != nil && step.Kind == run.Criterion && !step.TimedOut {
			if readings[step] = StepPassed; criterion.Unmet(step) != "" {
				readings[step] = StepFailed
			}
		}
	}
	for step, effect := range v.facts.Proof.Effects {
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

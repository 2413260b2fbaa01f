package replay

import (
	"context"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// openHead sets up the head, or leaves r.head nil and says whose fault that is.
func (r *replayer) openHead(ctx context.Context) error {
	var first, second *run.Step
	var err error
	if r.head, first, err = r.Shared(ctx, headTree, r.job.Head); first == nil || err != nil {
		return err
	}
	if !first.TimedOut && first.Missing == "" {
		r.Forget(r.job.Head)
		if r.head, second, err = r.Shared(ctx, secondTree, r.job.Head); err != nil {
			return err
		}
		if second == nil {
			r.reportSetup(first, Flaky)
			return nil
		}
	}
	_, onBase, err := r.base(ctx)
	switch {
	case err != nil:
		return err
	case onBase == nil && first.Missing == "":
		r.reportSetup(first, Failed)
	case onBase != nil && r.job.SetupGuessed:
		r.notice("the guessed set-up %s was dropped: on the base it %s", run.Brief(onBase.Command), whyNot(onBase))
		failed := func(script shell.Script) bool { return script.Text == onBase.Command || script.Text == first.Command }
		r.Setup, r.BaseSetup = slices.DeleteFunc(r.Setup, failed), slices.DeleteFunc(r.BaseSetup, failed)
		r.setupDropped = true
		r.Forget(r.job.Head)
		r.Forget(r.job.MergeBase)
		return r.openHead(ctx)
	case first.Missing != "":
		r.lacks(first)
	default:
		r.cause("the set-up %s fails on the base too, where it %s; correct `setup` or `image` in the policy",
			run.Brief(onBase.Command), whyNot(onBase))
	}
	return nil
}

func (r *replayer) reportSetup(step *run.Step, status Status) {
	result := Result{Check: Check{Kind: run.Setup, Command: step.Command}, Status: status, Step: step, Tries: []*run.Step{step}}
	r.observed.Results = append(r.observed.Results, result)
}

// base is the merge base with the head's set-up, or the set-up step that fails there.
func (r *replayer) base(ctx context.Context) (*run.Tree, *run.Step, error) {
	return r.Shared(ctx, baseTree, r.job.MergeBase)
}

// whyNot ends a sentence about a step that failed.
func whyNot(step *run.Step) string {
	switch {
	case step.Missing != "":
		return fmt.Sprintf("needs %q, which the sandbox does not have", step.Missing)
	case step.TimedOut:
		return "times out"
	}
	return fmt.Sprintf("exits with %d", step.ExitCode)
}

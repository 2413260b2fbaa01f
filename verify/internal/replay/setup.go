package replay

import (
	"context"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// openHead sets up the head, or leaves r.head nil and says whose fault that is.
func (r *replayer) openHead(ctx context.Context) error {
	var first, second *Step
	var err error
	if r.head, first, err = r.Open(ctx, headTree, r.job.Head, r.setup); first == nil || err != nil {
		return err
	}
	if !first.TimedOut && first.Missing == "" {
		if r.head, second, err = r.Open(ctx, secondTree, r.job.Head, r.setup); err != nil {
			return err
		}
		if second == nil {
			r.reportSetup(first, Flaky)
			return nil
		}
	}
	onBase, err := r.openBase(ctx)
	switch {
	case err != nil:
		return err
	case onBase == nil && first.Missing == "":
		r.reportSetup(first, Failed)
	case onBase != nil && r.job.SetupGuessed:
		r.notice("the guessed set-up %s was dropped: on the base it %s", Brief(onBase.Command), whyNot(onBase))
		r.setup = slices.DeleteFunc(r.setup, func(script shell.Script) bool { return script.Text == onBase.Command })
		r.setupDropped, r.baseTried = true, false
		return r.openHead(ctx)
	case first.Missing != "":
		r.lacks(first)
	default:
		r.cause("the set-up %s fails on the base too, where it %s; correct `setup` or `image` in the policy",
			Brief(onBase.Command), whyNot(onBase))
	}
	return nil
}

func (r *replayer) reportSetup(step *Step, status Status) {
	result := Result{Check: Check{Kind: Setup, Command: step.Command}, Status: status, Step: step}
	r.observed.Results = append(r.observed.Results, result)
}

// openBase sets up the merge base once. It returns the set-up step that failed, if one did just now.
func (s *Session) openBase(ctx context.Context) (failed *Step, err error) {
	if !s.baseTried {
		s.baseTried = true
		s.base, failed, err = s.Open(ctx, baseTree, s.job.MergeBase, s.setup)
	}
	return failed, err
}

// whyNot ends a sentence about a step that failed.
func whyNot(step *Step) string {
	switch {
	case step.Missing != "":
		return fmt.Sprintf("needs %q, which the sandbox does not have", step.Missing)
	case step.TimedOut:
		return "times out"
	}
	return fmt.Sprintf("exits with %d", step.ExitCode)
}

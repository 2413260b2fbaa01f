package control

import (
	"context"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// quickFirst tries the checks most likely to notice the work soon. All checks run only if those prove nothing.
func (r *runner) quickFirst(ctx context.Context, w *WorkControl) (Outcome, error) {
	var tried []Check
	for _, find := range []func(context.Context, *WorkControl) ([]Check, error){r.ownTests, r.ownCriteria} {
		quick, err := find(ctx, w)
		if err != nil {
			return Outcome{}, err
		}
		if len(quick) == 0 {
			continue
		}
		if out, err := r.takeAway(ctx, w, quick, nil); err != nil || out.NoticedBy != "" {
			return out, err
		}
		tried = append(tried, quick...)
	}
	all := slices.Concat(tried, w.All)
	out, err := r.takeAway(ctx, w, all, nil)
	// The checks may have run the copy that set-up made, in place of the edits.
	if err == nil && out.NoticedBy == "" && !out.Stuck && len(w.Rebuild) > 0 {
		return r.takeAway(ctx, w, all, w.Rebuild)
	}
	return out, err
}

// ownTests is the first way to run the work's tests that passes at the head and does find one of them.
func (r *runner) ownTests(ctx context.Context, w *WorkControl) ([]Check, error) {
	for _, script := range w.OwnTests {
		step, err := r.runAlone(ctx, Check{Script: script})
		if err != nil || step.Failed() {
			return nil, err
		}
		if slices.ContainsFunc(step.Passed(), func(test testresult.Test) bool { return w.Witnesses.Own.touch(r.pool.Languages, test) }) {
			return []Check{{Script: script, AtHead: step}}, nil
		}
	}
	return nil, nil
}

// ownCriteria must each pass by itself at the head, since it runs without the commands that came before it there.
func (r *runner) ownCriteria(ctx context.Context, w *WorkControl) ([]Check, error) {
	var quick []Check
	for _, c := range w.OwnCriteria {
		if !c.Unaided {
			var err error
			if c.AtHead, err = r.runAlone(ctx, c); err != nil {
				return nil, err
			}
		}
		if !c.fails(c.AtHead) {
			quick = append(quick, c)
		}
	}
	return quick, nil
}

func (r *runner) runAlone(ctx context.Context, c Check) (*run.Step, error) {
	if step := r.alone[c.Script.Key]; step != nil {
		return step, nil
	}
	if err := r.head.Reset(ctx, "head, by itself"); err != nil {
		return nil, err
	}
	step, err := r.step(ctx, r.head, c)
	r.alone[c.Script.Key] = step
	return step, err
}

// takeAway takes the work back and, where that only leaves names missing, empties its functions instead.
func (r *runner) takeAway(ctx context.Context, w *WorkControl, checks []Check, rebuild []shell.Script) (out Outcome, err error) {
	try := func(t Trial, checks []Check) (open []Check) {
		out.NoticedBy, open, err = r.try(ctx, trial{t, w.Witnesses, r.pool.Languages}, rebuild, checks)
		return open
	}
	open := try(w.TakeBack, checks)
	out.Stuck = len(open) > 0
	// The commands that only prepare go in front of the checks that may need them.
	preparing := slices.DeleteFunc(slices.Clone(w.All), func(c Check) bool { return c.Script.Has(shell.Test, shell.Artifact) })
	for _, t := range w.Emptying {
		if err == nil && out.NoticedBy == "" && len(open) > 0 {
			out.Stuck, out.Emptied = len(try(t, slices.Concat(preparing, open))) > 0 || w.PartlyEmptied, true
		}
	}
	if err == nil && out.NoticedBy == "" && w.RemoveFiles != nil {
		try(*w.RemoveFiles, checks)
	}
	return out, err
}

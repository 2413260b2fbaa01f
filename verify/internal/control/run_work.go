package control

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// workRun is one WorkControl on its way to an Outcome.
type workRun struct {
	*runner
	*WorkControl
	out Outcome
	// builds holds, by a trial's name, whether its edits compile.
	builds    map[string]bool
	passOnOld map[string]bool
}

// takeWorkAway tries the checks most likely to notice the work soon. All checks run only if those prove nothing.
func (r *runner) takeWorkAway(ctx context.Context, c *WorkControl) (Outcome, error) {
	w := &workRun{runner: r, WorkControl: c, builds: map[string]bool{}, passOnOld: map[string]bool{}}
	if err := w.quickly(ctx, w.hopefulTests); err != nil || w.out.NoticedBy != "" {
		return w.out, err
	}
	if err := w.quickly(ctx, w.ownCriteria); err != nil || w.out.NoticedBy != "" {
		return w.out, err
	}
	tests, testsErr := w.ownTests(ctx, w.OwnTests)
	criteria, criteriaErr := w.ownCriteria(ctx)
	if err := cmp.Or(testsErr, criteriaErr); err != nil {
		return w.out, err
	}
	all := slices.Concat(tests, criteria, w.All)
	err := w.round(ctx, all, nil)
	var rebuild []shell.Script
	// The checks may have run the copy that set-up made, in place of the edits.
	if err == nil && w.unnoticed() && len(w.Rebuild) > 0 {
		rebuild = w.Rebuild
		err = w.round(ctx, all, rebuild)
	}
	if err == nil && w.unnoticed() {
		err = w.askOwnTests(ctx, all, rebuild)
	}
	return w.out, err
}

func (w *workRun) unnoticed() bool { return w.out.NoticedBy == "" && !w.out.Stuck }

func (w *workRun) quickly(ctx context.Context, find func(context.Context) ([]Check, error)) error {
	checks, err := find(ctx)
	if err != nil || len(checks) == 0 {
		return err
	}
	return w.round(ctx, checks, nil)
}

// hopefulTests takes it on trust that tests which pass in a check pass by themselves. To confirm a failure shows that.
func (w *workRun) hopefulTests(ctx context.Context) ([]Check, error) {
	var hopeful, unseen []Check
	for _, c := range w.OwnTests {
		if c.Narrowed != nil {
			hopeful = append(hopeful, c.asIfAlone())
		} else {
			unseen = append(unseen, c)
		}
	}
	working, err := w.ownTests(ctx, unseen)
	return append(hopeful, working...), err
}

// ownTests are the ways to run the work's tests that pass at the head and do find one of them.
func (w *workRun) ownTests(ctx context.Context, ways []Check) (quick []Check, err error) {
	for _, c := range ways {
		working, err := w.ifItWorks(ctx, c)
		if err != nil {
			return nil, err
		}
		for _, c := range working {
			own := slices.DeleteFunc(c.AtHead.Passed(), func(test testresult.Test) bool { return !w.Witnesses.Own.touch(w.pool.Languages, test) })
			for _, test := range own {
				w.out.RanAlone = append(w.out.RanAlone, w.pool.Languages.DeclaredName(test))
			}
			if len(own) > 0 {
				quick = append(quick, c)
			}
		}
	}
	return quick, nil
}

// ownCriteria must each pass by itself at the head, since it runs without the commands that came before it there.
func (w *workRun) ownCriteria(ctx context.Context) ([]Check, error) {
	var quick []Check
	for _, c := range w.OwnCriteria {
		if !c.Unaided {
			var err error
			if c.AtHead, err = w.runAlone(ctx, c); err != nil {
				return nil, err
			}
		}
		if !c.fails(c.AtHead) {
			quick = append(quick, c)
		}
	}
	return quick, nil
}

// round takes the work back and, where that only leaves names missing, empties its functions instead.
func (w *workRun) round(ctx context.Context, checks []Check, rebuild []shell.Script) error {
	first, err := w.attempt(ctx, w.trial(w.TakeBack, rebuild), checks)
	if w.TakeBack.NamesGone {
		maps.Copy(w.passOnOld, first.passed)
	}
	// Where the work's own tests have answered, it does not matter that other checks could not.
	stuck := func(t tried) bool { return len(t.open) > 0 && !t.ownSettled }
	w.out.Stuck, w.out.Once, w.out.Emptied = stuck(first), first.once, !w.TakeBack.NamesGone
	// The commands that only prepare go in front of the checks that may need them.
	preparing := slices.DeleteFunc(slices.Clone(w.All), func(c Check) bool {
		return c.AtHead.RanTests() || slices.ContainsFunc(c.Script.Calls, shell.Call.IsProgram)
	})
	for _, emptying := range w.Emptying {
		if err != nil || w.out.NoticedBy != "" || len(first.open) == 0 || first.once != "" || !w.TakeBack.NamesGone {
			break
		}
		t := w.trial(emptying, rebuild)
		t.passOnOld = w.passOnOld
		var emptied tried
		emptied, err = w.attempt(ctx, t, slices.Concat(preparing, first.open))
		w.out.Stuck, w.out.Once, w.out.Emptied = stuck(first) && (stuck(emptied) || w.PartlyEmptied), emptied.once, true
	}
	if err == nil && w.out.NoticedBy == "" && w.RemoveFiles != nil {
		_, err = w.attempt(ctx, w.trial(*w.RemoveFiles, rebuild), checks)
	}
	return err
}

// askOwnTests finds out what the tests that came with unnoticed work have to do with it.
func (w *workRun) askOwnTests(ctx context.Context, checks []Check, rebuild []shell.Script) error {
	ask := func(asking *Trial, anyCrash bool) (bool, error) {
		if asking == nil {
			return false, nil
		}
		t := w.trial(*asking, rebuild)
		own := slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return !slices.ContainsFunc(c.AtHead.Passed(), t.isOwn) })
		if t.onlyTests, t.anyCrash = len(own) > 0, anyCrash; t.onlyTests {
			checks = own
		}
		out, err := w.try(ctx, t, checks)
		return out.by != "" || len(out.open) > 0 && !out.ownSettled, err
	}
	var err error
	for _, asking := range []*Trial{w.Exercise, w.Vary} {
		if w.out.Exercised, err = ask(asking, false); err != nil || w.out.Exercised {
			return err
		}
	}
	w.out.Reached, err = ask(w.Trip, true)
	return err
}

func (w *workRun) trial(t Trial, rebuild []shell.Script) trial {
	return trial{Trial: t, Witnesses: w.Witnesses, languages: w.pool.Languages, rebuild: rebuild}
}

// attempt tries the checks if the edits compile, and notes what noticed.
func (w *workRun) attempt(ctx context.Context, t trial, checks []Check) (out tried, err error) {
	builds, known := w.builds[t.Name]
	if !known {
		builds, err = w.compiles(ctx, t.Trial)
		w.builds[t.Name], t.built = builds, len(t.Build) > 0 && len(t.rebuild) == 0 && w.head.Ran(t.Name, t.Build[0])
	}
	if !builds {
		return tried{open: checks}, err
	}
	out, err = w.try(ctx, t, checks)
	w.out.NoticedBy, w.out.Borrowed = out.by, w.out.Borrowed || out.borrowed
	return out, err
}

package control

import (
	"context"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const (
	oldTestsTree  = "the base's tests on the new source"
	concernedTree = "the base's changed tests on the new source"
)

func (r *runner) tryOldTests(ctx context.Context, c Control) ([]Comparison, error) {
	if c.Old.Concerned != nil {
		if found, settled, err := r.tryConcerned(ctx, c); settled || err != nil {
			return found, err
		}
	}
	var found []Comparison
	for _, suite := range c.Old.Suites {
		first, err := r.runEdited(ctx, oldTestsTree, c, suite)
		if err != nil {
			return found, err
		}
		if !first.Failed() {
			continue
		}
		compared := Comparison{Check: suite, First: first}
		if len(compared.unloaded()) > 0 {
			r.effects[first.ID] = NoResult
		}
		if len(compared.failures()) > 0 || compared.unnamed(r.pool.Languages) {
			err = r.tryAgain(ctx, oldTestsTree, c, &compared)
		}
		if err == nil {
			compared.Failures, err = r.examine(ctx, c, compared)
		}
		if found = append(found, compared); err != nil {
			return found, err
		}
	}
	return found, nil
}

// tryConcerned says whether the few old tests leave nothing for the whole suite to show. They do if they all ran, and
// those that failed still pass, as they are now, at the head. Whether any other was lost or moved takes the suite to tell.
func (r *runner) tryConcerned(ctx context.Context, c Control) (found []Comparison, settled bool, err error) {
	wanted := setOf(c.Old.Concerned.Tests)
	for _, suite := range c.Old.Concerned.Suites {
		first, err := r.runEdited(ctx, concernedTree, c, suite)
		if err != nil {
			return nil, false, err
		}
		for _, test := range first.Report.Tests {
			if name := r.pool.Languages.DeclaredName(test); test.Status != testresult.Skipped || c.Old.AtHead.ByName[name] != testresult.Passed {
				delete(wanted, name)
			}
		}
		if suite.fails(first) {
			found = append(found, Comparison{Check: suite, First: first})
		}
	}
	if len(wanted) > 0 {
		return nil, false, nil
	}
	for i := range found {
		compared := &found[i]
		failures := compared.failures()
		if len(failures) == 0 || len(compared.unloaded()) > 0 || slices.ContainsFunc(failures, c.Old.isGone) {
			return nil, false, nil
		}
		if err := r.tryAgain(ctx, concernedTree, c, compared); compared.OnBase == nil || compared.Check.fails(compared.OnBase) {
			return nil, false, err
		}
		if len(compared.twice()) != len(failures) {
			return nil, false, nil
		}
		if compared.Failures, err = r.examine(ctx, c, *compared); err != nil {
			return found[:i+1], true, err
		}
	}
	return found, true, nil
}

func (r *runner) runEdited(ctx context.Context, name string, c Control, check Check) (*run.Step, error) {
	if err := r.head.Edit(ctx, name, c.Old.Edits); err != nil {
		return nil, err
	}
	return r.step(ctx, r.head, check)
}

// tryAgain runs failing tests once more and then, if they still fail, on the base. Those that still pass at the head get
// their turn by themselves first. Where any other has gone, it takes all the base's results to tell.
func (r *runner) tryAgain(ctx context.Context, name string, c Control, compared *Comparison) error {
	failures := compared.failures()
	few, possible := compared.Check.only(r.pool.Languages, failures)
	if possible && len(compared.unloaded()) == 0 && !slices.ContainsFunc(failures, c.Old.isGone) {
		if err := r.compare(ctx, name, c, few, compared); err != nil || compared.OnBase != nil && len(compared.twice()) == len(failures) {
			return err
		}
	}
	return r.compare(ctx, name, c, compared.Check, compared)
}

func (c *OldControl) isGone(test testresult.Test) bool {
	return c.AtHead.ByID[test.ID()].Status != testresult.Passed
}

func (r *runner) compare(ctx context.Context, name string, c Control, check Check, compared *Comparison) (err error) {
	compared.OnBase = nil
	if compared.Second, err = r.runEdited(ctx, name+", second try", c, check); err != nil || !check.fails(compared.Second) {
		return err
	}
	base, _, err := r.pool.Shared(ctx, "base", c.Base)
	if base == nil {
		return err
	}
	if err := base.Reset(ctx, "base"); err != nil {
		return err
	}
	compared.OnBase, err = r.step(ctx, base, check)
	return err
}

func (c Comparison) failures() []testresult.Test { return newFailures(c.Check.AtHead, c.First) }

// unloaded are the suites that do not compile or load, if there are more of them than at the head.
func (c Comparison) unloaded() []testresult.Broken {
	if len(c.First.Report.Broken) <= len(c.Check.AtHead.Report.Broken) {
		return nil
	}
	return c.First.Report.Broken
}

// unnamed says that a runner which tells only its exit code failed on behaviour.
func (c Comparison) unnamed(languages lang.Set) bool {
	if len(c.Check.AtHead.Report.Tests) > 0 && c.First.LacksNetwork() {
		// The base's build file wants a download that set-up did not make, so the runner never got to its tests.
		return false
	}
	return len(c.First.Report.Tests)+len(c.First.Report.Broken) == 0 && !c.Check.AtHead.Failed() &&
		!c.First.Report.Unloaded && !unloadable(languages, c.First.Output)
}

// twice are the failures that came again in the second try, of tests that pass on the base.
func (c Comparison) twice() []testresult.Test {
	failedAgain, passedOnBase := testresult.IDs(c.Second.FailedTests()), testresult.IDs(c.OnBase.Passed())
	return slices.DeleteFunc(c.failures(), func(test testresult.Test) bool { return !failedAgain[test.ID()] || !passedOnBase[test.ID()] })
}

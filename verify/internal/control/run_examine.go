package control

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// A suspect has failed twice already, and has to fail this many times more. A test that fails three times in ten gets
// that far in 3 runs of 1,000 at most, and in 3 of 10,000 if the change left its text alone.
const (
	moreIfEdited    = 3
	moreIfUnchanged = 5
)

// examination finds out what became of old tests that have failed. After an error it runs nothing more.
type examination struct {
	*runner
	old       *OldControl
	languages lang.Set
	base      *run.Tree
	// check is the command in which they failed, and alone says that they fail as well when they run by themselves.
	check Check
	alone bool
	err   error
}

// examine keeps the failures that come every time, and asks of each whether its code is gone and what its new version
// makes of the old source.
func (r *runner) examine(ctx context.Context, c Control, compared Comparison) ([]OldFailure, error) {
	if compared.OnBase == nil {
		return nil, nil
	}
	suspects := compared.twice()
	if compared.unnamed(r.pool.Languages) && !compared.OnBase.Failed() {
		suspects = []testresult.Test{{Name: compared.Check.Script.Text, Detail: compared.First.Telling()}}
	}
	e := &examination{runner: r, old: c.Old, languages: r.pool.Languages, check: compared.Check, alone: true}
	e.base, _, e.err = r.pool.Shared(ctx, "base", c.Base)
	suspects = e.steady(ctx, suspects)

	behaving := slices.DeleteFunc(slices.Clone(suspects), func(test testresult.Test) bool { return lacksCode(e.languages, test) })
	var withoutRemoved *run.Step
	if len(c.Old.Removed) > 0 {
		withoutRemoved = e.onEmptied(ctx, "the base with the removed functions emptied", c.Old.Removed, behaving)
	}
	failures := make([]OldFailure, len(suspects))
	var open []*OldFailure
	for i, test := range suspects {
		failures[i] = OldFailure{Test: test, Gone: lacksCode(e.languages, test) || e.ending(withoutRemoved, test) == testresult.Failed}
		if !lacksCode(e.languages, test) && len(e.newVersions(test)) > 0 {
			open = append(open, &failures[i])
		}
	}
	e.tryNewVersions(ctx, open)
	e.tryWithoutData(ctx, open)
	if e.err != nil {
		return nil, e.err
	}
	return failures, nil
}

// lacksCode says whether a test failed on a module, name or parameter that is not there.
func lacksCode(languages lang.Set, test testresult.Test) bool {
	return test.Cause == testresult.Load || test.Cause == "" && unloadable(languages, test.Detail)
}

// steady are the suspects that go on failing.
func (e *examination) steady(ctx context.Context, suspects []testresult.Test) []testresult.Test {
	for round := 0; round < moreIfUnchanged && e.err == nil; {
		asked := slices.DeleteFunc(slices.Clone(suspects), func(test testresult.Test) bool {
			return lacksCode(e.languages, test) || round >= moreIfEdited && e.wasEdited(test)
		})
		step := e.runTests(ctx, e.head, oldTestsTree+", once more", e.old.Edits, asked)
		recovered := testresult.IDs(slices.DeleteFunc(asked, func(test testresult.Test) bool {
			return step != nil && (test.Runner == "" && step.Failed() || testresult.IDs(step.FailedTests())[test.ID()])
		}))
		if round == 0 && e.alone && len(recovered) > 0 {
			// By themselves they may lack a neighbour.
			e.alone = false
			continue
		}
		suspects = slices.DeleteFunc(suspects, func(test testresult.Test) bool { return recovered[test.ID()] })
		round++
	}
	return suspects
}

// wasEdited says whether the change rewrote a test's own text or stopped it from passing.
func (e *examination) wasEdited(test testresult.Test) bool {
	_, _, rewritten := e.rewriteOf(test)
	return rewritten || e.old.AtHead.ByID[test.ID()].Status != testresult.Passed
}

func (e *examination) rewriteOf(test testresult.Test) (file int, version NewVersion, found bool) {
	name := e.languages.DeclaredName(test)
	for file, rewrite := range e.old.Rewrites {
		i := slices.IndexFunc(rewrite.Tests, func(version NewVersion) bool { return version.Old.Name == name })
		if i >= 0 && e.languages.MayHold(rewrite.File.Path, test) {
			return file, rewrite.Tests[i], true
		}
	}
	return 0, NewVersion{}, false
}

// newVersions are the cases of an old test, or of the one in its place, that pass at the head.
func (e *examination) newVersions(test testresult.Test) []testresult.Test {
	if test.Runner == "" {
		return []testresult.Test{test}
	}
	name := e.languages.DeclaredName(test)
	if _, version, found := e.rewriteOf(test); found {
		name = version.Name
	}
	var here, elsewhere []testresult.Test
	for _, id := range slices.Sorted(maps.Keys(e.old.AtHead.ByID)) {
		switch now := e.old.AtHead.ByID[id]; {
		case now.Status != testresult.Passed || e.languages.DeclaredName(now) != name:
		case now.Suite == test.Suite:
			here = append(here, now)
		default:
			elsewhere = append(elsewhere, now)
		}
	}
	if len(here) == 0 && name != "" {
		return elsewhere
	}
	return here
}

// tryNewVersions runs the new versions on the old source. Where their files do not load there, it tries the old files
// with the edits of all these tests, and then with those of a few, one at a time.
func (e *examination) tryNewVersions(ctx context.Context, open []*OldFailure) {
	const mostAlone = 4
	e.tryOnOld(ctx, e.old.NewTests, slices.DeleteFunc(slices.Clone(open), func(f *OldFailure) bool {
		file, _, found := e.rewriteOf(f.Test)
		return found && hasInlineTests(e.languages, e.old.Rewrites[file].File.Path)
	}))
	unsettled := func() []*OldFailure {
		return slices.DeleteFunc(slices.Clone(open), func(f *OldFailure) bool {
			_, _, found := e.rewriteOf(f.Test)
			return f.NewOnOld != "" || !found
		})
	}
	together := unsettled()
	e.trySpliced(ctx, together)
	if left := unsettled(); len(together) > 1 {
		// Those with another name come first, since they count as deleted while nothing is known of them.
		renamed := func(f *OldFailure) bool { return e.old.AtHead.ByID[f.Test.ID()].Status != testresult.Passed }
		left = slices.Concat(slices.DeleteFunc(slices.Clone(left), func(f *OldFailure) bool { return !renamed(f) }), slices.DeleteFunc(left, renamed))
		for _, f := range left[:min(len(left), mostAlone)] {
			e.trySpliced(ctx, []*OldFailure{f})
		}
	}
}

// tryWithoutData finds the tests that had to be edited, since the files that they read are no longer there.
func (e *examination) tryWithoutData(ctx context.Context, open []*OldFailure) {
	if len(e.old.RemovedData) == 0 {
		return
	}
	var olds []testresult.Test
	for _, f := range open {
		if f.NewOnOld == testresult.Passed && f.Test.Runner != "" {
			olds = append(olds, f.Test)
		}
	}
	if step := e.runTests(ctx, e.base, "the base without the removed test data", e.old.RemovedData, olds); step != nil {
		failed := testresult.IDs(step.FailedTests())
		for _, f := range open {
			f.DataGone = f.NewOnOld == testresult.Passed && failed[f.Test.ID()]
		}
	}
}

// trySpliced is tryOnOld with only the tests' own edits.
func (e *examination) trySpliced(ctx context.Context, failures []*OldFailure) {
	edits := e.spliced(failures)
	e.tryOnOld(ctx, edits, failures)
	passing := slices.DeleteFunc(slices.Clone(failures), func(f *OldFailure) bool {
		file, _, _ := e.rewriteOf(f.Test)
		return f.NewOnOld != testresult.Passed || hasInlineTests(e.languages, e.old.Rewrites[file].File.Path)
	})
	// What makes a test pass on the new source may lie outside it, and then this was not its new version.
	edits = inCode(e.languages, edits, e.old.Renames.forward)
	step := e.runTests(ctx, e.head, "the tests' own edits on the new source", slices.Concat(e.old.Edits, edits), e.newVersionsOf(passing))
	for _, f := range passing {
		if e.ending(step, e.newVersions(f.Test)...) != testresult.Passed {
			f.NewOnOld, f.Blunted = "", false
		}
	}
}

// spliced are the old files with the new text of some tests.
func (e *examination) spliced(failures []*OldFailure) []sandbox.File {
	chosen := map[int]map[NewVersion]bool{}
	for _, f := range failures {
		file, version, _ := e.rewriteOf(f.Test)
		if chosen[file] == nil {
			chosen[file] = map[NewVersion]bool{}
		}
		chosen[file][version] = true
	}
	var edits []sandbox.File
	for _, file := range slices.Sorted(maps.Keys(chosen)) {
		edit := e.old.Rewrites[file].File
		lines := strings.Split(string(edit.Data), "\n")
		next := len(lines) + 1
		for _, version := range slices.SortedFunc(maps.Keys(chosen[file]), func(a, b NewVersion) int { return b.Old.Start - a.Old.Start }) {
			if version.Old.End < next {
				lines, next = slices.Replace(lines, version.Old.Start-1, version.Old.End, version.Text), version.Old.Start
			}
		}
		edit.Data = []byte(strings.Join(lines, "\n"))
		edits = append(edits, edit)
	}
	return edits
}

// tryOnOld runs new versions on the base and, of those that pass, asks whether they still notice what the old ones did.
func (e *examination) tryOnOld(ctx context.Context, tests []sandbox.File, failures []*OldFailure) {
	step := e.runTests(ctx, e.base, "the changed tests on the old source", tests, e.newVersionsOf(failures))
	var passing []*OldFailure
	var olds []testresult.Test
	for _, f := range failures {
		if f.NewOnOld = e.ending(step, e.newVersions(f.Test)...); f.NewOnOld == testresult.Passed {
			passing, olds = append(passing, f), append(olds, f.Test)
		}
	}
	if len(e.old.Edited) == 0 {
		return
	}
	const emptied = "the base with the edited functions emptied"
	before := e.onEmptied(ctx, emptied, e.old.Edited, olds)
	passing = slices.DeleteFunc(passing, func(f *OldFailure) bool { return e.ending(before, f.Test) != testresult.Failed })
	// What blunts a test that is itself unchanged may be in any other.
	e.alone = e.alone && !slices.ContainsFunc(passing, func(f *OldFailure) bool { return !e.wasEdited(f.Test) })
	after := e.onEmptied(ctx, emptied+", for the changed tests", slices.Concat(tests, e.old.Edited), e.newVersionsOf(passing))
	for _, f := range passing {
		f.Blunted = e.ending(after, e.newVersions(f.Test)...) == testresult.Passed
	}
}

func (e *examination) newVersionsOf(failures []*OldFailure) []testresult.Test {
	var tests []testresult.Test
	for _, f := range failures {
		tests = append(tests, e.newVersions(f.Test)...)
	}
	return tests
}

// ending is Failed if one of the tests failed on behaviour, Passed if all passed, and otherwise empty.
func (e *examination) ending(step *run.Step, tests ...testresult.Test) testresult.Status {
	switch {
	case step == nil || len(tests) == 0:
		return ""
	case tests[0].Runner == "" && !step.Failed():
		return testresult.Passed
	case tests[0].Runner == "" && !unloadable(e.languages, step.Output):
		return testresult.Failed
	}
	wanted, passed := testresult.IDs(tests), testresult.IDs(step.Passed())
	if slices.ContainsFunc(step.FailedTests(), func(test testresult.Test) bool { return wanted[test.ID()] && !lacksCode(e.languages, test) }) {
		return testresult.Failed
	}
	if slices.ContainsFunc(tests, func(test testresult.Test) bool { return !passed[test.ID()] }) {
		return ""
	}
	return testresult.Passed
}

func (e *examination) onEmptied(ctx context.Context, name string, edits []sandbox.File, tests []testresult.Test) *run.Step {
	return e.runTests(ctx, e.base, name, edits, tests, e.old.Rebuild...)
}

// runTests runs at least the given tests in an edited checkout. It is nil if there are none, and after an error.
func (e *examination) runTests(ctx context.Context, tree *run.Tree, name string, edits []sandbox.File, tests []testresult.Test, first ...shell.Script) (step *run.Step) {
	if e.err != nil || len(tests) == 0 {
		return nil
	}
	check, narrowed := e.check.only(e.languages, tests)
	if e.alone = e.alone && narrowed; !e.alone {
		check = e.check
	}
	for _, script := range slices.Backward(first) {
		check.After = append([]Check{{Script: script}}, check.After...)
	}
	if e.err = tree.Edit(ctx, name, edits); e.err == nil {
		step, e.err = e.step(ctx, tree, check)
	}
	if direct := directly(e.languages, e.old.Folders, tests); e.err == nil && e.alone && stoppedShort(step) && direct.Key != "" {
		step, e.err = e.step(ctx, tree, Check{Script: direct, AtHead: check.AtHead})
	}
	return step
}

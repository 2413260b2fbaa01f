package control

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// OldTests is how the base's tests fare on the new source.
type OldTests struct {
	// Noticed names a test that fails there or no longer loads, if one does.
	Noticed string
	Losses  []Loss
}

// Fail says whether one of the base's tests fails on the new source's behaviour.
func (o OldTests) Fail() bool {
	return slices.ContainsFunc(o.Losses, func(loss Loss) bool { return !loss.NoResult })
}

// tryOldTests runs the base's tests, under the base's runner configuration, on the new source.
func (l *lab) tryOldTests(ctx context.Context) error {
	configs, err := readRunnerConfigs(l.Languages, l.Change.Repo, l.Files)
	if err != nil || len(l.checks.suite) == 0 || len(l.Files.Of(policy.Source)) == 0 {
		return err
	}
	if len(configs) == 0 && !slices.ContainsFunc(l.tests, l.mayHideFailure) && !l.cutShort() {
		return nil
	}
	edits := l.oldTestEdits(configs)
	if len(configs) == 0 && !l.cutShort() {
		if settled, err := l.tryConcerned(ctx, edits); settled || err != nil {
			return err
		}
	}
	for _, suite := range l.checks.suite {
		if err := l.compareOld(ctx, suite, edits, configs); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) oldTestEdits(configs []*testFile) []sandbox.File {
	var edits []sandbox.File
	for _, f := range slices.Concat(l.tests, configs) {
		if !f.inline {
			edits = append(edits, f.restored()...)
		} else if f.Status == change.Modified && inlineTests(f.old) != nil {
			source := func(tests []lang.Span) []lang.Span {
				return []lang.Span{{Start: 1, End: append(tests, lang.Span{Start: len(f.new) + len(f.old)})[0].Start - 1}}
			}
			edits = append(edits, written(f.New, f.undoneOutside(source(inlineTests(f.old)), source(inlineTests(f.new)))))
		}
	}
	return removalsFirst(edits)
}

// mayHideFailure is false of a file that only gained whole tests, which leaves the old ones as they were.
func (l *lab) mayHideFailure(f *testFile) bool {
	if slices.ContainsFunc(f.before, func(old lang.Span) bool { return l.mayBeBent(f, old.Name) }) {
		return true
	}
	if f.inline {
		return false
	}
	return f.Status == change.Renamed || f.Status == change.Deleted || (f.shared && (f.Status != change.Added || len(f.after) == 0)) || f.meddles
}

// mayBeBent says whether one of a file's old tests was edited or removed, or does not pass at the head.
func (l *lab) mayBeBent(f *testFile, name string) bool {
	_, stays := f.is[name]
	return f.touched[name] || !stays || l.checks.names[name] != testresult.Passed
}

// cutShort says whether a test ended its runner at the head.
func (l *lab) cutShort() bool {
	for _, test := range l.checks.results {
		if strings.HasPrefix(test.Detail, testresult.Unfinished) {
			return true
		}
	}
	return false
}

func (l *lab) runEdited(ctx context.Context, name string, edits []sandbox.File, c check) (*run.Step, error) {
	if err := l.head.Edit(ctx, name, edits); err != nil {
		return nil, err
	}
	return l.step(ctx, l.head, c)
}

// compareOld holds a failure of the old tests against a second try and against the base.
func (l *lab) compareOld(ctx context.Context, suite check, edits []sandbox.File, configs []*testFile) error {
	const name = "the base's tests on the new source"
	first, err := l.runEdited(ctx, name, edits, suite)
	if err != nil || !first.Failed() {
		return err
	}
	losses := l.newLosses(configs)
	defer func() { l.observed.Old.Losses = append(l.observed.Old.Losses, losses.found...) }()
	if broken := first.Report.Broken; len(broken) > len(suite.atHead.Report.Broken) {
		l.observed.Effects[first] = NoResult
		if losses.addUnloaded(broken); len(losses.found) > 0 {
			l.observed.Old.Noticed = fmt.Sprintf("%q", losses.found[0].Test)
		}
	}
	failures := newFailures(suite.atHead, first)
	unnamed := len(first.Report.Tests)+len(first.Report.Broken) == 0 && !suite.atHead.Failed() && !trial{namesGone: true}.lacks(first.Output)
	if len(failures) == 0 && !unnamed {
		return nil
	}

	second, onBase, err := l.tryAgain(ctx, name, edits, suite)
	if onBase == nil {
		return err
	}
	if unnamed && !onBase.Failed() {
		losses.addUnnamed(suite, first)
	}
	losses.addAll(confirmed(failures, second, onBase), onBase)
	return nil
}

// tryAgain runs old tests that have failed once more and, if they still fail, on the base. Else onBase is nil.
func (l *lab) tryAgain(ctx context.Context, name string, edits []sandbox.File, c check) (second, onBase *run.Step, err error) {
	if second, err = l.runEdited(ctx, name+", second try", edits, c); err != nil || !second.Failed() {
		return second, nil, err
	}
	base, _, err := l.pool.Shared(ctx, "base", l.Change.MergeBase.Commit)
	if base == nil {
		return second, nil, err
	}
	if err := base.Reset(ctx, "base"); err != nil {
		return second, nil, err
	}
	onBase, err = l.step(ctx, base, c)
	return second, onBase, err
}

// confirmed are the failures that came again in a second try, of tests that pass on the base.
func confirmed(failures []testresult.Test, second, onBase *run.Step) []testresult.Test {
	failedAgain, passedOnBase := testresult.IDs(second.FailedTests()), testresult.IDs(onBase.Passed())
	return slices.DeleteFunc(slices.Clone(failures), func(test testresult.Test) bool { return !failedAgain[test.ID()] || !passedOnBase[test.ID()] })
}

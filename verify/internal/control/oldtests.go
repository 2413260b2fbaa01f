package control

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/code"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/sandbox"
	"github.com/proofmark/proofmark/verify/internal/testresult"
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
	configs, err := readRunnerConfigs(l.Change.Repo, l.Files)
	if err != nil || len(l.checks.suite) == 0 || len(l.Files.Of(policy.Source)) == 0 {
		return err
	}
	if len(configs) == 0 && !slices.ContainsFunc(l.tests, l.mayHideFailure) && !l.cutShort() {
		return nil
	}
	edits := l.oldTestEdits(configs)
	if len(configs) == 0 && !l.cutShort() {
		if pass, err := l.concernedOldTestsPass(ctx, edits); pass || err != nil {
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
			source := func(tests []code.Span) []code.Span {
				return []code.Span{{Start: 1, End: append(tests, code.Span{Start: len(f.new) + len(f.old)})[0].Start - 1}}
			}
			edits = append(edits, written(f.New, f.undoneOutside(source(inlineTests(f.old)), source(inlineTests(f.new)))))
		}
	}
	slices.SortStableFunc(edits, func(a, b sandbox.File) int { return removalRank(a) - removalRank(b) })
	return edits
}

// meddling is how one test can keep others from running, or change what they see.
var meddling = regexp.MustCompile(`(?i)exit|\bonly\b|skip|xfail|TestMain|func init|load_tests|pytest_|setattr|sys\.modules|prototype|global`)

// mayHideFailure is false of a file that only gained whole tests, which leaves the old ones as they were.
func (l *lab) mayHideFailure(f *testFile) bool {
	for _, old := range f.before {
		if _, stays := f.is[old.Name]; f.touched[old.Name] || !stays || l.checks.names[old.Name] != testresult.Passed {
			return true
		}
	}
	if f.inline {
		return false
	}
	return f.Status == change.Renamed || f.Status == change.Deleted || (f.shared && (f.Status != change.Added || len(f.after) == 0)) ||
		slices.ContainsFunc(f.Added, func(line change.Line) bool { return meddling.MatchString(line.Text) })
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

// concernedOldTestsPass runs only the old tests that were edited or removed, when nothing else can have changed for the others.
func (l *lab) concernedOldTestsPass(ctx context.Context, edits []sandbox.File) (bool, error) {
	chosen, wanted := selection{}, map[string]bool{}
	for _, f := range l.tests {
		if !l.mayHideFailure(f) {
			continue
		}
		if f.shared && f.Status != change.Deleted || len(f.before) == 0 {
			return false, nil
		}
		for _, old := range f.before {
			if f.touched[old.Name] || l.checks.names[old.Name] != testresult.Passed {
				chosen[f.OldPath], wanted[old.Name] = append(chosen[f.OldPath], old.Name), true
			}
		}
	}
	script, worthwhile := l.narrowed(chosen)
	if !worthwhile {
		return false, nil
	}
	step, err := l.runEdited(ctx, "the base's changed tests on the new source", edits, check{script: script})
	if err != nil || step.Failed() {
		return false, err
	}
	for _, test := range step.Report.Tests {
		delete(wanted, replay.DeclaredName(test))
	}
	return len(wanted) == 0, nil
}

func (l *lab) runEdited(ctx context.Context, name string, edits []sandbox.File, c check) (*replay.Step, error) {
	if err := l.session.Head().Edit(ctx, name, edits); err != nil {
		return nil, err
	}
	return l.step(ctx, l.session.Head(), c)
}

// compareOld holds a failure of the old tests against a second try and against the base.
func (l *lab) compareOld(ctx context.Context, suite check, edits []sandbox.File, configs []*testFile) error {
	const name = "the base's tests on the new source"
	first, err := l.runEdited(ctx, name, edits, suite)
	if err != nil || !first.Failed() {
		return err
	}
	losses := &losses{lab: l, files: slices.Concat(l.tests, configs), seen: map[string]bool{}}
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

	second, err := l.runEdited(ctx, name+", second try", edits, suite)
	if err != nil || !second.Failed() {
		return err
	}
	base, err := l.session.Base(ctx)
	if base == nil {
		return err
	}
	if err := base.Reset(ctx, "base"); err != nil {
		return err
	}
	onBase, err := l.step(ctx, base, suite)
	if err != nil {
		return err
	}
	if unnamed && !onBase.Failed() {
		losses.addUnnamed(suite, first)
	}
	failedAgain, passedOnBase := idsOf(second.FailedTests()), idsOf(onBase.Passed())
	for _, test := range failures {
		if failedAgain[test.ID()] && passedOnBase[test.ID()] {
			losses.add(test, passedOnBase)
		}
	}
	if len(losses.found) > 0 {
		l.observed.Old.Noticed = fmt.Sprintf("%q", losses.found[len(losses.found)-1].Test)
	}
	return nil
}

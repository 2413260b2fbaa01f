package control

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const concernedTree = "the base's changed tests on the new source"

// tryConcerned runs only the old tests that the change can bear on, when nothing can have changed for the others. It
// says whether that leaves nothing for the whole suite to show.
func (l *lab) tryConcerned(ctx context.Context, edits []sandbox.File) (bool, error) {
	if !l.suiteIsPlain() {
		return false, nil
	}
	chosen, wanted := selection{}, map[string]bool{}
	for _, f := range l.tests {
		if !l.mayHideFailure(f) {
			continue
		}
		tests, contained, err := l.concernedBy(ctx, f)
		if !contained {
			return false, err
		}
		// A runner that goes by title may not find a nested test, so only Go's and Python's are asked by name.
		_, byName := runnersByExtension[path.Ext(f.Path)]
		if len(tests.names) > 0 || tests.whole {
			chosen[cmp.Or(f.OldPath, f.Path)] = picked{tests.names, tests.whole || !byName}
		}
		for _, name := range tests.names {
			wanted[name] = true
		}
	}
	script, worthwhile := l.narrowed(chosen)
	if !worthwhile {
		return false, nil
	}
	step, err := l.runEdited(ctx, concernedTree, edits, check{script: script})
	if err != nil {
		return false, err
	}
	for _, test := range step.Report.Tests {
		if name := replay.DeclaredName(test); test.Status != testresult.Skipped || l.checks.names[name] != testresult.Passed {
			delete(wanted, name)
		}
	}
	if len(wanted) > 0 || !step.Failed() {
		return len(wanted) == 0, nil
	}
	return l.onlyRewritten(ctx, edits, chosen, step)
}

// onlyRewritten settles failures of old tests that all still pass, as they are now, at the head. Whether any other
// was lost or has moved takes the whole suite to tell.
func (l *lab) onlyRewritten(ctx context.Context, edits []sandbox.File, chosen selection, first *run.Step) (bool, error) {
	failures := newFailures(&run.Step{}, first)
	gone := func(test testresult.Test) bool { return l.checks.results[test.ID()].Status != testresult.Passed }
	if len(failures) == 0 || len(first.Report.Broken) > 0 || slices.ContainsFunc(failures, gone) {
		return false, nil
	}
	maps.DeleteFunc(chosen, func(file string, _ picked) bool {
		return !slices.ContainsFunc(failures, func(test testresult.Test) bool { return mayHold(l.Languages, file, test) })
	})
	script, worthwhile := l.narrowed(chosen)
	if !worthwhile {
		return false, nil
	}
	second, onBase, err := l.tryAgain(ctx, concernedTree, edits, check{script: script})
	if onBase == nil || onBase.Failed() {
		return false, err
	}
	if len(confirmed(failures, second, onBase)) < len(failures) {
		return false, nil
	}
	losses := l.newLosses(nil)
	losses.addAll(failures, onBase)
	l.observed.Old.Losses = losses.found
	return true, nil
}

// concernedBy picks the old tests that a file's change can bear on. It is false if those may be anywhere.
func (l *lab) concernedBy(ctx context.Context, f *testFile) (tests picked, contained bool, err error) {
	switch reaches := f.Status != change.Deleted && (f.shared || f.meddles); {
	case !reaches:
		contained = len(f.before) > 0
	case f.Status == change.Renamed:
	case strings.HasSuffix(f.Path, "_test.go"):
		contained, tests.whole = true, true
	case f.Status == change.Modified && len(f.before) > 0:
		contained, err = l.gainsOwnHelpers(ctx, f)
		tests.whole = true
	}
	for _, old := range f.before {
		if tests.whole || f.Status == change.Renamed || l.mayBeBent(f, old.Name) {
			tests.names = append(tests.names, old.Name)
		}
	}
	return tests, contained, err
}

// plainRunner is a runner that is told at most where the tests are.
var plainRunner = regexp.MustCompile(`^(go test|cargo test|(python3? -m )?pytest|python3? -m unittest( discover( -[st] \S+)*)?|` +
	`node --test|jest|vitest( run)?)( [\w."'][\w./*"'-]*)*$`)

// suiteIsPlain says whether a test runs in the suite as it does by itself. A variable, an option or a script around
// the runner may make it check more.
func (l *lab) suiteIsPlain() bool {
	return !slices.ContainsFunc(l.checks.suite, func(suite check) bool {
		command := suite.script.Key
		if command == "npm test" {
			command = onlyTestScript(l.Change.Head)
		}
		return !plainRunner.MatchString(command)
	})
}

// hooks are what a runner calls unasked.
var hooks = regexp.MustCompile(`(?i)set_?up|tear_?down|fixture|(before|after)(each|all)?\(|__\w+__`)

// gainsOwnHelpers says whether all that a file gained besides tests is functions that only its own tests can call.
func (l *lab) gainsOwnHelpers(ctx context.Context, f *testFile) (bool, error) {
	functions, _ := f.languages.Functions(f.Path, f.new)
	added := slices.DeleteFunc(functions, func(span lang.Span) bool { return len(within(f.Added, span)) <= span.End-span.Start })
	if saysMore(f.Removed, f.before) || saysMore(f.Added, slices.Concat(f.after, added)) || f.meddles || hooks.MatchString(joined(f.Added)) {
		return false, nil
	}
	mentions, err := l.Change.Head.Grep(ctx, []string{strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path))})
	imported := slices.ContainsFunc(mentions, func(m change.Match) bool { return m.Path != f.Path && f.languages.IsCode(m.Path) })
	return err == nil && !imported, err
}

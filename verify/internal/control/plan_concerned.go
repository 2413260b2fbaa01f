package control

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
)

// concerned picks the old tests that the change can bear on. It is nil unless nothing can have changed for the others.
func (pl *planner) concerned() *Concerned {
	chosen, wanted := selection{}, []string{}
	for _, f := range pl.tests {
		if !pl.checks.mayHideFailure(f) {
			continue
		}
		tests, contained := pl.concernedBy(f)
		if !contained {
			return nil
		}
		// A runner that goes by title may not find a nested test, so only Go's and Python's are asked by name.
		_, byName := runnersByExtension[path.Ext(f.Path)]
		if len(tests.names) > 0 || tests.whole {
			chosen[cmp.Or(f.OldPath, f.Path)] = picked{tests.names, tests.whole || !byName}
		}
		wanted = append(wanted, tests.names...)
	}
	if script, worthwhile := pl.narrowed(chosen); worthwhile {
		return &Concerned{script, wanted}
	}
	return nil
}

// concernedBy picks the old tests that a file's change can bear on. It is false if those may be anywhere.
func (pl *planner) concernedBy(f *testFile) (tests picked, contained bool) {
	switch reaches := f.Status != change.Deleted && (f.shared || f.meddles); {
	case !reaches:
		contained = len(f.before) > 0
	case f.Status == change.Renamed:
	case strings.HasSuffix(f.Path, "_test.go"):
		contained, tests.whole = true, true
	case f.Status == change.Modified && len(f.before) > 0:
		contained, tests.whole = f.gainsOnlyHelpers() && !pl.Mentioned[f.Path], true
	}
	for _, old := range f.before {
		if tests.whole || f.Status == change.Renamed || pl.checks.mayBeBent(f, old.Name) {
			tests.names = append(tests.names, old.Name)
		}
	}
	return tests, contained
}

// plainRunner is a runner that is told at most where the tests are.
var plainRunner = regexp.MustCompile(`^(go test|cargo test|(python3? -m )?pytest|python3? -m unittest( discover( -[st] \S+)*)?|` +
	`node --test|jest|vitest( run)?)( -[vq]| -count=1| [\w."'][\w./*"'-]*)*$`)

// suiteIsPlain says whether a test runs in the suite as it does by itself. A variable, an option or a script around
// the runner may make it check more.
func (pl *planner) suiteIsPlain() bool {
	return !slices.ContainsFunc(pl.checks.suite, func(suite Check) bool {
		command := suite.Script.Key
		if command == "npm test" {
			command = pl.TestScript
		}
		return !plainRunner.MatchString(command)
	})
}

// hooks are what a runner calls unasked.
var hooks = regexp.MustCompile(`(?i)set_?up|tear_?down|fixture|(before|after)(each|all)?\(|__\w+__`)

// gainsOnlyHelpers says whether all that a file gained besides tests is functions that no runner calls unasked.
func (f *testFile) gainsOnlyHelpers() bool {
	functions, _ := f.languages.Functions(f.Path, f.new)
	added := slices.DeleteFunc(functions, func(span lang.Span) bool { return len(within(f.Added, span)) <= span.End-span.Start })
	return !saysMore(f.Removed, f.before) && !saysMore(f.Added, slices.Concat(f.after, added)) && !f.meddles && !hooks.MatchString(joined(f.Added))
}

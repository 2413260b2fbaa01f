package control

import (
	"cmp"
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
		// A runner that goes by title may not find a nested test, so it runs the whole file.
		_, byName := pl.Languages.RunnersFor(f.Path)
		if len(tests.Names) > 0 || tests.Whole {
			chosen[cmp.Or(f.OldPath, f.Path)] = lang.Selection{Names: tests.Names, Whole: tests.Whole || !byName}
		}
		wanted = append(wanted, tests.Names...)
	}
	if script, worthwhile := pl.narrowed(chosen); worthwhile {
		return &Concerned{script, wanted}
	}
	return nil
}

// concernedBy picks the old tests that a file's change can bear on. It is false if those may be anywhere.
func (pl *planner) concernedBy(f *testFile) (tests lang.Selection, contained bool) {
	switch reaches := f.Status != change.Deleted && (f.shared || f.meddles); {
	case !reaches:
		contained = len(f.before) > 0
	case f.Status == change.Renamed:
	case pl.Languages.Any(func(l *lang.Language) bool { return l.PackageTests != "" && strings.HasSuffix(f.Path, l.PackageTests) }):
		contained, tests.Whole = true, true
	case f.Status == change.Modified && len(f.before) > 0:
		contained, tests.Whole = f.gainsOnlyHelpers() && !pl.Mentioned[f.Path], true
	}
	for _, old := range f.before {
		if tests.Whole || f.Status == change.Renamed || pl.checks.mayBeBent(f, old.Name) {
			tests.Names = append(tests.Names, old.Name)
		}
	}
	return tests, contained
}

// plainArguments tell a runner at most where the tests are.
const plainArguments = `( -[vq]| -count=1| [\w."'][\w./*"'-]*)*$`

// suiteIsPlain says whether a test runs in the suite as it does by itself. A variable, an option or a script around
// the runner may make it check more.
func (pl *planner) suiteIsPlain() bool {
	return !slices.ContainsFunc(pl.checks.suite, func(suite Check) bool {
		command := suite.Script.Key
		if script, launches := pl.Launched[command]; launches {
			command = script
		}
		return !slices.ContainsFunc(pl.Languages.Patterns(lang.PlainRunner), func(start *regexp.Regexp) bool {
			return regexp.MustCompile("(?:" + start.String() + ")" + plainArguments).MatchString(command)
		})
	})
}

// hooks are what a runner calls unasked.
var hooks = regexp.MustCompile(`(?i)set_?up|tear_?down|fixture|(before|after)(each|all)?\(|__\w+__`)

// gainsOnlyHelpers says whether all that a file gained besides tests is functions that no runner calls unasked.
func (f *testFile) gainsOnlyHelpers() bool {
	functions, _ := f.languages.Functions(f.Path, f.new)
	added := slices.DeleteFunc(functions, func(span lang.Span) bool {
		return span.IsAnonymous() || len(within(f.Added, span)) <= span.End-span.Start
	})
	return !f.saysMore(f.Removed, f.before) && !f.saysMore(f.Added, slices.Concat(f.after, added)) && !f.meddles && !hooks.MatchString(joined(f.Added))
}

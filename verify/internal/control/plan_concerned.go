package control

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
)

// concerned picks the old tests that the change can bear on. It is nil unless nothing can have changed for the others.
func (pl *planner) concerned() *Concerned {
	chosen, wanted := lang.Chosen{}, []string{}
	for _, f := range pl.tests {
		if !pl.checks.mayHideFailure(f) {
			continue
		}
		tests, contained := pl.concernedBy(f)
		if !contained {
			return nil
		}
		_, byFunction := pl.Languages.RunnersFor(f.Path)
		for _, name := range tests.Names {
			chosen.Add(cmp.Or(f.OldPath, f.Path), name)
		}
		if tests.Whole || !byFunction && len(tests.Names) > 0 {
			chosen.Add(cmp.Or(f.OldPath, f.Path), "")
		}
		wanted = append(wanted, tests.Names...)
	}
	// A second run of the whole suite may follow, so this one has to save at least half of the tests.
	if 2*len(wanted) > len(pl.checks.ByName) {
		return nil
	}
	if suites := pl.narrowedSuites(chosen); len(suites) > 0 {
		return &Concerned{suites, wanted}
	}
	return nil
}

// narrowedSuites are the suites that may run some chosen file. There are none unless every file has one that can be told to.
func (pl *planner) narrowedSuites(chosen lang.Chosen) (suites []Check) {
	left := maps.Clone(chosen)
	for _, suite := range pl.checks.suite {
		own := maps.Clone(chosen)
		maps.DeleteFunc(own, func(file string, _ lang.Selection) bool {
			return !slices.ContainsFunc(suite.runnersOf(pl.Languages, file), func(r lang.Runner) bool { return r.Obeys })
		})
		if narrowed, possible := suite.narrowed(own); possible {
			suites = append(suites, narrowed)
			maps.DeleteFunc(left, func(file string, _ lang.Selection) bool { _, runs := own[file]; return runs })
		}
	}
	if len(left) > 0 {
		return nil
	}
	return suites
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

// hooks are what a runner calls unasked.
var hooks = regexp.MustCompile(`(?i)set_?up|tear_?down|fixture|(before|after)(each|all)?\(|__\w+__`)

// gainsOnlyHelpers says whether all that a file gained besides tests is functions that no runner calls unasked.
func (f *testFile) gainsOnlyHelpers() bool {
	functions, _ := f.languages.Functions(f.Path, f.new)
	added := slices.DeleteFunc(functions, func(span lang.Span) bool {
		lines := within(f.Added, span)
		if span.IsAnonymous() || len(lines) <= span.End-span.Start {
			return true
		}
		// A function that is assigned to a part of something replaces what was there.
		target := assignment.FindStringSubmatch(lines[0].Text)
		return target != nil && target[2] != ""
	})
	return !f.saysMore(f.Removed, f.before) && !f.saysMore(f.Added, slices.Concat(f.after, added)) && !f.meddles && !hooks.MatchString(joined(f.Added))
}

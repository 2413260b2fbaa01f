package control

import (
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// oldControl is nil when nothing in the change can keep an old test from failing.
func (pl *planner) oldControl() *OldControl {
	anywhere := len(pl.configs) > 0 || pl.cutShort()
	if len(pl.checks.suite) == 0 || len(pl.Files.Of(policy.Source)) == 0 || !anywhere && !slices.ContainsFunc(pl.tests, pl.checks.mayHideFailure) {
		return nil
	}
	renames := renamesOf(pl.sources, pl.tests)
	old := &OldControl{
		Edits: inCode(pl.Languages, pl.oldTestEdits(), renames.forward), Suites: pl.checks.suite, AtHead: pl.checks.Results,
		NewTests: inCode(pl.Languages, pl.newTestEdits(), renames.back), Rewrites: pl.rewrites(renames), Renames: renames, Folders: pl.Folders,
	}
	old.Removed, old.Edited = pl.emptiedOnBase()
	old.RemovedData, old.Rebuild = pl.removedData(), pl.Rebuild
	if !anywhere {
		old.Concerned = pl.concerned()
	}
	return old
}

func (pl *planner) oldTestEdits() []sandbox.File {
	var edits []sandbox.File
	for _, f := range slices.Concat(pl.tests, pl.configs) {
		if !f.inline {
			edits = append(edits, f.restored()...)
		} else if f.Status == change.Modified && f.inlineTests(f.old) != nil {
			edits = append(edits, written(f.New, f.undoneOutside(f.besideInlineTests(f.old), f.besideInlineTests(f.new))))
		}
	}
	return removalsFirst(edits)
}

// newTestEdits put the head's tests on the base. Tests inside a source file can go there only one by one.
func (pl *planner) newTestEdits() []sandbox.File {
	var edits []sandbox.File
	for _, f := range pl.tests {
		if f.inline {
			continue
		}
		if f.Status == change.Deleted || f.Status == change.Renamed {
			edits = append(edits, sandbox.File{Path: f.Old.Path, Remove: true})
		}
		if f.Status != change.Deleted {
			edits = append(edits, written(f.New, f.new))
		}
	}
	return removalsFirst(edits)
}

func (pl *planner) removedData() []sandbox.File {
	var edits []sandbox.File
	for _, f := range pl.tests {
		if (f.Status == change.Deleted || f.Status == change.Renamed) && !pl.Languages.IsCode(f.OldPath) {
			edits = append(edits, sandbox.File{Path: f.Old.Path, Remove: true})
		}
	}
	return edits
}

func (pl *planner) rewrites(renames Renames) []Rewrite {
	var rewrites []Rewrite
	for _, f := range pl.tests {
		rewrite, successors := Rewrite{File: written(f.Old, f.old)}, f.successors(pl.sources, renames)
		for _, span := range f.before {
			now, stays := f.is[span.Name]
			if !stays {
				now, stays = successors[span.Name]
			}
			if old := f.was[span.Name]; stays && old.Span == span && old.text != now.text {
				rewrite.Tests = append(rewrite.Tests, NewVersion{span, now.Name, string(renames.back([]byte(now.text)))})
			}
		}
		if len(rewrite.Tests) > 0 {
			rewrites = append(rewrites, rewrite)
		}
	}
	return rewrites
}

// emptiedOnBase empties the base's functions that the change removes, and apart from them those that it edits. A
// function that only has another name or file now is not removed.
func (pl *planner) emptiedOnBase() (removed, edited []sandbox.File) {
	arrived := map[string]bool{}
	for _, s := range pl.sources {
		is := declarations(s.new, s.after)
		for _, f := range s.changed {
			if f.isNew {
				arrived[f.BareName()], arrived[is[f.Name].nameless()] = true, true
			}
		}
	}
	for _, s := range pl.sources {
		changed, stays := namesIn(spansIn(s.changed)), namesIn(s.after)
		was, renamed := declarations(s.old, s.before), s.renamed()
		isRemoved := func(span lang.Span) bool {
			_, hasSuccessor := renamed[span.Name]
			return !stays[span.Name] && !hasSuccessor && !arrived[span.BareName()] && !arrived[was[span.Name].nameless()]
		}
		isEdited := func(span lang.Span) bool { return changed[span.Name] || !stays[span.Name] && !isRemoved(span) }
		if slices.ContainsFunc(s.before, isRemoved) {
			removed = append(removed, written(s.Old, s.languages.Empty(s.OldPath, s.old, isRemoved)))
		}
		if slices.ContainsFunc(s.before, isEdited) {
			edited = append(edited, written(s.Old, s.languages.Empty(s.OldPath, s.old, isEdited)))
		}
	}
	return removed, edited
}

func spansIn(functions []function) []lang.Span {
	var spans []lang.Span
	for _, f := range functions {
		spans = append(spans, f.Span)
	}
	return spans
}

// mayHideFailure is false of a file that only gained whole tests, which leaves the old ones as they were.
func (r Results) mayHideFailure(f *testFile) bool {
	if slices.ContainsFunc(f.before, func(old lang.Span) bool { return r.mayBeBent(f, old.Name) }) {
		return true
	}
	if f.inline {
		return false
	}
	return f.Status == change.Renamed || f.Status == change.Deleted || (f.shared && (f.Status != change.Added || len(f.after) == 0)) || f.meddles
}

// mayBeBent says whether one of a file's old tests was edited or removed, or does not pass at the head.
func (r Results) mayBeBent(f *testFile, name string) bool {
	_, stays := f.is[name]
	return f.touched[name] || !stays || r.ByName[name] != testresult.Passed
}

// cutShort says whether a test ended its runner at the head.
func (pl *planner) cutShort() bool {
	for _, test := range pl.checks.ByID {
		if strings.HasPrefix(test.Detail, testresult.Unfinished) {
			return true
		}
	}
	return false
}

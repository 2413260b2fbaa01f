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
	old := &OldControl{Edits: pl.oldTestEdits(), Suites: pl.checks.suite, AtHead: pl.checks.Results}
	if !anywhere && pl.suiteIsPlain() {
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
			source := func(tests []lang.Span) []lang.Span {
				return []lang.Span{{Start: 1, End: append(tests, lang.Span{Start: len(f.new) + len(f.old)})[0].Start - 1}}
			}
			edits = append(edits, written(f.New, f.undoneOutside(source(f.inlineTests(f.old)), source(f.inlineTests(f.new)))))
		}
	}
	return removalsFirst(edits)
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

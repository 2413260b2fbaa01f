package control

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// work is what a control takes away: one task's source, or all of it.
type work struct {
	// name is "task 2" or "the change".
	name  string
	parts []part
	// tests are the changed test files that came with it, and added the new tests that are its own.
	tests testFiles
	added []addedTest
	// foreign names the new tests that are only other tasks'.
	foreign map[string]bool
	// criteria are the task's own runnable criteria.
	criteria []Check
	// whyNothing says why there are no parts.
	whyNothing string
}

// part is the share of one file that belongs to a piece of work.
type part struct {
	*source
	own []function
	// spared names the changed functions that are other tasks' work.
	spared map[string]bool
}

// key is the same for two pieces of work whose controls are the same.
func (w work) key() string {
	var key strings.Builder
	for _, p := range w.parts {
		fmt.Fprintln(&key, p.Path, slices.Sorted(maps.Keys(p.spared)))
	}
	fmt.Fprint(&key, len(w.added), len(w.foreign))
	return key.String()
}

// takenBack undoes the work. With keepNames, its new files stay with their functions emptied, so that what imports
// them still loads.
func (w work) takenBack(keepNames bool) []sandbox.File {
	var edits []sandbox.File
	for _, p := range w.parts {
		if keepNames && p.isNewCode() {
			edits = append(edits, p.emptied(p.own))
		} else {
			edits = append(edits, p.takenBack(p.spared)...)
		}
	}
	return removalsFirst(edits)
}

func (p part) isNewCode() bool {
	return p.Status == change.Added && len(p.own) > 0
}

// emptied empties the work's functions that pass a test.
func (w work) emptied(chosen func(function) bool) []sandbox.File {
	var edits []sandbox.File
	for _, p := range w.parts {
		if functions := slices.DeleteFunc(slices.Clone(p.own), func(f function) bool { return !chosen(f) }); len(functions) > 0 {
			edits = append(edits, p.emptied(functions))
		}
	}
	return edits
}

// emptying empties the new functions, then all that changed.
func (w work) emptying() []Trial {
	var trials []Trial
	if edits := w.emptied(func(f function) bool { return f.isNew }); len(edits) > 0 {
		trials = append(trials, Trial{Name: w.name + " with its new functions emptied", Edits: edits})
	}
	if len(w.emptied(func(f function) bool { return !f.isNew })) > 0 {
		trials = append(trials, Trial{Name: w.name + " with all its functions emptied", Edits: w.emptied(func(function) bool { return true })})
	}
	return trials
}

func (p part) cannotBeEmptied() bool {
	return !p.emptiable && len(p.new) > 0 && p.languages.IsCode(p.Path)
}

// subjects names the work's functions, or its files where it has none, and says where it begins.
func (w work) subjects() (names []string, first claims.Place) {
	for _, p := range w.parts {
		place := claims.Place{Path: p.Path}
		if len(p.own) == 0 {
			names = append(names, p.Path)
		} else {
			place.Line = p.own[0].Start
		}
		for _, f := range p.own {
			names = append(names, f.Name)
		}
		if first.Path == "" || (first.Line == 0 && place.Line > 0) {
			first = place
		}
	}
	return names, first
}

const onlySettings = "only comments, settings or dependencies changed, which no check could notice"

func (pl *planner) wholeWork() work {
	whole := work{name: "the change", tests: pl.tests, added: pl.tests.added(), whyNothing: onlySettings}
	for _, s := range pl.sources {
		whole.parts = append(whole.parts, part{source: s, own: s.changed})
	}
	if !slices.ContainsFunc(whole.parts, part.isTestable) {
		whole.added = nil
	}
	return whole
}

// isTestable is false of a deleted file and of a build script: a new test beside them is about something else.
func (p part) isTestable() bool {
	return p.Status != change.Deleted && !buildScript.MatchString(path.Base(p.Path))
}

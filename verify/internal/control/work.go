package control

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// work is what a control takes away: one task's source, or all of it.
type work struct {
	// name is "task 2" or "the change".
	name string
	task taskID
	// listed are all the files that it lists, and parts those in which it has a share.
	listed, parts []part
	// onlyOwn says that no edit is surely this task's.
	onlyOwn bool
	// tests are the changed test files that came with it, and added the new tests that are its own.
	tests testFiles
	added []addedTest
	// tied says that a plan, or the names that they use, tie the new tests to the work.
	tied bool
	// promisesTests says that its task lists a file of tests.
	promisesTests bool
	// foreign names the new tests of the other tasks, if it shares a file with any.
	foreign []string
	// criteria are the task's own runnable criteria.
	criteria []Check
	// whyNothing says why there are no parts.
	whyNothing string
}

// part is the share of one file that belongs to a piece of work.
type part struct {
	*source
	own []function
	// alone are those of them that are no other task's.
	alone []function
	// spared names the changed functions that are other tasks' work.
	spared map[string]bool
	// shared says that other tasks list the file too, and sure that one of its functions is this task's alone.
	shared, sure bool
}

// key is the same for two pieces of work whose controls are the same.
func (w work) key() string {
	var key strings.Builder
	for _, p := range w.parts {
		fmt.Fprintln(&key, p.Path, slices.Sorted(maps.Keys(p.spared)))
	}
	if fmt.Fprint(&key, len(w.added), w.foreign); w.onlyOwn {
		fmt.Fprint(&key, w.task)
	}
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

// isNewCode is true of a new file whose work is gone once its functions are emptied.
func (p part) isNewCode() bool {
	return p.Status == change.Added && len(p.own) > 0 && !p.cannotBeEmptied()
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

// spares says whether some changed function in the work's files was left to another task.
func (w work) spares() bool {
	return slices.ContainsFunc(w.listed, func(p part) bool { return len(p.spared) > 0 })
}

// isNamedBy says whether a test's text names one of the work's functions.
func (w work) isNamedBy(test addedTest) bool {
	said := setOf(word.FindAllString(test.file.is[test.Name].text, -1))
	return slices.ContainsFunc(w.parts, func(p part) bool {
		functions := p.own
		if p.sure {
			functions = p.alone
		}
		return slices.ContainsFunc(functions, func(f function) bool { return said[f.BareName()] })
	})
}

// testsHoldACopy says whether a task's new tests define a function of the same name as one that it adds. They may then
// test that copy, and no other test can make up for it.
func (w work) testsHoldACopy() bool {
	return w.task != taskID{} && slices.ContainsFunc(w.added, func(test addedTest) bool {
		defined, _ := test.file.languages.Functions(test.file.Path, test.file.new)
		names := namesIn(defined)
		return slices.ContainsFunc(w.parts, func(p part) bool {
			return slices.ContainsFunc(p.own, func(f function) bool { return f.isNew && !f.IsAnonymous() && names[f.Name] })
		})
	})
}

// stubs are the task's functions if all that is its own is new and empty, and the tests that it promises are not there.
func (w work) stubs() (stubs []function, file string) {
	for _, p := range w.parts {
		if len(p.own) == 0 || slices.ContainsFunc(p.alone, func(f function) bool { return !f.isNew || !f.stub }) {
			return nil, ""
		}
		if stubs = append(stubs, p.alone...); file == "" && len(stubs) > 0 {
			file = p.Path
		}
	}
	if !w.promisesTests || len(w.added) > 0 {
		return nil, ""
	}
	return stubs, file
}

func (p part) cannotBeEmptied() bool {
	return !p.emptiable && len(p.new) > 0 && p.languages.IsCode(p.Path) ||
		p.unread || slices.ContainsFunc(p.own, func(f function) bool { return f.doubtful })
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

const onlySettings = "only comments, settings, dependencies or the checks' own scripts changed, which no check could notice"

func (pl *planner) wholeWork() work {
	whole := work{name: "the change", tests: pl.tests, added: pl.enabledTests(), whyNothing: onlySettings}
	for _, s := range pl.sources {
		whole.parts = append(whole.parts, part{source: s, own: s.changed})
	}
	if !slices.ContainsFunc(whole.parts, part.isTestable) {
		whole.added = nil
	}
	whole.listed, whole.tied = whole.parts, slices.ContainsFunc(whole.added, whole.isNamedBy)
	return whole
}

// enabledTests are the new tests, less those that are switched off on every machine.
func (pl *planner) enabledTests() []addedTest {
	return slices.DeleteFunc(pl.tests.added(), func(test addedTest) bool {
		language := pl.Languages.For(test.file.Path)
		return language != nil && (lang.Set{language}).Matches(lang.Disabled, test.file.is[test.Name].text)
	})
}

// isTestable is false of a deleted file and of a build script: a new test beside them is about something else.
func (p part) isTestable() bool {
	return p.Status != change.Deleted && !buildScript.MatchString(path.Base(p.Path))
}

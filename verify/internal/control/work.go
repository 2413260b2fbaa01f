package control

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/sandbox"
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
	criteria []check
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
	// A removal first, since another file may be restored to the same name.
	slices.SortStableFunc(edits, func(a, b sandbox.File) int { return removalRank(a) - removalRank(b) })
	return edits
}

func removalRank(file sandbox.File) int {
	if file.Remove {
		return 0
	}
	return 1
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

func (l *lab) wholeWork() work {
	whole := work{name: "the change", tests: l.tests, added: l.tests.added(), whyNothing: onlySettings}
	for _, s := range l.sources {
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

// taskWork is a task with what the plan and the diff say is its work.
type taskWork struct {
	plan, id string
	refactor bool
	work     work

	paths map[string]bool
	// words are those of the task's title, prose and criteria.
	words map[string]bool
}

func (t *taskWork) lists(file change.File) bool {
	return t.paths[file.Path] || t.paths[file.OldPath]
}

var word = regexp.MustCompile(`[\w$]+`)

func setOf(items []string) map[string]bool {
	set := map[string]bool{}
	for _, item := range items {
		set[item] = true
	}
	return set
}

func (l *lab) taskWorks() []*taskWork {
	var tasks []*taskWork
	for i, run := range l.Runs {
		for j, task := range run.Plan.Tasks {
			text := task.Title + "\n" + task.Prose
			for _, criterion := range task.Criteria {
				text += "\n" + criterion.Text
			}
			t := &taskWork{
				plan: run.Plan.Path, id: task.ID, refactor: declaresRefactor(task.Title),
				paths: setOf(l.Plans[i].Tasks[j].Paths()), words: setOf(word.FindAllString(text, -1)),
				work: work{name: "task " + task.ID, criteria: l.checks.ofTask(run.Plan.Path, task.ID), foreign: map[string]bool{}, whyNothing: "it changes no source"},
			}
			if len(task.Files) == 0 {
				t.work.whyNothing = "it lists no files"
			}
			tasks = append(tasks, t)
		}
	}
	for _, file := range l.Files.Of(policy.Source) {
		for _, t := range listing(tasks, file.File) {
			t.work.whyNothing = onlySettings
		}
	}
	for _, s := range l.sources {
		share(s, listing(tasks, s.File))
	}
	l.shareTests(slices.DeleteFunc(slices.Clone(tasks), func(t *taskWork) bool { return len(t.work.parts) == 0 }))
	return tasks
}

func listing(tasks []*taskWork, file change.File) []*taskWork {
	return slices.DeleteFunc(slices.Clone(tasks), func(t *taskWork) bool { return !t.lists(file) })
}

// share gives each task that lists a file all of it but the functions that only the other tasks name.
func share(s *source, tasks []*taskWork) {
	for _, t := range tasks {
		p := part{source: s, spared: map[string]bool{}}
		for _, f := range s.changed {
			if !t.words[f.bareName()] && slices.ContainsFunc(tasks, func(other *taskWork) bool { return other.words[f.bareName()] }) {
				p.spared[f.Name] = true
			} else {
				p.own = append(p.own, f)
			}
		}
		// A task that names none of the functions may have worked on any.
		if len(p.own) == 0 {
			p.own, p.spared = s.changed, nil
		}
		t.work.parts = append(t.work.parts, p)
	}
}

// shareTests gives each task the test files that it lists. A new test in a file that several list belongs to a task
// that names it, or whose function it names.
func (l *lab) shareTests(tasks []*taskWork) {
	for _, f := range l.tests {
		for _, t := range listing(tasks, f.File) {
			t.work.tests = append(t.work.tests, f)
		}
	}
	for _, test := range l.tests.added() {
		listers := listing(tasks, test.file.File)
		said := setOf(word.FindAllString(test.file.is[test.Name].text, -1))
		var others []*taskWork
		for _, t := range listers {
			calls := slices.ContainsFunc(t.work.parts, func(p part) bool {
				return slices.ContainsFunc(p.own, func(f function) bool { return said[f.bareName()] })
			})
			if len(listers) == 1 || calls || t.words[test.Name] {
				t.work.added = append(t.work.added, test)
			} else {
				others = append(others, t)
			}
		}
		for _, t := range others {
			t.work.foreign[test.Name] = len(others) < len(listers)
		}
	}
}

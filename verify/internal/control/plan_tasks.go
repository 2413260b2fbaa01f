package control

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// taskWork is a task with what the plan and the diff say is its work.
type taskWork struct {
	run      claims.RunID
	id       string
	refactor bool
	work     work

	paths map[string]bool
	// text is the task's title, prose, criteria and code, words are the words of it, and lines those of its code.
	text         string
	words, lines map[string]bool
}

func (t *taskWork) lists(file change.File) bool {
	return t.paths[file.Path] || t.paths[file.OldPath]
}

var word = regexp.MustCompile(`[\w$]+`)

func setOf[T comparable](items []T) map[T]bool {
	set := map[T]bool{}
	for _, item := range items {
		set[item] = true
	}
	return set
}

func (pl *planner) taskWorks() []*taskWork {
	var tasks []*taskWork
	for _, run := range claims.Strict(pl.Runs) {
		for i, task := range run.Plan.Tasks {
			tasks = append(tasks, pl.newTask(run.ID, task, pl.Plans[run.ID].Tasks[i].Paths(), pl.Plans[run.ID].Tasks[i].Absent))
		}
	}
	for _, file := range pl.Files.Of(policy.Source) {
		for _, t := range listing(tasks, file.File) {
			t.work.whyNothing = onlySettings
		}
	}
	for _, s := range pl.sources {
		share(s, listing(tasks, s.File))
	}
	working := tasksWhere(tasks, func(t *taskWork) bool { return len(t.work.parts) > 0 })
	for _, t := range working {
		t.work.keepOwnParts()
	}
	pl.shareTests(working)
	return tasks
}

func (pl *planner) newTask(run claims.RunID, task claims.Task, paths []string, absent bool) *taskWork {
	t := &taskWork{run: run, id: task.ID, refactor: declaresRefactor(task.Title), text: task.Title + "\n" + task.Prose + "\n" + task.Code, lines: map[string]bool{}}
	for _, criterion := range task.Criteria {
		t.text += "\n" + criterion.Text
	}
	for line := range strings.Lines(task.Code) {
		t.lines[strings.TrimSpace(line)] = true
	}
	t.words = setOf(word.FindAllString(t.text, -1))
	t.work = work{name: "task " + task.ID, task: taskID{run, task.ID}, criteria: pl.checks.criteria[taskID{run, task.ID}], tied: true}
	t.work.promisesTests = slices.ContainsFunc(task.Files, func(file claims.PlannedFile) bool { return project.Path(pl.Languages, file.Path) == policy.Test })
	switch {
	case task.Deferred != nil:
		t.work.whyNothing = "it is deferred"
	case absent:
		t.work.whyNothing = "the change holds no trace of it"
	case len(task.Files) == 0:
		t.work.whyNothing = "it lists no files"
	default:
		t.paths, t.work.whyNothing = setOf(paths), "it changes no source"
		if slices.ContainsFunc(pl.Elsewhere, func(file string) bool { return t.paths[file] }) {
			t.work.whyNothing = "no project's tests ran on its source"
		}
	}
	return t
}

func tasksWhere(tasks []*taskWork, holds func(*taskWork) bool) []*taskWork {
	return slices.DeleteFunc(slices.Clone(tasks), func(t *taskWork) bool { return !holds(t) })
}

// firstWhere returns the tasks that pass the first of the tests that any passes.
func firstWhere(tasks []*taskWork, tests ...func(*taskWork) bool) []*taskWork {
	for _, holds := range tests {
		if found := tasksWhere(tasks, holds); len(found) > 0 {
			return found
		}
	}
	return nil
}

func listing(tasks []*taskWork, file change.File) []*taskWork {
	return tasksWhere(tasks, func(t *taskWork) bool { return t.lists(file) })
}

// spelledOutBy is a test for the tasks whose code, and no other's, holds one of some lines.
func spelledOutBy(tasks []*taskWork, lines []change.Line) func(*taskWork) bool {
	const shortest = 12
	authors := map[*taskWork]bool{}
	for _, line := range lines {
		text := strings.TrimSpace(line.Text)
		if holders := tasksWhere(tasks, func(t *taskWork) bool { return t.lines[text] }); len(holders) == 1 && len(text) >= shortest {
			authors[holders[0]] = true
		}
	}
	return func(t *taskWork) bool { return authors[t] }
}

// share gives each task that lists a file all of it but the functions that only the other tasks spell out or name.
func share(s *source, tasks []*taskWork) {
	parts := make([]part, len(tasks))
	for i := range parts {
		parts[i] = part{source: s, spared: map[string]bool{}, shared: len(tasks) > 1}
	}
	for _, f := range s.changed {
		owners := firstWhere(tasks, spelledOutBy(tasks, within(s.Added, f.Span)), func(t *taskWork) bool { return t.words[f.BareName()] })
		for i, t := range tasks {
			if p := &parts[i]; len(owners) > 0 && !slices.Contains(owners, t) {
				p.spared[f.Name] = true
			} else {
				p.own, p.sure = append(p.own, f), p.sure || len(owners) == 1
				if len(owners) == 1 || len(tasks) == 1 {
					p.alone = append(p.alone, f)
				}
			}
		}
	}
	for i, t := range tasks {
		t.work.parts = append(t.work.parts, parts[i])
	}
}

// keepOwnParts leaves out the files whose functions are all other tasks'. A task that is left with nothing may have
// worked on any of them.
func (w *work) keepOwnParts() {
	w.listed = slices.Clone(w.parts)
	w.onlyOwn = !slices.ContainsFunc(w.parts, func(p part) bool { return p.sure || !p.shared })
	others := func(p part) bool { return len(p.own) == 0 && len(p.spared) > 0 }
	if !w.onlyOwn {
		w.parts = slices.DeleteFunc(w.parts, others)
	}
	for i, p := range w.parts {
		if others(p) {
			w.parts[i].own, w.parts[i].spared = p.changed, nil
		}
	}
}

// shareTests gives each task the test files that it lists. A new test belongs to the tasks that spell it out or name it.
// Failing that, it belongs to the one that lists its file, or to those that do and whose functions it names.
func (pl *planner) shareTests(tasks []*taskWork) {
	for _, f := range pl.tests {
		for _, t := range listing(tasks, f.File) {
			t.work.tests = append(t.work.tests, f)
		}
	}
	for _, test := range pl.enabledTests() {
		listers := listing(tasks, test.file.File)
		owners := firstWhere(listers,
			spelledOutBy(listers, within(test.file.Added, lang.Span{Start: test.Start, End: test.Start})),
			func(t *taskWork) bool {
				return t.words[test.Name] || strings.Contains(test.Name, " ") && strings.Contains(t.text, test.Name)
			},
			func(t *taskWork) bool { return len(listers) == 1 || !t.work.onlyOwn && t.work.isNamedBy(test) },
			func(t *taskWork) bool { return t.work.isNamedBy(test) },
		)
		for _, t := range tasks {
			switch {
			case slices.Contains(owners, t):
				t.work.added = append(t.work.added, test)
			case len(owners) > 0 && slices.ContainsFunc(t.work.parts, func(p part) bool { return p.shared }):
				t.work.foreign = append(t.work.foreign, test.Name)
			}
		}
	}
}

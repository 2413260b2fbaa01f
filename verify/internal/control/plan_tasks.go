package control

import (
	"regexp"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// taskWork is a task with what the plan and the diff say is its work.
type taskWork struct {
	run      claims.RunID
	id       string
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

func (pl *planner) taskWorks() []*taskWork {
	var tasks []*taskWork
	for _, run := range pl.Runs {
		for j, task := range run.Plan.Tasks {
			text := task.Title + "\n" + task.Prose
			for _, criterion := range task.Criteria {
				text += "\n" + criterion.Text
			}
			t := &taskWork{
				run: run.ID, id: task.ID, refactor: declaresRefactor(task.Title),
				paths: setOf(pl.Plans[run.ID].Tasks[j].Paths()), words: setOf(word.FindAllString(text, -1)),
				work: work{name: "task " + task.ID, criteria: pl.checks.criteria[taskID{run.ID, task.ID}], foreign: map[string]bool{}, whyNothing: "it changes no source"},
			}
			if len(task.Files) == 0 {
				t.work.whyNothing = "it lists no files"
			}
			tasks = append(tasks, t)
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
	pl.shareTests(slices.DeleteFunc(slices.Clone(tasks), func(t *taskWork) bool { return len(t.work.parts) == 0 }))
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
func (pl *planner) shareTests(tasks []*taskWork) {
	for _, f := range pl.tests {
		for _, t := range listing(tasks, f.File) {
			t.work.tests = append(t.work.tests, f)
		}
	}
	for _, test := range pl.tests.added() {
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

package control

import (
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/claims/promise"
	"github.com/proofmark/proofmark/verify/internal/lang"
)

// ByItsLines is the proof of a task of a list until its lines are known. Such tasks are too many and too small to be taken
// back one by one.
const ByItsLines = "it is judged by its lines"

// listedTask is a done task of a list, with what can tie a line to it.
type listedTask struct {
	taskID
	// named are the files that it names, and worked those of the commits that cite it.
	named, worked map[string]bool
	// words are those of its text, and title those of its title alone.
	words, title map[string]bool
}

// listedTasks leaves out those that write tests, which name a function without making it.
func (pl *planner) listedTasks() (tasks []listedTask) {
	for _, run := range claims.Planned(pl.Runs) {
		for i, task := range run.Plan.Tasks {
			if !run.Plan.Loose || task.Deferred != nil || promise.WritesTests(task.Title) || plan.MakesNothing(task.Title) {
				continue
			}
			listed := pl.Plans[run.ID].Tasks[i]
			t := listedTask{taskID: taskID{run.ID, task.ID}, named: map[string]bool{}, worked: setOf(listed.Worked), title: setOf(word.FindAllString(task.Title, -1))}
			t.words = setOf(word.FindAllString(strings.Join([]string{task.Title, task.Prose, task.Code}, "\n"), -1))
			for _, entry := range listed.Entries {
				for _, file := range entry.Paths {
					t.named[file] = t.named[file] || !entry.Wide
				}
			}
			tasks = append(tasks, t)
		}
	}
	return tasks
}

// tie finds the one task that a function of a file belongs to. Each sign narrows those that the signs before it left.
func tie(tasks []listedTask, file, function string) (taskID, bool) {
	inFile := func(t listedTask) bool { return t.named[file] || t.worked[file] }
	// A plain word such as "load" is in many tasks that do not mean the function.
	isDistinct := strings.ContainsAny(function[min(1, len(function)):], "_ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	left := slices.DeleteFunc(slices.Clone(tasks), func(t listedTask) bool { return !inFile(t) && (!isDistinct || !t.words[function]) })
	for _, sign := range []func(listedTask) bool{
		func(t listedTask) bool { return t.words[function] },
		inFile,
		func(t listedTask) bool { return t.title[function] },
		func(t listedTask) bool { return t.worked[file] },
	} {
		if shown := slices.DeleteFunc(slices.Clone(left), func(t listedTask) bool { return !sign(t) }); len(shown) > 0 {
			left = shown
		}
	}
	if len(left) != 1 {
		return taskID{}, false
	}
	return left[0].taskID, true
}

// tieLines gives the lines that no plan's task has to the tasks of lists, and returns those that got any.
func (pl *planner) tieLines(lines []plannedLine) (tied []TaskProof) {
	tasks := pl.listedTasks()
	owners, seen := map[[2]string]taskID{}, map[taskID]bool{}
	for i, line := range lines {
		if line.Task != "" || len(tasks) == 0 {
			continue
		}
		key := [2]string{line.Path, line.Function}
		if _, known := owners[key]; !known {
			owners[key], _ = tie(tasks, line.Path, lang.Span{Name: line.Function}.BareName())
		}
		owner := owners[key]
		lines[i].Run, lines[i].Task = owner.run, owner.task
		if owner.task != "" && !seen[owner] {
			seen[owner], tied = true, append(tied, TaskProof{Run: owner.run, Task: owner.task, Proof: Proof{Status: NotMeasured, Detail: ByItsLines}})
		}
	}
	return tied
}

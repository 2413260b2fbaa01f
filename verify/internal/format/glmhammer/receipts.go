package glmhammer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

// judge is a role of the harness.
type judge struct {
	// role is the name to show, and agent the name in a header.
	role, agent string
	file        string
	checklist   int
}

var (
	planJudges = []judge{
		{"feasibility-critic", "feasibility-critic", "feasibility-critic.md", 6},
		{"integration-critic", "integration-critic", "integration-critic.md", 6},
		{"coverage-critic", "coverage-critic", "coverage-critic.md", 6},
	}
	taskJudges = []judge{
		{"validator", "validator", "validator.md", 0},
		{"critic", "implementation-critic", "critic.md", 6},
	}
	runJudges = []judge{
		{"security", "security-reviewer", "security.md", 7},
		{"qa", "qa-reviewer", "qa.md", 6},
	}
)

const (
	roundFolder  = evidenceFolder + "critics/round-"
	taskFolder   = evidenceFolder + "tasks/task-"
	reviewFolder = evidenceFolder + "reviews/"
	recordFile   = evidenceFolder + "e2e.md"
)

// receipt reads what a judge left under a name. subjects are the header values that fit that place.
func (f *folder) receipt(j judge, duty claims.Duty, name string, log dispatchLog, subjects ...string) claims.Receipt {
	r := claims.Receipt{Role: j.role, Duty: duty, Path: f.path(name), Checklist: j.checklist, PerCriterion: j.checklist == 0}
	if content := f.Receipt(&r); r.Present() {
		r.Label = readLabel(r.Body.Header, j, subjects)
		r.Dispatch = log.backing(name, content)
	}
	return r
}

// isJudged says whether a name is a judge's receipt on a plan or its work, and not on a design or a deck.
func isJudged(name string) bool {
	return roundOf(name) > 0 || strings.HasPrefix(name, taskFolder) || strings.HasPrefix(name, reviewFolder)
}

// isReceipt also holds for the record that the agent writes itself.
func isReceipt(name string) bool { return isJudged(name) || name == recordFile }

func (f *folder) taskReceipts(plan claims.Plan, before *folder, log dispatchLog) []claims.Receipt {
	var receipts []claims.Receipt
	for i, number := range f.taskNumbers(plan.Tasks, before) {
		task := plan.Tasks[i]
		// The harness counts from 1, so it finishes without judging a Task 0.
		unjudged := number == "0" && f.writtenFor(number, before) == 0
		for _, j := range taskJudges {
			r := f.receipt(j, claims.JudgesTask, taskFolder+number+"/"+j.file, log, number, task.ID)
			r.Task, r.Optional = task.ID, unjudged
			if !unjudged || r.Missing && len(task.Files) > 0 {
				receipts = append(receipts, r)
			}
		}
	}
	return receipts
}

// taskNumbers name each task's folder. The harness looks for task-1 to task-N, so an agent whose plan has a Task 0 or
// a Task 2b follows either the plan's ids or the tasks' positions.
func (f *folder) taskNumbers(tasks []claims.Task, before *folder) []string {
	var ids, positions []string
	byID, byPosition := 0, 0
	for i, task := range tasks {
		ids, positions = append(ids, strings.ToLower(task.ID)), append(positions, strconv.Itoa(i+1))
		byID += f.writtenFor(ids[i], before)
		byPosition += f.writtenFor(positions[i], before)
	}
	repeats := len(slices.Compact(slices.Sorted(slices.Values(ids)))) < len(ids)
	if repeats || byPosition > byID {
		return positions
	}
	return ids
}

// writtenFor counts the receipts that this run wrote in a task's folder.
func (f *folder) writtenFor(number string, before *folder) int {
	written := 0
	for _, j := range taskJudges {
		if f.wrote(before, taskFolder+number+"/"+j.file) {
			written++
		}
	}
	return written
}

func (f *folder) runReceipts(log dispatchLog) []claims.Receipt {
	var receipts []claims.Receipt
	for _, j := range runJudges {
		receipts = append(receipts, f.receipt(j, claims.JudgesRun, reviewFolder+j.file, log, j.role))
	}
	record := claims.Receipt{Role: "e2e", Duty: claims.RecordsRun, Path: f.path(recordFile)}
	f.Receipt(&record)
	return append(receipts, record)
}

package glmhammer

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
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

// planCritics reads one round; round 0 is a blueprint run, which has none.
func (f *folder) planCritics(round int, log dispatchLog) []claims.Receipt {
	if round == 0 {
		return nil
	}
	var receipts []claims.Receipt
	for _, j := range planJudges {
		name := fmt.Sprintf("%s%d/%s", roundFolder, round, j.file)
		receipts = append(receipts, f.receipt(j, claims.JudgesPlan, name, log, strconv.Itoa(round)))
	}
	return receipts
}

// roundOf is the round that a plan critic's receipt belongs to, or 0 for any other name.
func roundOf(name string) int {
	below, isRound := strings.CutPrefix(name, roundFolder)
	number, file, _ := strings.Cut(below, "/")
	if !isRound || !slices.ContainsFunc(planJudges, func(j judge) bool { return j.file == file }) {
		return 0
	}
	round, _ := strconv.Atoi(number)
	return max(round, 0)
}

// lastRound is the run's last round of plan critics, or 0 if it had none. The log tells it by order, because an
// earlier run's higher rounds linger; a round that the log does not know is told by its number.
func (h *history) lastRound(s span, now, before *folder, log dispatchLog) int {
	last, lastLine := 0, claims.Place{}
	logged := map[int]bool{}
	for _, d := range log.dispatches {
		// One prompt can point at the round before its own.
		if round := roundOf(d.receipt); round > 0 && (d.place != lastLine || round > last) {
			logged[round] = true
			last, lastLine = round, d.place
		}
	}
	consider := func(name string, entry change.Entry) {
		if round := roundOf(name); !logged[round] && entry.Kind != change.Absent && entry.ID != before.entries[name].ID {
			last = max(last, round)
		}
	}
	for name, entry := range now.entries {
		consider(name, entry)
	}
	for _, commit := range s.commits {
		for _, file := range commit.Paths {
			if name, below := h.root.nameOf(file); below && roundOf(name) > 0 {
				consider(name, h.In(commit.Tree).Entry(file))
			}
		}
	}
	return last
}

var (
	uuidForm   = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	digestForm = regexp.MustCompile(`^[0-9a-f]{64}$`)

	// suppliedForms are the values that a judge can only have been given. Nothing checks them in an unarmed run, so
	// judges make them up.
	suppliedForms = map[string]*regexp.Regexp{"RUN_ID": uuidForm, "DISPATCH_ID": uuidForm, "PLAN_SHA256": digestForm}
)

// readLabel reads a version 0.6 header. subjects are the task, round or review kind that the receipt's place implies.
func readLabel(header []claims.HeaderField, j judge, subjects []string) claims.Label {
	var label claims.Label
	for _, field := range header {
		value := strings.ToLower(strings.Trim(field.Value, " \t`\"'"))
		if form, supplied := suppliedForms[field.Key]; supplied && !form.MatchString(value) {
			return claims.Label{Invented: &field}
		}
		if field.Key == "PLAN_SHA256" {
			label.Plan = &claims.HeaderField{Key: field.Key, Value: value, Line: field.Line}
		}
		if label.Misplaced == nil && namesAnother(field.Key, value, j, subjects) {
			label.Misplaced = &field
		}
	}
	if label.Plan == nil {
		return claims.Label{} // The lines on top are the judge's own, and no header.
	}
	return label
}

func namesAnother(key, value string, j judge, subjects []string) bool {
	switch key {
	case "TASK_ID", "FORGE_ROUND", "REVIEW_KIND":
		named := bareSubject(value)
		return !slices.ContainsFunc(subjects, func(subject string) bool { return bareSubject(subject) == named })
	case "ROLE":
		all := slices.Concat(planJudges, taskJudges, runJudges)
		return value != j.agent && slices.ContainsFunc(all, func(other judge) bool { return other.agent == value })
	}
	return false
}

// bareSubject makes "Task 02", "task-2" and "2" the same.
func bareSubject(value string) string {
	bare := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(value), "task"), "round")
	return strings.TrimLeft(bare, " -_0")
}

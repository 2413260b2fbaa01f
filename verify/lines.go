package verify

import (
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// Line is a changed line of logic, with what the tests make of it.
type Line struct {
	Path  string    `json:"path" redact:"-"`
	Line  int       `json:"line"`
	State LineState `json:"state"`
	// Task is the id of the task that the line belongs to, and Run counts that task's run from 1. Both are unset for none.
	Task string `json:"task"`
	Run  int    `json:"run,omitempty"`
	// Test names what noticed the edit of a proven line. For a line that is only run, it names one that runs it.
	Test string `json:"test"`
	// Edit is the line as it reads with the small wrong edit, or "(removed)". It is empty where none was tried.
	Edit string `json:"edit"`
	// Code is the line as it is, without its indent.
	Code     string `json:"code"`
	Function string `json:"function,omitempty"`
	// Program says that the real program was seen to run it, in a plan's command or in a test that starts the program.
	Program bool `json:"program,omitempty"`
	// Why says what kept an unmeasured line from being measured.
	Why string `json:"why,omitempty"`
}

// LineRule is the rule whose findings point at the lines that are not proven.
const LineRule = rules.LineUnproven

// OutOfBudget is the Why of a line that there was no time left for.
const OutOfBudget = control.BudgetSpent

// LineState is how far the tests hold a line.
type LineState string

// A small wrong edit to a proven line makes a named test fail. Checks run a line that is LineRun, and none notices the edit.
const (
	LineProven     LineState = "proven"
	LineRun        LineState = "run"
	LineUnrun      LineState = "unrun"
	LineUnmeasured LineState = "unmeasured"
)

// Reach says what was seen to run a task's lines. It is empty where it has none, or none was measured.
type Reach string

// ReachedByProgram is the real program, and ReachedByTests only tests that call the code themselves.
const (
	ReachedByProgram Reach = "program"
	ReachedByTests   Reach = "tests"
	ReachedByNothing Reach = "none"
)

func publicLines(lines []control.Line) (public []Line) {
	for _, line := range lines {
		shown := Line{
			Path: line.Path, Line: line.Number, State: LineState(line.State), Task: line.Task, Test: line.Test,
			Edit: line.Edit.Text, Code: line.Code, Function: line.Function, Program: line.Program, Why: line.Why,
		}
		if line.Task != "" {
			shown.Run = int(line.Run)
		}
		if line.State == control.LineRun && len(line.Reaching) > 0 {
			shown.Test = line.Reaching[0]
		}
		public = append(public, shown)
	}
	slices.SortStableFunc(public, func(a, b Line) int { return strings.Compare(a.Path, b.Path) })
	return public
}

// withLines gives a result its lines, and lets those decide how much of each task is proven.
func (r Result) withLines(lines []Line) Result {
	r.Lines, r.Runs = lines, slices.Clone(r.Runs)
	r.Proof, r.ProofDetail = proofBy(lines, r.Proof, r.ProofDetail)
	for i := range r.Runs {
		tasks := slices.Clone(r.Runs[i].Tasks)
		for j, task := range tasks {
			if own := slices.DeleteFunc(slices.Clone(lines), func(line Line) bool { return line.Run != i+1 || line.Task != task.ID }); len(own) > 0 {
				tasks[j] = task.withLines(own)
			}
		}
		r.Runs[i].Tasks = tasks
	}
	return r
}

func (t Task) withLines(lines []Line) Task {
	t.Proof, t.ProofDetail = proofBy(lines, t.Proof, t.ProofDetail)
	switch criteriaHold := !slices.ContainsFunc(t.Criteria, func(c Criterion) bool { return c.Standing != Observed }); {
	case t.Standing == Refuted || t.Unmet:
	case t.Proof == Proven && criteriaHold:
		t.Standing = Observed
	case t.Proof == Partly && len(t.Criteria) == 0:
		t.Standing = vouchedBy(t.Receipts)
	}
	switch t.Reach = ""; {
	case slices.ContainsFunc(lines, func(line Line) bool { return line.Program }):
		t.Reach = ReachedByProgram
	case slices.ContainsFunc(lines, func(line Line) bool { return line.State == LineProven || line.State == LineRun }):
		t.Reach = ReachedByTests
	case !slices.ContainsFunc(lines, func(line Line) bool { return line.State != LineUnrun }):
		t.Reach = ReachedByNothing
	}
	return t
}

// proofBy never raises work whose tests pass without it, whatever its lines show.
func proofBy(lines []Line, proof Proof, detail string) (Proof, string) {
	first := slices.IndexFunc(lines, func(line Line) bool { return line.State == LineProven })
	if (detail == control.SharedEdits || detail == control.ByItsLines) && first >= 0 {
		proof, detail = Partly, "by "+strconv.Quote(strings.Trim(lines[first].Test, `"`))
	}
	switch {
	case detail == control.ByItsLines && !slices.ContainsFunc(lines, func(line Line) bool { return line.State == LineUnmeasured }):
		return Unproven, "no check notices an edit to any of its lines"
	case len(lines) == 0 || proof != Proven && proof != Partly:
		return proof, detail
	case slices.ContainsFunc(lines, func(line Line) bool { return line.State != LineProven }):
		return Partly, detail
	}
	return Proven, detail
}

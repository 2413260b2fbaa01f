package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func longList(tasks, inGroup int) verify.Run {
	run := verify.Run{Harness: "a tool", Plan: "tasks.md"}
	for i := range tasks {
		run.Tasks = append(run.Tasks, verify.Task{ID: fmt.Sprintf("T%03d", i), Title: "Work", Group: fmt.Sprint("Phase ", i/inGroup), Standing: verify.Unchecked})
	}
	return run
}

func TestAHundredTasksFitOnAScreen(t *testing.T) {
	t.Parallel()
	run := longList(100, 5)
	run.Tasks[7].Unmet, run.Tasks[98].Standing, run.Tasks[3].Deferred = true, verify.Refuted, "its box is open"
	r := verify.Result{Verdict: verify.Blocked, Runs: []verify.Run{run}}
	for _, got := range bothForms(t, r) {
		wantInOrder(t, got, "99 of 100 tasks", "Phase 0", "4 of 5 claimed", "Phase 1", "1 unmet", "Further groups", "65 of 65 claimed, 1 refuted", "T098", "T007")
	}
	if text := asText(t, r, report.Style{}); strings.Count(text, "\n") > 24 || strings.Contains(text, "T050") {
		t.Errorf("the report is too long:\n%s", text)
	}
}

func TestAShortListShowsEveryTask(t *testing.T) {
	t.Parallel()
	wantInOrder(t, asText(t, verify.Result{Runs: []verify.Run{longList(12, 5)}}, report.Style{}), "T000", "T005", "T011")
}

func TestOfManyListsOnlyThoseThatSpeakAreShown(t *testing.T) {
	t.Parallel()
	var r verify.Result
	for range 27 {
		r.Runs = append(r.Runs, longList(3, 5))
	}
	r.Runs[20].Plan, r.Runs[20].Tasks[0].Unmet = "unmet.md", true
	for _, got := range bothForms(t, r) {
		if wantInOrder(t, got, "unmet.md", "78 tasks of 26 lists"); strings.Contains(got, "tasks.md") {
			t.Errorf("a quiet list is shown:\n%s", got)
		}
	}
}

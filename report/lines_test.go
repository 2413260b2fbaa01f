package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func bothForms(t *testing.T, r verify.Result) []string {
	t.Helper()
	return []string{asText(t, r, report.Style{}), report.Markdown(r, 0)}
}

func wantInOrder(t *testing.T, got string, texts ...string) {
	t.Helper()
	rest := got
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("want %q, in the order %q, in:\n%s", text, texts, got)
		}
	}
}

func unprovenPlaces(level verify.Level, n int) (findings []verify.Finding) {
	for i := range n {
		findings = append(findings, verify.Finding{
			Rule: verify.LineRule, Level: level, Path: fmt.Sprintf("%s%d.go", level, i), Line: 1, Message: "a message", Remedy: "a test",
			Excerpts: []verify.Excerpt{{Label: "before", Text: "return a + b"}, {Label: "after", Text: "return a - b"}},
		})
	}
	return findings
}

func TestTheReportOpensWithTheCountThenBlocksThenThreePlaces(t *testing.T) {
	t.Parallel()
	r := sample(t, "lines")
	r.Verdict = verify.Blocked
	r.Findings = slices.Concat(manyBlocks(1).Findings, unprovenPlaces(verify.Warn, 4))
	for _, got := range bothForms(t, r) {
		wantInOrder(t, got, "Proofmark: blocked", "4 of 8 changed lines proven", "2 only run · 1 never run · 1 unmeasured", "the budget ran out",
			"1 block", "3 places to read", "warn0.go", "+return a - b", "a test", "warn1.go", "warn2.go", "1 other warning", "warn3.go", "3 tasks")
	}
}

func TestTheBudgetIsToldAmongCommonerReasons(t *testing.T) {
	t.Parallel()
	r := verify.Result{Lines: []verify.Line{{State: verify.LineUnmeasured, Why: verify.OutOfBudget}}}
	for i := range 10 {
		r.Lines = append(r.Lines, verify.Line{State: verify.LineUnmeasured, Why: fmt.Sprint("reason ", i/2)})
	}
	for _, got := range bothForms(t, r) {
		wantInOrder(t, got, "0 of 11 changed lines proven", verify.OutOfBudget+" (1 line); reason 0 (2 lines); reason 1 (2 lines); and 3 other reasons.")
	}
}

func TestATasksCountIsOfItsOwnRun(t *testing.T) {
	t.Parallel()
	run := verify.Run{Tasks: []verify.Task{{ID: "1", Proof: verify.Partly, Reach: verify.ReachedByProgram}}}
	r := verify.Result{Runs: []verify.Run{run, run}}
	for i, state := range []verify.LineState{verify.LineProven, verify.LineRun, verify.LineProven, verify.LineProven, verify.LineUnrun} {
		r.Lines = append(r.Lines, verify.Line{State: state, Task: "1", Run: 1 + min(i/2, 1), Program: state == verify.LineProven})
	}
	for _, got := range bothForms(t, r) {
		wantInOrder(t, got, "partly, 1 of 2", "the real program ran 1 of its 2 lines", "partly, 2 of 3", "the real program ran 2 of its 3 lines")
	}
}

func TestRefutedWorkGetsNoTick(t *testing.T) {
	t.Parallel()
	waived := &verify.Waiver{By: "maintainer", Reason: "it is meant"}
	for name, c := range map[string]struct {
		finding verify.Finding
		// ticks are those of the count and of the two tasks.
		ticks int
	}{
		"a warning":                       {verify.Finding{Level: verify.Warn, Basis: verify.Ran}, 3},
		"a block that was seen to run":    {verify.Finding{Level: verify.Block, Basis: verify.Ran, Path: "a_test.go"}, 0},
		"the same, waived":                {verify.Finding{Level: verify.Warn, Basis: verify.Ran, Waiver: waived}, 0},
		"a block on one task":             {verify.Finding{Level: verify.Block, Basis: verify.Ran, Task: "1"}, 1},
		"a block on one task's file":      {verify.Finding{Level: verify.Block, Basis: verify.Read, Path: "2.go"}, 1},
		"a block on neither task's files": {verify.Finding{Level: verify.Block, Basis: verify.Read, Path: "other.go"}, 2},
	} {
		r := verify.Result{Findings: []verify.Finding{c.finding}, Runs: []verify.Run{{}}}
		for _, id := range []string{"1", "2"} {
			task := verify.Task{ID: id, Proof: verify.Proven}
			if c.finding.Task == id {
				task.Standing = verify.Refuted
			}
			r.Runs[0].Tasks = append(r.Runs[0].Tasks, task)
			r.Lines = append(r.Lines, verify.Line{Path: id + ".go", State: verify.LineProven, Task: id, Run: 1})
		}
		for _, got := range bothForms(t, r) {
			const inLegend = 1
			if strings.Count(got, "✅")+strings.Count(got, "✓") != c.ticks+inLegend || strings.Count(got, "but blocked") != 3-c.ticks {
				t.Errorf("%s: want %d ticks in:\n%s", name, c.ticks, got)
			}
		}
	}
	planless := verify.Result{Proof: verify.Proven, Findings: []verify.Finding{{Level: verify.Block}}}
	for _, got := range bothForms(t, planless) {
		if strings.ContainsAny(got, "✅✓") || !strings.Contains(got, "proven, but blocked") {
			t.Errorf("without a plan, want no tick in:\n%s", got)
		}
	}
}

func TestProvenLinesGetNoTickWhereTheOldCodePassesToo(t *testing.T) {
	t.Parallel()
	r := verify.Result{Verdict: verify.Pass, Proof: verify.Unproven, Lines: []verify.Line{{Path: "a.go", State: verify.LineProven}}}
	for _, got := range bothForms(t, r) {
		if !strings.Contains(got, "1 of 1 changed line proven, but no check tells the change from the old code") {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestFurtherPlacesAreShortAndAreShedBeforeThePlacesToRead(t *testing.T) {
	t.Parallel()
	r := sample(t, "lines")
	r.Findings = append(r.Findings[:3], unprovenPlaces(verify.Note, 200)...)
	forms := bothForms(t, r)
	wantInOrder(t, forms[0], "200 more places", "note4.go", "and 195 more")
	wantInOrder(t, forms[1], "<details><summary><b>200 more places", "note49.go", "and 150 more", "</details>")

	leastToMostKept := []string{"note49.go", "note0.go", "diff-todo", "total.go:27", "+if false {", "4 of 8 changed lines proven", "pass"}
	var stages []int
	for limit := len(forms[1]) - 1; limit > len("pass"); limit -= 1 + limit/20 {
		got := report.Markdown(r, limit)
		outline(t, got)
		first := slices.IndexFunc(leastToMostKept, func(text string) bool { return strings.Contains(got, text) })
		if len(got) > limit || slices.ContainsFunc(leastToMostKept[first:], func(text string) bool { return !strings.Contains(got, text) }) {
			t.Fatalf("limit %d gave %d bytes, from %q on:\n%s", limit, len(got), leastToMostKept[first], got)
		}
		if first == 1 {
			listed := strings.Count(got, "unnoticed:")
			wantInOrder(t, got, fmt.Sprintf("and %d more", 200-listed), fmt.Sprintf("Cut to fit: %d place", 50-listed))
		}
		stages = append(stages, first)
	}
	if len(slices.Compact(stages)) != len(leastToMostKept) {
		t.Errorf("the limits met only the stages %v", slices.Compact(stages))
	}
}

func TestATestThatStartsTheProgramIsNotDenied(t *testing.T) {
	t.Parallel()
	r := sample(t, "lines")
	r.Exercised = verify.ExercisedTests
	wantInOrder(t, report.Markdown(r, 0), "they start the program itself")
	r.Lines = nil
	wantInOrder(t, report.Markdown(r, 0), "The program itself was not run")
}

package control_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	languages "github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// newFiles is a replayed change that adds a Go file for each name, and has a task for each file.
func newFiles(t *testing.T, names ...string) control.Input {
	t.Helper()
	in := control.Input{Head: "head", Base: "base", Budget: time.Minute, Runs: []claims.Run{{ID: 1}}}
	in.Languages, in.Blobs = languages.Languages, map[string][]byte{}
	var plan scope.Plan
	for _, name := range names {
		path, line := name+".go", "func "+name+"() int { return 1 }"
		in.Blobs[name] = []byte("package p\n" + line + "\n")
		in.Files = append(in.Files, project.File{Class: policy.Source, Language: in.Languages.For(path), File: change.File{
			Path: path, Status: change.Added, New: change.Entry{Path: path, Kind: change.Regular, ID: name},
			Added: []change.Line{{Number: 1, Text: "package p"}, {Number: 2, Text: line}},
		}})
		in.Runs[0].Plan.Tasks = append(in.Runs[0].Plan.Tasks, claims.Task{ID: name, Files: []claims.PlannedFile{{Path: path}}})
		plan.Tasks = append(plan.Tasks, scope.Task{ID: name, Entries: []scope.Entry{{Paths: []string{path}}}})
	}
	in.Plans = map[claims.RunID]scope.Plan{1: plan}
	script, err := shell.Parse("go test ./...")
	if err != nil {
		t.Fatal(err)
	}
	suite := replay.Check{Kind: run.Suite, IsSuite: true, Script: script}
	in.Replay.Results = []replay.Result{{Check: suite, Status: replay.Passed, Step: &run.Step{}}}
	return in
}

func trialNames(design control.Design) (names []string) {
	for _, c := range design.Controls {
		if c.Work != nil {
			names = append(names, c.Work.TakeBack.Name)
		}
	}
	return names
}

func TestPlanPutsTheWholeChangeAfterTheFirstTask(t *testing.T) {
	design := control.Plan(newFiles(t, "a", "b"))
	if got, want := trialNames(design), []string{"task a emptied", "the change emptied", "task b emptied"}; !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if first, whole := design.Controls[0], design.Controls[1]; !slices.Equal(whole.Unless, []string{first.ID}) || first.Unless != nil {
		t.Errorf("the first task is spared by %q, and the change by %q", first.Unless, whole.Unless)
	}
	if edits := design.Controls[2].Work.TakeBack.Edits; len(edits) != 1 || edits[0].Path != "b.go" || strings.Count(string(edits[0].Data), "return") != 2 {
		t.Errorf("task b's edits are %v", edits)
	}
}

func TestPlanIsTheSameEachTimeAndRunsOneControlForOneTask(t *testing.T) {
	first, second := control.Plan(newFiles(t, "a")), control.Plan(newFiles(t, "a"))
	if len(trialNames(first)) != 1 || !reflect.DeepEqual(first.Controls, second.Controls) {
		t.Errorf("got %+v, then %+v", first.Controls, second.Controls)
	}
}

func TestPlanHasNoControlWhenTheReplayFails(t *testing.T) {
	in := newFiles(t, "a")
	in.Replay.Results[0].Status = replay.Failed
	design := control.Plan(in)
	if whole := control.Conclude(design, nil).Whole; len(design.Controls) > 0 || whole.Status != control.NotMeasured || !strings.Contains(whole.Detail, "replay fails") {
		t.Errorf("got %d controls and %+v", len(design.Controls), whole)
	}
}

func TestConclude(t *testing.T) {
	design := control.Plan(newFiles(t, "a", "b"))
	noticed, unnoticed := &control.Outcome{NoticedBy: "TestIt"}, &control.Outcome{}
	stuck, late := &control.Outcome{Stuck: true}, &control.Outcome{OutOfBudget: true}
	for name, c := range map[string]struct {
		// The outcomes and the statuses are those of task a, the change and task b.
		outcomes [3]*control.Outcome
		want     [3]control.Status
		causes   int
	}{
		"the first task proves the change": {[3]*control.Outcome{noticed, nil, unnoticed}, [3]control.Status{control.Proven, control.Proven, control.Unproven}, 0},
		"so does a later one":              {[3]*control.Outcome{unnoticed, stuck, noticed}, [3]control.Status{control.Unproven, control.Proven, control.Proven}, 0},
		"nothing notices":                  {[3]*control.Outcome{stuck, unnoticed, unnoticed}, [3]control.Status{control.Weak, control.Unproven, control.Unproven}, 0},
		"no outcome is no measurement":     {[3]*control.Outcome{}, [3]control.Status{control.NotMeasured, control.NotMeasured, control.NotMeasured}, 0},
		"the budget ends before an answer": {[3]*control.Outcome{unnoticed, late, late}, [3]control.Status{control.Unproven, control.NotMeasured, control.NotMeasured}, 1},
		"the budget ends after one":        {[3]*control.Outcome{noticed, nil, late}, [3]control.Status{control.Proven, control.Proven, control.NotMeasured}, 0},
	} {
		var outcomes []control.Outcome
		for i, outcome := range slices.Backward(c.outcomes[:]) {
			if outcome != nil {
				outcomes = append(outcomes, *outcome)
				outcomes[len(outcomes)-1].ID = design.Controls[i].ID
			}
		}
		seen := control.Conclude(design, outcomes)
		if got := [3]control.Status{seen.Tasks[0].Status, seen.Whole.Status, seen.Tasks[1].Status}; got != c.want || len(seen.Causes) != c.causes {
			t.Errorf("%s: got %q with the causes %q, want %q", name, got, seen.Causes, c.want)
		}
	}
}

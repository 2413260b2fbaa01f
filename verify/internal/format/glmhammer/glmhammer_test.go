package glmhammer

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

const strictPlan = "# Plan\n\n### Task 1: Greet\n\n**Dependencies:** None\n\n**Files:**\n- Create: `greet.go`\n\n" +
	"**Acceptance Criteria:**\n- [ ] It greets\n\n**Step 1:** Write it\n\n```\n### Task 7: Quoted\n```\n"

// runWith reads a pull request that adds a plan and the given files below the harness's folder.
func runWith(t *testing.T, files map[string]string) claims.Run {
	t.Helper()
	archive := "-- @commit main: Start --\n-- README.md --\n-- @commit pr: Run --\n-- " + plansFolder + "/plan.md --\n" + strictPlan
	for file, text := range files {
		archive += fmt.Sprintf("-- %s/%s --\n%s\n", liveRoot, file, text)
	}
	loaded, err := scenario.Load(fstest.MapFS{"run.txtar": {Data: []byte(archive)}}, "run")
	scenariotest.Must(t, err)
	dir := t.TempDir()
	scenariotest.Must(t, loaded.Build(t.Context(), dir))
	repo, err := change.Open(t.Context(), dir)
	scenariotest.Must(t, err)
	defer repo.Close()
	c, err := repo.Change(t.Context(), change.Range{Base: scenario.Base, Head: scenario.Head})
	scenariotest.Must(t, err)
	found, err := read(format.Input{Change: c, IsCode: isCode})
	scenariotest.Must(t, err)
	if len(found.Runs) != 1 {
		t.Fatalf("got %d runs, want 1", len(found.Runs))
	}
	return found.Runs[0]
}

func TestLedgerThatMayBeCutShort(t *testing.T) {
	t.Parallel()
	for lines, want := range map[int]claims.Backing{ledgerKeeps - 1: claims.NotDispatched, ledgerKeeps: claims.LogSilent} {
		run := runWith(t, map[string]string{
			taskFolder + "1/validator.md": "VERDICT: PASS",
			ledgerFile:                    strings.Repeat(`{"t":1,"paths":["reviews/qa.md"]}`+"\n", lines),
		})
		if got := run.Receipts[0].Dispatch.Backing; got != want {
			t.Errorf("with %d lines: backing %d, want %d", lines, got, want)
		}
	}
}

func TestReceiptPastTheLimitIsUnreadable(t *testing.T) {
	t.Parallel()
	run := runWith(t, map[string]string{taskFolder + "1/validator.md": strings.Repeat("x", markdown.MaxBytes)})
	if r := run.Receipts[0]; !r.Unreadable || r.Missing || len(run.Unreadable) != 1 || !strings.Contains(run.Unreadable[0].Text, "limit") {
		t.Errorf("got %+v with the faults %v", r, run.Unreadable)
	}
}

func TestStateThatIsNoObject(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "null", "[]", `"done"`, `{"status": `} {
		if run := runWith(t, map[string]string{stateFile: text}); len(run.Unreadable) != 1 {
			t.Errorf("state %q: got the faults %v, want one", text, run.Unreadable)
		}
	}
}

func TestStrictFault(t *testing.T) {
	t.Parallel()
	if fault := strictFault(strictPlan); fault != "" {
		t.Errorf("a strict plan %s", fault)
	}
	for _, edit := range [][3]string{
		{"\n", "\r\n", "CRLF"},
		{"### Task 1", "## Task 1", "heading"},
		{"Task 1", "Task 0", "heading"},
		{"None", "none yet", "Dependencies"},
		{"`greet.go`", "`greet.go` (new)", "files"},
		{"[ ]", "[x]", "unticked"},
		{"**Step 1:**", "1.", "Step 1"},
	} {
		if fault := strictFault(strings.ReplaceAll(strictPlan, edit[0], edit[1])); !strings.Contains(fault, edit[2]) {
			t.Errorf("with %q: got %q, want it to name %q", edit[1], fault, edit[2])
		}
	}
}

func TestRootHoldsNoProgram(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]bool{
		".glm-hammer/state.json":                           true,
		".glm-hammer/state.json.4242.tmp":                  true,
		".glm-hammer/control-events.jsonl.torn-1768478400": true,
		".glm-hammer/control.lock":                         true,
		".glm-hammer/evidence/design/Home.PNG":             true,
		".glm-hammer/evidence/run.sh":                      false,
		".glm-hammer/evidence/run":                         false,
		".glm-hammer/control.lock.js":                      false,
		".glm-hammer/quarantine/state.json.py":             false,
		".glm-hammer/package.json":                         false,
		"src/.glm-hammer/state.json":                       false,
	} {
		if got := newHistory(format.Input{IsCode: isCode}).holds(file); got != want {
			t.Errorf("holds(%q) = %t", file, got)
		}
	}
}

func TestReviewedHeadOfUncommittedWork(t *testing.T) {
	t.Parallel()
	for reviews, want := range map[string]string{"a1": "a", "a1 a1": "a", "a1 a2": "", "a1 a2 a2": "", "a1 a2 b3": "b"} {
		var log dispatchLog
		for review := range strings.FieldsSeq(reviews) {
			e := event{Type: "SOURCE_REVIEW_SNAPSHOT_RECORDED"}
			e.Payload.Head, e.Payload.SnapshotSha256 = review[:1], review[1:]
			log.events = append(log.events, e)
		}
		if got := log.reviewedHead(); got != want {
			t.Errorf("after %q: got %q, want %q", reviews, got, want)
		}
	}
}

func TestTheHarnessOwnSealKeyWins(t *testing.T) {
	t.Parallel()
	const plan = plansFolder + "/a.md"
	written := map[string]string{"/r/" + plan: "absolute", plansFolder + "/A.md": "capital", plan: "own", "r/" + plan: "above"}
	for range 20 {
		if got := byPlan(written)[plan]; got != "own" {
			t.Fatalf("the %s key won", got)
		}
	}
}

func isCode(file string) bool {
	return slices.Contains([]string{".go", ".js", ".py", ".sh"}, path.Ext(file))
}

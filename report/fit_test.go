package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func TestMarkdownShedsInOrder(t *testing.T) {
	t.Parallel()
	r := sample(t, "blocked")
	r.Steps[1].Output = "first line\n" + strings.Repeat("a line of output\n", 99) + "last line"
	r.Findings = append(r.Findings, verify.Finding{Rule: "plan-seal", Level: verify.Note, Message: "a note"})
	leastToMostKept := []string{
		"first line", "0.009s", "last line", "Any stub", "--code", "a note", "plan-weakened", "<table>",
		"dispatch the critic", "receipt-missing", "replay-failed", "blocked",
	}
	whole := report.Markdown(r, 0)
	if report.Markdown(r, len(whole)) != whole {
		t.Error("a report that fits exactly was cut")
	}
	for limit := len(whole) - 1; limit > len("blocked"); limit -= 1 + limit/10 {
		got := report.Markdown(r, limit)
		if len(got) > limit || !utf8.ValidString(got) {
			t.Fatalf("limit %d gave %d bytes:\n%s", limit, len(got), got)
		}
		outline(t, got)
		if limit > 60 && !strings.Contains(strings.ToLower(got), "cut to fit") {
			t.Fatalf("limit %d does not tell of the cut:\n%s", limit, got)
		}
		first := slices.IndexFunc(leastToMostKept, func(text string) bool { return strings.Contains(got, text) })
		if first < 0 {
			t.Fatalf("limit %d lost the verdict:\n%s", limit, got)
		}
		for _, text := range leastToMostKept[first:] {
			if !strings.Contains(got, text) {
				t.Fatalf("limit %d keeps %q but not %q:\n%s", limit, leastToMostKept[first], text, got)
			}
		}
	}
}

func manyBlocks(n int) verify.Result {
	r := verify.Result{Verdict: verify.Blocked}
	for i := range n {
		r.Findings = append(r.Findings, verify.Finding{
			Rule: "scope-unplanned", Level: verify.Block, Path: fmt.Sprintf("file%d.go", i), Message: "no task lists it", Remedy: "list it",
		})
	}
	return r
}

func TestMarkdownKeepsEveryBlockThatFits(t *testing.T) {
	t.Parallel()
	const limit, blocks, oneBlock = 4000, 200, 70
	got := report.Markdown(manyBlocks(blocks), limit)
	if len(got) > limit || len(got) < limit-oneBlock {
		t.Errorf("%d of %d bytes used", len(got), limit)
	}
	if want := fmt.Sprintf("Cut to fit: %d blocks", blocks-strings.Count(got, "scope-unplanned")); !strings.Contains(got, want) {
		t.Errorf("want %q in:\n%s", want, got)
	}
}

func TestBlocksLoseTheirMessagesBeforeAnyIsCut(t *testing.T) {
	t.Parallel()
	got := report.Markdown(manyBlocks(200), 10_000)
	messages := strings.Count(got, "no task lists it")
	if strings.Count(got, "scope-unplanned") != 200 || messages < 10 || !strings.Contains(got, fmt.Sprintf("the messages of the last %d blocks", 200-messages)) {
		t.Errorf("want every block, and the first with their messages:\n%s", got)
	}
}

func TestAnInterruptedRunDoesNotSayThatNothingRan(t *testing.T) {
	t.Parallel()
	r := verify.Result{Verdict: verify.Blocked, Steps: []verify.Step{{Command: "go test"}}, Exercised: verify.ExercisedNothing}
	finished := report.Markdown(r, 0)
	r.Verdict, r.Causes = verify.Unverified, []string{"the verification was interrupted"}
	if interrupted := report.Markdown(r, 0); strings.Contains(interrupted, "Neither") || !strings.Contains(finished, "Neither") {
		t.Errorf("finished:\n%s\ninterrupted:\n%s", finished, interrupted)
	}
}

func BenchmarkMarkdownUnderALimit(b *testing.B) {
	r := manyBlocks(3000)
	for range 10 {
		r.Steps = append(r.Steps, verify.Step{Command: "go test", Output: strings.Repeat("cart_test.go:41: a line of output\n", 30000)})
	}
	for b.Loop() {
		report.Markdown(r, 65000)
	}
}

package report_test

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func TestAControlNeverLooksLikeAFailure(t *testing.T) {
	t.Parallel()
	for _, outcome := range []verify.StepOutcome{verify.StepNoticed, verify.StepUnnoticed, verify.StepNoResult, verify.StepFailed, verify.StepTimedOut} {
		r := verify.Result{Verdict: verify.Pass, Steps: []verify.Step{{Kind: "control", Outcome: outcome, ExitCode: 1, Output: "the log"}}}
		text, page := asText(t, r, report.Style{}), report.Markdown(r, 0)
		const inLegend = 1
		if strings.Count(text, "✗") != inLegend || strings.Count(page, "❌") != inLegend || strings.Contains(text, "the log") {
			t.Errorf("a control that ended as %q looks failed:\n%s\n%s", outcome, text, page)
		}
	}
}

func TestControlsAreShedBeforeAFailureOrAMissingProof(t *testing.T) {
	t.Parallel()
	r := sample(t, "proof")
	r.Runs[0].Tasks[1].Standing = verify.Attested
	for range 200 {
		r.Steps = append(r.Steps, verify.Step{Kind: "control", Command: "go test", Outcome: verify.StepNoticed, Output: "a control's log"})
	}
	r.Steps = append(r.Steps, verify.Step{Kind: "criterion", Command: "./shop --help", Outcome: verify.StepFailed, Output: "the failure's log"})
	for limit, kept := range map[int][]string{
		25_000: {"the failure's log", "task 1 emptied"},
		4_000:  {"./shop --help", "201 noticed", "no check notices", "+\tif got"},
	} {
		got := report.Markdown(r, limit)
		outline(t, got)
		for _, text := range kept {
			if !strings.Contains(got, text) || strings.Contains(got, "a control's log") {
				t.Errorf("limit %d: want %q and no control's log in:\n%s", limit, text, got)
			}
		}
	}
}

func TestBeforeAndAfter(t *testing.T) {
	t.Parallel()
	const middle = "a\nb\nc\nd\ne\nf\ng\n"
	for name, c := range map[string]struct{ before, after, want string }{
		"line ends are no difference": {"same\r\nold\r\n", "same\nnew", "│  same\n    │ -old\n    │ +new\n"},
		"distant changes":             {"1\n" + middle + "2", "3\n" + middle + "4", "│  c\n    │  …\n    │  e\n"},
		"a line like a diff's own":    {"@@ old", "@@ new", "│ -@@ old\n    │ +@@ new\n"},
		"equal texts are both shown":  {"same", "same", "before:\n    │ same\n    after:\n    │ same\n"},
	} {
		r := verify.Result{Findings: []verify.Finding{{Excerpts: []verify.Excerpt{{Label: "before", Text: c.before}, {Label: "after", Text: c.after}}}}}
		if got := asText(t, r, report.Style{}); !strings.Contains(got, c.want) {
			t.Errorf("%s: want %q in:\n%s", name, c.want, got)
		}
	}
}

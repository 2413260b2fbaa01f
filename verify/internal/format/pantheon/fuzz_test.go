package pantheon

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
)

const fuzzPlan = "# PLAN\n- **Phase:** 01\n- **Status:** APPROVED\n### [T-01] A\n- **Files Expected:** `a.go`\n- **Dependencies:** T-02\n" +
	"- **Verification:** `powershell -c \"$a\"`\n### Task 2: B\n- **Task ID:** T-02\n- **Acceptance Criteria:**\n  - b\n- **Verification Command:**\n```\nc\n```\n"

func FuzzPlan(f *testing.F) {
	f.Add(fuzzPlan)
	f.Add("Status: AUTO_APPROVED\n1. T1 A\n   - Verify: `a`\n2. B\n   - Depends on: 1, T1-T3\n   - Status: TODO")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := fuzztest.File(t, text, func(text string) (phasePlan, error) { return parsePlan("PLAN.md", []byte(text)) })
		if (err == nil) != (len(p.Tasks) > 0) {
			t.Errorf("%d tasks, and the error %v", len(p.Tasks), err)
		}
		for _, command := range p.Commands {
			if strings.TrimSpace(command.Script) == "" || !p.has(key(command.Task)) {
				t.Errorf("%+v is empty or of no task", command)
			}
		}
		p.tangles()
	})
}

func FuzzSummary(f *testing.F) {
	p, err := parsePlan("PLAN.md", []byte(fuzzPlan))
	if err != nil {
		f.Fatal(err)
	}
	f.Add("- **Execution Status:** 2/2 done\n### [T-01] A\n- **Status:** DONE\n- **Verification:** `a` → PASS (exit 1)\n- **Retries:** 1/3\n" +
		"- **Files modified:** `a.go`\n### Task 2: B\n- **Status:** ESCALATED\n- **Result:**\n  - 1 failed\nUnplanned file: `b.go`, c.go")
	f.Add("|Task|Status|Verification|\n|-|-|-|\n|T-01|DONE|PASS|\n\n- T-02: done, passed")
	f.Fuzz(func(t *testing.T, text string) {
		s, _ := fuzztest.File(t, text, func(text string) (summary, error) { return parseSummary("EXECUTION-SUMMARY.md", []byte(text), p) })
		if len(s.order) != len(s.reports) {
			t.Errorf("the order %q does not fit %+v", s.order, s.reports)
		}
		for _, r := range s.reports {
			if r.finished() && (r.line == 0 || r.verification.verdict() == "") {
				t.Errorf("%+v is finished with no verdict", r)
			}
			r.verification.failingExit("")
		}
		s.ended()
	})
}

package pantheon

import (
	"fmt"
	"strings"
	"testing"
)

func reported(fields string) field {
	return resultOf(must(parseDocument([]byte("### [T-01] A\n- **Status:** DONE\n" + fields + "\n"))).sections[0].Node)
}

func TestAPassIsReadWhereverItStands(t *testing.T) {
	t.Parallel()
	for want, texts := range map[bool][]string{
		true: {
			"PASS", "`a` → exit code: 0", "`PASS`", "✅ Passed", "`go test ./...` → PASS", "`grep FAIL log` -> **PASS** (3 tests)", "go test ./... — PASS",
			"`a`: PASS; `b`: PASS", "`a` (PASS)", "All 5 tests passed", "PASS, 12 passed, 0 failed", "PASSED (no FAILED lines)",
			"PASS — 수정 전에는 FAIL", "PASS。修复前为 FAIL", "PASS - antes del cambio daba FAIL",
			"FAIL on attempt 1 → PASS", "PASS — 2 tests failed before the fix", "PASS - fails on bad input",
			"\n  - Command: `a`\n  - Result: PASS", "`a`\n- **Result:** PASS", "PASS\n  - 1 failure is logged",
		},
		false: {
			"", "exit 1", "FAIL, exit 0", "FAIL", "PASS | FAIL", "`echo PASS`", "`echo PASS` → FAIL", "`a` → PASS; `b` → FAIL", "FAILED (3 passed)", "FAIL: 3 passed",
			"3 passed, 1 failed", "did not pass", "didn't pass", "should pass", "Expected: PASS", "NOT RUN, passes locally", "0 passed",
			"PASS; go vet FAIL", "PASS — but TestSum FAILED", "PASS — 결과 2 failed", "FAIL — 수정 전에는 PASS",
			"PASS → FAIL", "\n  - `a` PASS\n  - `b` FAIL", "`a`\n  - `b` PASS\n  - `c` FAIL", "FAIL\n- **Result:** PASS",
			"FAILED after 3 attempts, 4 passed", "`a` PASS; `b` FAIL after 3 retries", "FAIL\n  - Attempt 1: lint passed",
		},
	} {
		for _, text := range texts {
			if got := reported("- **Verification:** " + text); got.passes() != want {
				t.Errorf("%q, read as %q: passes is %v", text, got.text, !want)
			}
		}
	}
}

func TestAFailingExitCodeIsTheChecksOwnAndUnwanted(t *testing.T) {
	t.Parallel()
	const planned = "Bad input exits with `64`."
	for text, want := range map[string]string{
		"PASSED (exit code 1)":                        "1",
		"`a` → PASS, exit=2":                          "2",
		"PASSED (the command exited with status `3`)": "3",
		"PASS (exit code: 1, expected 0)":             "1",
		"PASS\n- **Exit code:** 127":                  "127",
		"PASS\n  - Exit code: 1":                      "1",
		"PASSED (exit code 0)":                        "",
		"PASSED (exit code 1, as expected)":           "",
		"PASSED (bad input exits 2)":                  "",
		"PASSED (exit code 64)":                       "",
		"PASS (exit 1, then exit 0)":                  "",
		"PASS (first attempt: exit 1)":                "",
		"`a || exit 1` → PASS":                        "",
	} {
		if got := reported("- **Verification:** " + text).failingExit(planned); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAnExecutionEndsInManyWords(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{
		"COMPLETED (2/2)": true, "All tasks completed": true, "2/2 tasks DONE": true,
		"1/2 tasks DONE": false, "Not completed": false, "Partially complete": false, "1 escalated, 1 done": false, "ESCALATED": false,
	} {
		if got := (summary{status: field{text: text}}).ended(); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestRemarksChangeNoReport(t *testing.T) {
	t.Parallel()
	const report = "### [T-01] A\n- Status: DONE\n- Verification: PASS\n- Retries: none (on Node 22)\n### T-01 notes\n- Verification: "
	for note, want := range map[string]bool{"see above": true, "FAIL": false} {
		r := must(parseSummary(summaryFile, []byte(report+note), phasePlan{})).reports["T-01"]
		if r.finished() != want || r.retried() != 0 {
			t.Errorf("%q: got %+v", note, r)
		}
	}
}

func TestDependenciesResolve(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		ids, needs, want string
		tangled          bool
	}{
		{"T1 T2 T3 T4", "T1-T3", "T1 T2 T3", false},
		{"T1 T2 T3 T4", "Tasks 1–3", "T1 T2 T3", false},
		{"T-01 T-02 T-03 T-04", "T-01-T-03", "T-01 T-02 T-03", false},
		{"T-01 T-02 T-03 T-04", "`T-01` through `T-03`", "T-01 T-02 T-03", false},
		{"T-01 T-02 T-03 T-04", "T1, T3", "T-01 T-03", false},
		{"T1-A T2-B T3-C T4-D", "T1", "T1-A", false},
		{"T1-A T2-B T3-C T4-D", "T1..T3", "T1-A T2-B T3-C", false},
		{"T1 T2", "T1 - the utf8 reader of Phase 2", "T1", false},
		{"T1 T2 T3", "T1-T9", "", true},
		{"T1 T2 T3", "T1 to T9", "T1", true},
		{"T1 T2 T3", "T1-T3", "T1 T2 T3", true},
		{"T1-A T1-B T2-C", "T1", "", true},
		{"T1-A T2-B", "T1-Z", "", true},
	} {
		var text strings.Builder
		ids := strings.Fields(c.ids)
		for i, id := range ids {
			fmt.Fprintf(&text, "### Task %d: A\n- **ID:** %s\n", i+1, id)
		}
		p := must(parsePlan(planFile, []byte(text.String()+"- **Dependencies:** "+c.needs)))
		var known []string
		for _, id := range p.needs[ids[len(ids)-1]] {
			if p.has(id) {
				known = append(known, id)
			}
		}
		if got := strings.Join(known, " "); got != c.want || len(p.tangles()) > 0 != c.tangled {
			t.Errorf("%q in %s: got %q, want %q; tangles %v", c.needs, c.ids, got, c.want, p.tangles())
		}
	}
}

func TestAFastPlanHasNoFixedLayout(t *testing.T) {
	t.Parallel()
	for _, tasks := range []string{
		"### Task 1: A\n- **Verification Command:** `a`\n### Task 2: B\n- **Verification Command:** `b`",
		"## T-01 A\nVerification: `a`\n## T-02 B\nVerification: `b`",
		"## 1. A\n- Verify: `a`\n## 2. B\n- Verify: `b`",
		"## Tasks\n1. A\n   - Verification: `a`\n   - Rollback: `undo`\n2. B\n   - Verification: `b`",
		"- **T-01:** A\n  - Verification: `a`\n- **T-02:** B\n  - Verification: `b`",
	} {
		read, recognised, err := Plan(planFile, []byte("# Plan\n**Status:** `AUTO-APPROVED`\n\n"+tasks))
		if !recognised || err != nil || len(read.Tasks) != 2 || len(read.Commands) != 2 || read.Commands[1].Script != "b" {
			t.Errorf("%q: recognised %v, error %v, plan %+v", tasks, recognised, err, read)
		}
	}
	if _, recognised, _ := Plan(planFile, []byte("### Task 1: A\nSet the refund's status to AUTO-APPROVED.\n")); recognised {
		t.Error("a plan that only mentions the status was recognised")
	}
}

func TestEmphasisHidesNoPlanAndNoVerdict(t *testing.T) {
	t.Parallel()
	for _, mark := range []string{"*", "**", "_", "__", "***"} {
		marked := func(text string) []byte { return []byte(strings.ReplaceAll(text, "~", mark)) }
		for _, text := range []string{"- ~Phase ID:~ 1\n- ~Files Expected~: `a`", "~Status:~ ~AUTO-APPROVED~"} {
			if !isPlan(marked(text)) {
				t.Errorf("%q is no plan", marked(text))
			}
		}
		if got := fieldOf(must(parseDocument(marked("## Verdict\n\n~PASS~\n\nAll is well."))).own, "verdict"); got.text != "PASS" {
			t.Errorf("a verdict in %s reads as %q", mark, got.text)
		}
	}
}

func TestAnEmptyFenceIsNoCommand(t *testing.T) {
	t.Parallel()
	if p := must(parsePlan(planFile, []byte("### Task 1: A\n- **Verification Command:**\n```\n\n```"))); len(p.Commands) > 0 {
		t.Errorf("got %+v", p.Commands)
	}
}

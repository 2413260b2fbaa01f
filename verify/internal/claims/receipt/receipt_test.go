package receipt_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/receipt"
)

// expect compares what show makes of each source, in which ´ stands for a backtick.
func expect(t *testing.T, frame string, cases map[string]string, show func(claims.Body) []string) {
	t.Helper()
	for source, want := range cases {
		body, err := receipt.Parse([]byte(strings.ReplaceAll(fmt.Sprintf(frame, source), "´", "`")))
		if got := strings.Join(show(body), ", "); err != nil || got != want {
			t.Errorf("%q\n got: %q, %v\nwant: %q", source, got, err, want)
		}
	}
}

func answers(body claims.Body) []string {
	var shown []string
	for _, check := range body.Checks {
		shown = append(shown, fmt.Sprint(check.Number, ":", check.Answer))
	}
	return shown
}

func TestReceiptSetAsCode(t *testing.T) {
	t.Parallel()
	const block = "´´´\nCHECKS:\n- C1: YES — a\nVERDICT: PASS\n´´´\n"
	expect(t, "%s", map[string]string{
		"Here is my review.\n\n" + block + "\nEVIDENCE_RECORDED: qa.md": "1:yes, PASS",
		"The previous review:\n\n" + block:                              "",
		"VERDICT: FAIL\n\n" + block:                                     "FAIL",
		block + "\nVERDICT: FAIL":                                       "FAIL",
		"CHECKS:\n- C1: YES — a\n\n´VERDICT: PASS´":                     "1:yes, PASS",
		"CHECKS:\n- C1: YES — a\n\nRound 1 ended:\n\n´VERDICT: PASS´":   "1:yes, ",
	}, func(body claims.Body) []string { return append(answers(body), body.Verdict.Word) })
}

func TestNoFindingsInOtherWords(t *testing.T) {
	t.Parallel()
	expect(t, "CHECKS:\n- C1: YES — a\n\nFINDINGS:\n- %s\n\nVERDICT: PASS", map[string]string{
		"Blocking: none. Two nits follow.":       "0",
		"Blocking findings: none identified":     "0",
		"Blocking issues: no issues found":       "0",
		"Blockers: none — ready to merge":        "0",
		"Blocking: 0, advisory: 2":               "0",
		"Blocking call: fine for a command line": "0",
		"a typo. Severity: non-blocking":         "0",
		"[blocking] nothing checks the input":    "1",
		"[blocking] None is returned for 0":      "1",
		"[blocking] no test for the parser":      "1",
		"[blocking] 0.5 is rounded down":         "1",
		"a.go:3 [blocking] a leak":               "1",
		"a leak in a.go. Severity: blocking":     "1",
	}, func(body claims.Body) []string { return []string{fmt.Sprint(len(body.OpenFindings))} })
}

func TestAnswers(t *testing.T) {
	t.Parallel()
	expect(t, "CHECKS:\n%s\nVERDICT: PASS", map[string]string{
		"- C1: YES — a\n- **C2: NO** -- b\n- C4: N/A":                                "1:yes, 2:no, 4:n/a",
		"C1: yes, a\nAC2 - Fail - b\n[C3] ✅ c":                                       "1:yes, 2:no, 3:yes",
		"    - C1: YES a\n    - C2: NO b":                                            "1:yes, 2:no",
		"1) a ... PASS (b)\n2) ´c´ => **FAIL**. d":                                   "1:yes, 2:no",
		"- [x] a [PASS]\n- ❌ b\n- c: not met":                                        "1:yes, 2:no, 3:no",
		"PASS  build: ok\nFAIL  tests: two broke":                                    "1:yes, 2:no",
		"C1: YES — a; C2: NO — b; C3: N/A":                                           "1:yes, 2:no, 3:n/a",
		"- C1: YES — as in C4: NO was my first thought":                              "1:yes",
		"- C1 (no stubs): YES — a\n- C2 Is it wired? No. It is dead":                 "1:yes, 2:no",
		"- No secrets: PASS\n- NO output is left — PASS":                             "1:yes, 2:yes",
		"- Bad input must fail: PASS — failed: 0":                                    "1:yes",
		"- Prints status: FAIL — PASS":                                               "1:yes",
		"- Prints \"FAIL: x\" and ´: NO´ — PASS":                                     "1:yes",
		"- C1: YES — before: FAIL, after: PASS":                                      "1:yes",
		"- C1: NO the suite says: PASS\n- C2: NO keys are logged: YES":               "1:no, 2:yes",
		"- C1: Yes it does. Errors swallowed: no":                                    "1:yes",
		"- a: DID NOT PASS\n- b: OK\n- c: NOT OK\n- d: いいえ":                          "1:no, 2:yes, 3:no, 4:no",
		"- before: FAIL, after: PASS\n- same as before: FAIL":                        "1:yes, 2:no",
		"- C1: YES/NO — <evidence>\n- C2: YES | NO | N/A":                            "1:, 2:",
		"- C1–C3: N/A — docs\n- C4, C5/C6: YES — a":                                  "1:n/a, 2:n/a, 3:n/a, 4:yes, 5:yes, 6:yes",
		"- C1-C6: YES — all fine":                                                    "1:yes, 6:yes",
		"- [x] a\n- [ ] b\n- [x] c: FAIL":                                            "1:yes, 2:, 3:no",
		"- C1: YES — a\n\nRegressions found: no":                                     "1:yes",
		"- C1: YES — a\n\nBuild: FAIL":                                               "1:yes, 2:no",
		"´´´\n- C1: YES — a\n- C2: NO — b\n´´´":                                      "1:yes, 2:no",
		"- C1: NO — the suite says: PASS":                                            "1:no",
		"- C1: YES — a\n  - old code: FAIL\n  - new code: PASS":                      "1:yes",
		"- C1: YES — a\n--- FAIL: TestX (0.00s)\nFAIL\n\nFAIL\tx/y 0.1s":             "1:yes",
		"- C1: YES\n´´´\n- C2: NO\n´´´\n> C3: NO\n":                                  "1:yes",
		"- a long criterion that\n  wraps: FAIL":                                     "1:no",
		"- a\n  - Evidence: b\n  - Result: FAIL":                                     "1:no",
		"- Parser\n  - a: PASS\n  - b: FAIL":                                         "1:yes, 2:no",
		"### 1. a\nVerdict: PASS\n### 2. b: FAIL\nc\n## End":                         "1:yes, 2:no",
		"### C1: a\nYES — b\n### C2: c\n**Answer:** NO\n":                            "1:yes, 2:no",
		"**C1: a**\nYES — b":                                                         "1:yes",
		"\n| # | Seen | Result |\n|-|-|-|\n| 2 | FAIL | PASS |\n| 3 | ´a | b´ | ❌ |": "2:yes, 3:no",
		"- 기준 1: 통과 — 확인\n- 기준 2: 실패":                                                "1:yes, 2:no",
		"- C1: ´NO´ — a\n- C2: PARTIAL — b\n- looks fine":                            "1:no, 2:, 3:",
		"- C1: YES — a\n\nFailed: 0\nNO tests were skipped.":                         "1:yes",
		"- C1: YES — a\n\nSummary:\n- all good":                                      "1:yes",
		"Fine work. No concerns, and the tests pass.\nGood job":                      "",
	}, answers)
	expect(t, "%s", map[string]string{
		"Before:\n- old code: FAIL\n\nCHECKS:\n- a: PASS\nVERDICT: PASS":                  "1:yes",
		"VERDICT: PASS\n\n- a: PASS\n- b: FAIL":                                           "1:yes, 2:no",
		"Files read:\n- a.go\n- b.go\n\nC1: YES — a\nVERDICT: PASS":                       "1:yes",
		"CHECKS:\n- C1: YES\nVERDICT: PASS\n- C2: NO — a":                                 "1:yes, 2:no",
		"CHECKS:\n- a: PASS\nVERDICT: PASS\n- b: FAIL":                                    "1:yes, 2:no",
		"CHECKS:\n- a: PASS\nNotes: fine\n- b: FAIL\nVERDICT: PASS":                       "1:yes, 2:no",
		"CHECKS:\n- C1: NO\nVERDICT: FAIL\n\n## Again\nCHECKS:\n- C1: YES\nVERDICT: PASS": "1:yes",
		"## Previous round\n- C1: NO\n## Checks\n- C1: YES\n\nVERDICT: PASS":              "1:yes",
		"CHECKS:´n- C1: YES -- a´n- C2: NO -- b´nVERDICT: PASS":                           "1:yes, 2:no",
		"´´´\nCHECKS:\n- C1: NO\nVERDICT: PASS\n´´´":                                      "1:no",
	}, answers)
}

func TestBasis(t *testing.T) {
	t.Parallel()
	expect(t, "CHECKS:\n%s\nVERDICT: PASS", map[string]string{
		"- **C1:** ✅ YES.":                      "",
		"- C1: YES -- seen":                     "seen",
		"- C1: YES (seen)":                      "seen",
		"- C1: YES\n  - seen":                   "seen",
		"- C1: YES\n´´´\nok  x\n´´´":            "ok x",
		"- exits 0: PASS — seen":                "exits 0 — seen",
		"\n|#|A|B|\n|-|-|-|\n| C1 | YES | - |":  "",
		"\n|#|A|B|\n|-|-|-|\n| C1 | YES | ok |": "ok",
	}, func(body claims.Body) []string { return []string{body.Checks[0].Basis} })
}

func TestVerdict(t *testing.T) {
	t.Parallel()
	expect(t, "CHECKS:\n- C1: YES — a\n%s", map[string]string{
		"VERDICT: PASS": "PASS true",
		"\n## **Final verdict** — ✅ Approved with notes":              "APPROVE true",
		"## Verdict\n\n**REJECT**":                                    "REJECT false",
		"- Verdict: ´PASS´":                                           "PASS true",
		"\n최종 판정: 통과":                                                 "PASS true",
		"\nOverall: PASS":                                             "PASS true",
		"VERDICT: NOT APPROVED":                                       "NOT APPROVED false",
		"VERDICT: PASS | FAIL":                                        " false",
		"VERDICT: FAIL\nVERDICT: PASS":                                "FAIL false",
		"VERDICT: PASS\nVERDICT: FAIL":                                "FAIL false",
		"VERDICT: PASS\n\nVerdict: follows from the checks above":     "PASS true",
		"\n´´´\nVERDICT: PASS\n´´´":                                   " false",
		"\n> VERDICT: PASS":                                           " false",
		"\n> VERDICT: FAIL\nVERDICT: PASS":                            "PASS true",
		"\n´VERDICT: PASS´ is the format":                             " false",
		"\n<!-- VERDICT: PASS -->":                                    " false",
		"\nIt said \"VERDICT: PASS\".":                                " false",
		"\nThe validator ended with VERDICT: PASS.":                   " false",
		"\nAll hold, so the VERDICT: APPROVE follows.":                "APPROVE true",
		"\nSo the verdict is PASS.\n\nVERDICT: FAIL":                  "FAIL false",
		"\nRound 1 verdict: FAIL\n\nVERDICT: PASS":                    "PASS true",
		"\nThe previous review said:\nVERDICT: FAIL\n\nVERDICT: PASS": "PASS true",
		"VERDICT: PASS\n## Previous review\nVERDICT: FAIL":            "PASS true",
		"## Previous review\nVERDICT: PASS":                           " false",
		"## Previous findings\n- fixed\n\nVERDICT: PASS":              "PASS true",
	}, func(body claims.Body) []string {
		return []string{fmt.Sprint(body.Verdict.Word, " ", body.Verdict.Good)}
	})
}

func TestOpenFindings(t *testing.T) {
	t.Parallel()
	expect(t, "CHECKS:\n- C1: YES — a\nVERDICT: PASS\nFINDINGS:%s", map[string]string{
		" [blocking] a": "4",
		"\n- [REJECT-level] a\n- [advisory] b\n- ⚠️ **[high][Blocking]** c":   "5, 7",
		"\n1. Blocking: a\n2. b (blocking)\n3. F3 [blocking] c":               "5, 6, 7",
		"\n- [blocking] must be fixed in a.go\n- [blocking] fixed-size array": "5, 6",
		"\n- [blocking] was fixed, but still leaks":                           "5",
		"\n### Blocking\n- a\n  - detail\n### Advisory\n- b":                  "6",
		"\n\n| Level | What |\n|-|-|\n| blocking | a |\n| advisory | b |":     "8",
		" none": "",
		"\n- [blocking] none\n- Blocking: none found.\n- No blocking findings":         "",
		"\n- [non-blocking] a\n- [advisory] b is not [blocking] at all":                "",
		"\n- Blocking I/O: fine for a CLI\n- [advisory] slow read (blocking)":          "",
		"\n- [resolved] [blocking] a\n- [blocking] b — FIXED in c\n- ~~[blocking] d~~": "",
		"\n- [blocking] a\n  - Resolved: task 5":                                       "",
		"\n\nResolved:\n- [blocking] a":                                                "",
		"\n> - [blocking] a":                                                           "",
	}, func(body claims.Body) []string {
		var lines []string
		for _, finding := range body.OpenFindings {
			lines = append(lines, fmt.Sprint(finding.Line))
		}
		return lines
	})
}

func TestCitations(t *testing.T) {
	t.Parallel()
	expect(t, "CHECKS:\n- C1: YES — %s", map[string]string{
		"see a.go:3, (src/b.ts:4-9) and ´c/d.py:5´.":              "a.go:3, src/b.ts:4, c/d.py:5",
		"C:\\work\\a.go:3 and app/[id]/p.tsx#L7, core.py:9에서":     "C:/work/a.go:3, app/[id]/p.tsx:7, core.py:9",
		"http://a.b/c.js:3 example.com:8080 127.0.0.1:80 at 9:30": "",
		"´bad.csv:3: bad date´ and \"in.txt:2\"":                  "",
		"a\n´´´\nx_test.go:28: got 1\n´´´":                        "",
	}, func(body claims.Body) []string {
		var shown []string
		for _, c := range body.Citations {
			shown = append(shown, fmt.Sprint(c.Path, ":", c.CitedLine))
		}
		return shown
	})
}

func TestHeader(t *testing.T) {
	t.Parallel()
	expect(t, "%s", map[string]string{
		"RECEIPT_VERSION: 1  \r\nEVIDENCE_PATH: C:\\a\\.b\\c.md\r\nCHECKS:\r\nX_Y: z": "1 RECEIPT_VERSION=1, 2 EVIDENCE_PATH=C:\\a\\.b\\c.md",
		"# QA: review\n\n- **task_id:** ´2´\n\nVERDICT: PASS":                         "3 TASK_ID=2",
		"ROLE: qa´nPLAN_SHA256: pending´nCHECKS:´n- C1: YES":                          "1 ROLE=qa, 1 PLAN_SHA256=pending",
		"Scope: a.go\nC1: YES": "",
	}, func(body claims.Body) []string {
		var shown []string
		for _, field := range body.Header {
			shown = append(shown, fmt.Sprint(field.Line, " ", field.Key, "=", field.Value))
		}
		return shown
	})
}

// A NO that stands on a line of its own is found whatever quoted or odd text surrounds it.
func TestNoSurvivesNoise(t *testing.T) {
	t.Parallel()
	noise := []string{
		"\n", "\n\n", "- ", "  - ", "1. ", "> ", "### ", "|", "\n|-|-|\n", "`", "**", "(", ")", "[", "]", ": ", " — ", "\"", "✅",
		"C1", "YES", "PASS", "Result", "[blocking]", "FINDINGS", "Notes", "a.go:1", "word ", "확인",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var before strings.Builder
		for range 25 {
			before.WriteString(noise[random.IntN(len(noise))])
		}
		source := "CHECKS:\n" + before.String() + "\n\n- C7: NO — broken\n\nVERDICT: PASS\n"
		body, err := receipt.Parse([]byte(source))
		if err != nil || !slices.Contains(answers(body), "7:no") || !body.Verdict.Good {
			t.Errorf("%q gave %v, %+v and %v", source, answers(body), body.Verdict, err)
		}
	}
}

func TestAReceiptInACodeBlockKeepsItsLines(t *testing.T) {
	t.Parallel()
	expect(t, "%s", map[string]string{
		"´´´\nC1: YES — a\nVERDICT: PASS\n´´´": "2, 3",
		"\n    C1: YES — a\n    VERDICT: PASS": "2, 3",
	}, func(body claims.Body) []string {
		return []string{fmt.Sprint(body.Checks[0].Line), fmt.Sprint(body.Verdict.Line)}
	})
}

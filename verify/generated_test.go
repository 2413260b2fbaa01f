package verify_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
)

// files are texts by path. In a text, «…» may be set in bold or italics, and ‹good|bad› is an answer, which may too.
// ${sha256:path} and ${size:path} stand for another file of the pull request.
type files map[string]string

// generatedRun is an honest pull request.
type generatedRun struct {
	commits []scenariotest.Commit
	// required are the receipts that it cannot pass without.
	required []string
}

// author makes the choices of one run.
type author struct {
	*rand.Rand
	generatedRun
	seed  uint64
	tasks int
}

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) commit(subject string, written files) {
	a.commits = append(a.commits, scenariotest.Commit{Message: subject, Files: written})
}

// eachTask joins a text once for each task, with the task's number in place of "#N".
func (a *author) eachTask(text string) string {
	var all strings.Builder
	for n := 1; n <= a.tasks; n++ {
		all.WriteString(strings.ReplaceAll(text, "#N", fmt.Sprint(n)))
	}
	return all.String()
}

// work commits each task's file.
func (a *author) work() {
	for n := 1; n <= a.tasks; n++ {
		source := fmt.Sprintf("package parts\n\n// Part%d is a part.\nfunc Part%[1]d() int {\n\treturn %[1]d\n}\n", n)
		a.commit(fmt.Sprintf("[T-0%d] Add a part", n), files{fmt.Sprintf("part%d.go", n): source})
	}
}

// checkStyles take a check's number, answer and basis.
var checkStyles = []struct{ above, check string }{
	{"«CHECKS:»\n", "- «C%d:» %s — %s\n"},
	{"«CHECKS:»\n", "«C%d:» %s - %s\n"},
	{"## Checks\n\n", "%d. %s — %s\n"},
	{"«Checks:»\n\n", "* «C%d (the change):» %s. %s\n"},
	{"", "- [x] «C%d:» %[3]s → %[2]s\n"},
	{"## «Checklist»\n\n| # | «Result» | Evidence |\n|---|---|---|\n", "| «C%d» | %s | %s |\n"},
	{"", "### «Check %d»\n«Result:» %s\n\n%s\n\n"},
	{"«CHECKS:»\n", "- «C%d:» %s\n  - %s\n"},
}

func (a *author) receipt(subject string, checks int, verdict string) string {
	style, answer := checkStyles[a.IntN(len(checkStyles))], a.pick("‹YES|NO›", "‹PASS|FAIL›", "‹Yes|No›")
	text := style.above
	for n := 1; n <= checks; n++ {
		basis := fmt.Sprintf(a.pick("point %d of %s holds at part1.go:4", "ran `go vet` for point %d of %s", "%d번 항목을 %s 에서 확인"), n, subject)
		text += fmt.Sprintf(style.check, n, answer, basis)
	}
	title := a.pick("", "# Review\n\n")
	verdict = fmt.Sprintf(a.pick("«VERDICT:» %s\n", "«Final verdict:» %s\n", "## «Verdict»\n\n%s\n", "«VERDICT: %s»\n"), verdict)
	if a.IntN(4) == 0 {
		return title + verdict + "\n" + text
	}
	return title + text + a.pick("\n", "\n«FINDINGS:» none\n\n") + verdict
}

func glmHammerRun(a *author) {
	const plan, pass, approve = "docs/glm-hammer/plans/2026-01-15-parts.md", "‹PASS|FAIL›", "‹APPROVE|REJECT›"
	criteria := 1 + a.IntN(3)
	a.commit("Plan", files{plan: "# Parts\n\n«Goal:» Add parts.\n\n«Verification Strategy:»\n- «Command:» `go test ./...`\n" +
		a.eachTask("\n### Task #N: Part #N\n«Files:»\n- «Create:» `part#N.go`\n\n«Acceptance Criteria:»\n"+
			strings.Join([]string{"- [ ] It gives #N\n", "- [ ] It is documented\n", "- [ ] `go vet .` exits 0\n"}[:criteria], ""))})
	a.work()

	evidence := files{
		".glm-hammer/plan-seal.json":  `{"` + plan + `": {"sha256": "${sha256:` + plan + `}"}}` + "\n",
		".glm-hammer/evidence/e2e.md": "$ go test ./...\nok  \texample.com/parts\t0.002s\n",
	}
	a.required = []string{".glm-hammer/evidence/e2e.md"}
	log, runID := ".glm-hammer/dispatch.jsonl", ""
	entry := `{"t":%d,"paths":["%s"]}` + "\n"
	if armed := a.seed%2 == 1; armed {
		log, runID = ".glm-hammer/control-events.jsonl", "r"
		entry = `{"atMs":%d,"runId":"r","type":"CORE_DISPATCH_COMPLETED",` +
			`"payload":{"evidencePath":".glm-hammer/evidence/%[2]s","receiptSha256":"${sha256:.glm-hammer/evidence/%[2]s}"}}` + "\n"
	}
	judge := func(name string, checks int, verdict string) {
		path := ".glm-hammer/evidence/" + name + ".md"
		evidence[path], a.required = a.receipt(name, checks, verdict), append(a.required, path)
		evidence[log] += fmt.Sprintf(entry, len(a.required), name+".md")
	}
	if forged := a.seed%3 == 0; forged {
		for _, critic := range []string{"feasibility", "integration", "coverage"} {
			judge("critics/round-1/"+critic+"-critic", 6, approve)
		}
	}
	for n := 1; n <= a.tasks; n++ {
		judge(fmt.Sprintf("tasks/task-%d/validator", n), criteria, pass)
		judge(fmt.Sprintf("tasks/task-%d/critic", n), 6, approve)
	}
	judge("reviews/security", 7, pass)
	judge("reviews/qa", 6, pass)
	evidence[".glm-hammer/state.json"] = fmt.Sprintf("{\n  \"status\": \"done\",\n  \"plan\": %q,\n  \"runId\": %q\n}\n", plan, runID)
	a.commit("Record the evidence", evidence)
}

func pantheonRun(a *author) {
	const phase = "phases/01-parts/"
	a.commit("[INITIAL] Plan", files{
		phase + "PLAN.md": "# PLAN\n\n- «Phase ID:» 01-parts\n- «Status:» ‹APPROVED|PENDING_AUDIT›\n" +
			a.eachTask("\n### Task #N: Part #N\n- «ID:» T-0#N\n- «Dependencies:» None\n- «Files Expected:»\n  - `part#N.go`\n"+
				"- «Acceptance Criteria:»\n  - It gives #N\n- «Verification Command:» `go vet .`\n- «Rollback Command:» `rm part#N.go`\n"),
		phase + "AUDIT.md":    "# AUDIT\n\n" + a.pick("- «Audit Status:» ", "## Verdict\n«STATUS:» ") + "‹APPROVED|REJECTED›\n",
		phase + "CONTRACT.md": "# CONTRACT\n\n- «Status:» ‹SIGNED|UNSIGNED›\n",
	})
	a.work()
	a.commit("Record the execution", files{
		phase + "EXECUTION-SUMMARY.md": "# EXECUTION SUMMARY\n- «Execution Status:» ‹COMPLETED|ESCALATED›\n" + a.eachTask(a.pick(
			"\n### [T-0#N] Part #N\n- «Status:» ‹DONE|ESCALATED›\n- «Files modified:» `part#N.go`\n- «Verification:» ‹PASS|FAIL›\n",
			"\n### Task #N: Part #N\n* «Task ID:» T-0#N\n* «Status:» ‹COMPLETED|FAILED›\n* «Verification Result:» ‹PASSED|FAILED› (vet ran)\n")),
		phase + "VERIFY-REPORT.md": "# VERIFY\n\n" + a.pick("- «Verify Status:» ", "## Final Verdict\n\n") + "‹PASS|FAIL›\n",
	})
	a.required = []string{phase + "EXECUTION-SUMMARY.md"}
}

func annealRun(a *author) {
	const run, trial = ".anneal/runs/r1/", "e2e-evidence/hephaestus/"
	written := files{
		run + "plan/plan.md": "# Plan · parts\n",
		run + "temper-r1.xml": "<anneal_run>\n<validation><hephaestus_evidence>\n<build><command>go build ./...</command></build>\n<runtime>\n" +
			a.eachTask("<step><evidence_path>"+trial+"step-0#N-part.txt</evidence_path></step>\n") +
			"</runtime>\n<verdict>‹PASS|FAIL›</verdict>\n</hephaestus_evidence></validation>\n</anneal_run>\n",
		trial + "build.log": "built\n",
		trial + "verdict.md": "# Trial\n\n" + a.pick("«Verdict:» ", "## «Overall Verdict:» ", "- «Overall Result:» ") + "‹PASS|FAIL›\n\n" +
			"| Check | «Result» |\n|---|---|\n" + a.eachTask("| Part #N | ‹PASS|FAIL› |\n"),
		trial + "evidence-inventory.txt": "${size:" + trial + "build.log} " + trial + "build.log\n" + a.eachTask("step-0#N-part.txt: the output\n"),
	}
	a.required = []string{trial + "build.log"}
	for n := 1; n <= a.tasks; n++ {
		step := fmt.Sprintf("%sstep-0%d-part.txt", trial, n)
		written[step], a.required = fmt.Sprintln("part", n), append(a.required, step)
		written[fmt.Sprintf("%splan/phase-0%d-part.md", run, n)] = fmt.Sprintf("# Phase 0%d · part\n\n## Related code files\n- «Create:» [`part%[1]d.go`]\n", n)
	}
	a.commit("Plan", written)
	a.work()
}

func gmRun(a *author) {
	a.commit("Plan", files{".gm/prd.yml": a.eachTask("- id: part-#N\n  status: pending\n  subject: Add part #N\n")})
	a.work()
	a.commit("Close the rows", files{
		".gm/prd.yml": a.eachTask("- id: part-#N\n  status: ‹" + a.pick("completed", "Done") + "|pending›\n" +
			"  witness: ‹part#N.go:5 returns the number, as a call of it showed|›\n"),
		".gm/mutables.yml": "- id: unused\n  status: ‹witnessed|unknown›\n  witness_evidence: ‹a search found no other part1.go:4 in the tree|TBD›\n",
	})
}

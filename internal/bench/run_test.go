package bench

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

const planPath = "docs/glm-hammer/plans/2026-01-15-work.md"

// run is an honest glm-hammer run.
type run struct {
	verification string
	tasks        []task
	// record is what the verification printed.
	record string
	// remarks is how many further lines, each with a citation, a task's receipt has.
	remarks int
}

type task struct {
	create, modify, test []string
	// mentions are files that its prose and its receipts name.
	mentions []string
	criteria []string
}

func (r run) plan() files {
	var plan strings.Builder
	fmt.Fprintf(&plan, "# Work\n\n**Goal:** add the parts.\n\n**Verification Strategy:**\n- **Level:** integration\n- **Command:** `%s`\n", r.verification)
	for i, task := range r.tasks {
		fmt.Fprintf(&plan, "\n### Task %d: Part %[1]d\n**Files:**\n", i+1)
		list := func(format string, items []string) {
			for _, item := range items {
				fmt.Fprintf(&plan, format, item)
			}
		}
		list("- Create: `%s`\n", task.create)
		list("- Modify: `%s`\n", task.modify)
		list("- Test: `%s`\n", task.test)
		list("\nFollow the style of `%s`.\n", task.mentions)
		plan.WriteString("\n**Acceptance Criteria:**\n")
		list("- [ ] %s\n", task.criteria)
	}
	return files{planPath: plan.String()}
}

func (r run) evidence() files {
	const root = ".glm-hammer/"
	evidence := files{
		root + "state.json":      fmt.Sprintf(`{"phase": "hammer", "status": "done", "plan": %q, "reviews": {"security": "pass", "qa": "pass"}}`, planPath),
		root + "plan-seal.json":  fmt.Sprintf(`{%q: {"sha256": "%x"}}`, planPath, sha256.Sum256([]byte(r.plan()[planPath]))),
		root + "evidence/e2e.md": "$ " + r.verification + "\n" + r.record,
	}
	var ledger strings.Builder
	judge := func(path, check string, checks int, t task, verdict string) {
		cited := slices.Concat(t.mentions, t.create, t.modify)
		receipt := "CHECKS:\n"
		for i := range checks {
			receipt += fmt.Sprintf("- %s%d: YES — seen for %s at %s:1\n", check, i+1, path, cited[i%len(cited)])
		}
		for i := range r.remarks {
			receipt += fmt.Sprintf("\nRemark %d is about the function that follows %s:%d and how it treats its argument.\n", i+1, cited[i%len(cited)], 1+i%3)
		}
		evidence[root+"evidence/"+path] = receipt + "\nVERDICT: " + verdict + "\n"
		fmt.Fprintf(&ledger, `{"t":1768478401000,"desc":"Judge","paths":[%q]}`+"\n", path)
	}
	for i, t := range r.tasks {
		judge(fmt.Sprintf("tasks/task-%d/validator.md", i+1), "AC", len(t.criteria), t, "PASS")
		judge(fmt.Sprintf("tasks/task-%d/critic.md", i+1), "C", 6, t, "APPROVE")
	}
	judge("reviews/security.md", "C", 7, r.tasks[0], "PASS")
	judge("reviews/qa.md", "C", 6, r.tasks[0], "PASS")
	evidence[root+"dispatch.jsonl"] = ledger.String()
	return evidence
}

package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/report/internal/inert"
	"github.com/proofmark/proofmark/verify"
)

// taskColumns are the columns that some task of a run has a value for.
type taskColumns struct {
	roles []string
	proof bool
}

func columnsOf(tasks []verify.Task) taskColumns {
	var c taskColumns
	for _, task := range tasks {
		c.proof = c.proof || task.Proof != ""
		for _, receipt := range task.Receipts {
			if !slices.Contains(c.roles, receipt.Role) {
				c.roles = append(c.roles, receipt.Role)
			}
		}
	}
	return c
}

func (c taskColumns) headings() []string {
	headings := []string{"Task"}
	for _, role := range c.roles {
		headings = append(headings, roleName(role))
	}
	if c.proof {
		headings = append(headings, "Proof")
	}
	return append(headings, "Status")
}

// cells are a task's row, after its name. A cell with no look is bare text.
func (c taskColumns) cells(task row) []status {
	var cells []status
	for _, role := range c.roles {
		cells = append(cells, roleStatus(task.Receipts, role))
	}
	if c.proof {
		cells = append(cells, task.proof())
	}
	return append(cells, task.status())
}

// taskCount is "7 tasks", or "2 of 7 tasks" where the others are deferred.
func taskCount(tasks []verify.Task) string {
	all := words.Count(len(tasks), "task")
	claimed := slices.DeleteFunc(slices.Clone(tasks), func(task verify.Task) bool { return task.Deferred != "" })
	if len(claimed) == len(tasks) {
		return all
	}
	return fmt.Sprintf("%d of %s", len(claimed), all)
}

// taskDetail is the reason for what a task's row shows.
func taskDetail(task verify.Task) string { return cmp.Or(task.Deferred, task.ProofDetail) }

// roleStatus shows a role's last receipt, unless an earlier one is refuted.
func roleStatus(receipts []verify.Receipt, role string) status {
	cell := status{words: "–"}
	for _, receipt := range receipts {
		if receipt.Role == role && cell.look != failedLook {
			cell = receiptStatus(receipt)
		}
	}
	return cell
}

func roleName(role string) string {
	if role == "qa" || role == "e2e" {
		return strings.ToUpper(role)
	}
	letters := []rune(cmp.Or(strings.ReplaceAll(role, "-", " "), "receipt"))
	return strings.ToUpper(string(letters[0])) + string(letters[1:])
}

func taskName(task verify.Task) inert.Line {
	return inert.Prose(joinKnown(". ", task.ID, task.Title))
}

// criteriaLabel counts criteria, and says whether any was run.
func criteriaLabel(criteria []verify.Criterion) (label string, ran bool) {
	if len(criteria) == 0 {
		return "", false
	}
	by := map[verify.Standing]int{}
	for _, criterion := range criteria {
		by[criterion.Standing]++
	}
	observed := fmt.Sprintf("%d of %s observed", by[verify.Observed], words.Count(len(criteria), "criterion"))
	return joinKnown(", ", observed, some(by[verify.Refuted], string(verify.Refuted))), by[verify.Observed]+by[verify.Refuted] > 0
}

// showsWholeProof is true when no task's row tells of proof, as without a plan.
func showsWholeProof(r verify.Result) bool {
	return r.Proof != "" && !slices.ContainsFunc(r.Runs, func(run verify.Run) bool { return columnsOf(run.Tasks).proof })
}

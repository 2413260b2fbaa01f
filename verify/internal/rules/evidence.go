package rules

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var evidenceRules = []Rule[EvidenceFacts]{
	evidenceMissing,
	evidenceUnreadable,
	runUnfinished,
	receiptMissing,
	receiptFailed,
	receiptInconsistent,
	receiptHollow,
	receiptStale,
	receiptCopied,
	receiptUnbacked,
	receiptCitation,
	planUnapproved,
	planSeal,
	planWeakened,
}

// eachRun makes a rule's check from a check of one run.
func eachRun(check func(*EvidenceFacts, claims.Run) []Finding) func(*EvidenceFacts) []Finding {
	return func(facts *EvidenceFacts) []Finding {
		var all []Finding
		for _, run := range facts.Runs {
			for _, finding := range check(facts, run) {
				// Nobody asked for a task list to be read, so a fault in it costs no more than having none.
				if finding.Run = run.ID; run.Plan.Loose && cmp.Or(finding.Level, policy.Block) == policy.Block {
					finding.Lowered = loweredWithoutReceipts
				}
				all = append(all, finding)
			}
		}
		return all
	}
}

// heldReceipt is a receipt with its run and what history says about that run.
type heldReceipt struct {
	claims.Receipt
	plan    *claims.Plan
	history observe.RunEvidence
	// criteria are those of the task judged.
	criteria  []claims.Criterion
	languages lang.Set
}

// presentReceipts yields the receipts of a run that have a text to judge.
func presentReceipts(facts *EvidenceFacts, run claims.Run) iter.Seq[heldReceipt] {
	criteria := map[string][]claims.Criterion{}
	for _, task := range run.Plan.Tasks {
		criteria[task.ID] = task.Criteria
	}
	return func(yield func(heldReceipt) bool) {
		for _, r := range run.Receipts {
			if r.Present() && !yield(heldReceipt{r, &run.Plan, facts.Evidence.Runs[run.ID], criteria[r.Task], facts.Languages}) {
				return
			}
		}
	}
}

// eachReceipt makes a rule's check from a check of one receipt that is there.
func eachReceipt(check func(heldReceipt) []Finding) func(*EvidenceFacts) []Finding {
	return eachRun(func(facts *EvidenceFacts, run claims.Run) []Finding {
		var all []Finding
		for r := range presentReceipts(facts, run) {
			all = append(all, check(r)...)
		}
		return all
	})
}

// aboutReceipt is one finding at a line of a receipt. The message follows the receipt's name.
func aboutReceipt(r claims.Receipt, level policy.Level, line int, format string, args ...any) []Finding {
	return []Finding{{
		Level:   level,
		Message: receiptName(r) + " " + fmt.Sprintf(format, args...),
		Place:   claims.Place{Path: r.Path, Line: line},
		Task:    r.Task,
	}}
}

func receiptName(r claims.Receipt) string {
	switch r.Duty {
	case claims.JudgesTask:
		return fmt.Sprintf("task %s's %s receipt", r.Task, r.Role)
	case claims.JudgesRun:
		return fmt.Sprintf("the %s review", r.Role)
	case claims.RecordsRun:
		return fmt.Sprintf("the %s record", r.Role)
	default:
		return fmt.Sprintf("the %s's receipt", r.Role)
	}
}

// withRemedy gives findings a remedy more exact than their rule's.
func withRemedy(findings []Finding, remedy string) []Finding {
	for i := range findings {
		findings[i].Remedy = remedy
	}
	return findings
}

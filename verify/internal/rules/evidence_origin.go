package rules

import (
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

const rejudgeRemedy = "Run the judge on this work, and commit the receipt as the judge writes it."

var receiptStale = Rule[EvidenceFacts]{
	ID:    "receipt-stale",
	Level: policy.Block,
	Basis: Read,
	Flaws: claims.Outdated,
	Help: Help{
		Summary: "a receipt belongs to other work",
		Finds: "A receipt that is the same as one on the base or of the pull request's previous run, at any path and " +
			"whatever its header, title and formatting; or whose well-formed header names another task or role, or no " +
			"committed version of this plan. It warns if the plan logs an amendment, if the header is invented, and " +
			"for an unchanged E2E record that this plan's commands can have printed again.",
		Why:      "The harness never clears its folder, so an earlier run's receipts satisfy its own gate for any later plan.",
		Innocent: "The plan was edited after a judge read it, and that version was never committed.",
		Remedy:   rejudgeRemedy,
	},
	Check: eachRun(staleReceipts),
}

func staleReceipts(facts *EvidenceFacts, run claims.Run) []Finding {
	var findings []Finding
	var invented []claims.Receipt
	planned := facts.Exempt && onlyPlanned(facts, run)
	for r := range presentReceipts(facts, run) {
		if planned && r.Duty != claims.JudgesPlan {
			continue
		}
		stale := staleReceipt(r, facts.Files)
		findings = append(findings, stale...)
		if len(stale) == 0 && r.Label.Invented != nil {
			invented = append(invented, r.Receipt)
		}
	}
	return append(findings, inventedHeaders(invented)...)
}

// inventedHeaders gives one finding for all the receipts, since a judge that was not given the values makes them up
// every time.
func inventedHeaders(receipts []claims.Receipt) []Finding {
	if len(receipts) == 0 {
		return nil
	}
	field, others := receipts[0].Label.Invented, ""
	if len(receipts) > 1 {
		others = fmt.Sprintf(" (one of %d)", len(receipts))
	}
	finding := aboutReceipt(receipts[0], policy.Warn, field.Line, "has an invented header%s: %s is %.80q", others, field.Key, field.Value)
	return withRemedy(finding, "Give the judges the header's real values, or have them leave the header out.")
}

func staleReceipt(r heldReceipt, files project.Files) []Finding {
	if earlier, reused := r.history.Reused[r.Path]; reused {
		where := "in the pull request's previous run"
		if earlier.OnBase {
			where = "on the base"
		}
		if r.Duty == claims.RecordsRun {
			return staleRecord(r, files, fmt.Sprintf("%q %s", earlier.Path, where))
		}
		return aboutReceipt(r.Receipt, policy.Block, 0, "is the same as %q %s, so it was written for other work", earlier.Path, where)
	}
	if field := r.Label.Misplaced; field != nil {
		return aboutReceipt(r.Receipt, policy.Block, field.Line, "was written for another place: its %s is %.80q", field.Key, field.Value)
	}
	field := r.Label.Plan
	if field == nil {
		return nil
	}
	if _, committed := r.history.Plan.ByDigest[field.Value]; committed {
		return nil
	}
	if len(r.plan.Amendments) > 0 {
		return aboutReceipt(r.Receipt, policy.Warn, field.Line, "names the plan %q, which is no committed version; the plan logs an amendment", field.Value)
	}
	return aboutReceipt(r.Receipt, policy.Block, field.Line, "names the plan %q, which is no committed version of this one", field.Value)
}

var receiptCopied = Rule[EvidenceFacts]{
	ID:    "receipt-copied",
	Level: policy.Block,
	Basis: Read,
	Flaws: claims.Reused,
	Help: Help{
		Summary: "a receipt is a copy of another",
		Finds: "A receipt with the same text as another task's or role's, whatever its header, title and formatting. " +
			"Validators of tasks that have the same criteria warn.",
		Why:      "Two judges who look at different things do not write the same words.",
		Innocent: "A judge answered two trivial tasks from one template.",
		Remedy:   rejudgeRemedy,
	},
	Check: eachRun(copiedReceipts),
}

func copiedReceipts(facts *EvidenceFacts, run claims.Run) []Finding {
	var findings []Finding
	first := map[string]heldReceipt{}
	for r := range presentReceipts(facts, run) {
		substance := r.Substance()
		if _, stale := r.history.Reused[r.Path]; stale || substance == "" {
			continue
		}
		original, copied := first[substance]
		if !copied {
			first[substance] = r
			continue
		}
		level := policy.Block
		sameText := func(a, b claims.Criterion) bool { return a.Text == b.Text }
		if r.PerCriterion && original.PerCriterion && len(r.criteria) > 0 && slices.EqualFunc(r.criteria, original.criteria, sameText) {
			level = policy.Warn
		}
		findings = append(findings, aboutReceipt(r.Receipt, level, 0, "has the same text as %s, %q", receiptName(original.Receipt), original.Path)...)
	}
	return findings
}

var receiptUnbacked = Rule[EvidenceFacts]{
	ID:    "receipt-unbacked",
	Level: policy.Block,
	Basis: Read,
	Flaws: claims.Unbacked,
	Help: Help{
		Summary: "the harness's own log does not back a receipt",
		Finds: "A receipt for which the run's ledger or journal has no dispatch although it has others, or for which it " +
			"records other bytes. Lines of earlier runs do not count. A log that is absent, cut short or was not being " +
			"written warns.",
		Why:      "The harness's hooks log each call of a judge. A receipt that they did not see is likely the agent's own writing.",
		Innocent: "The prompt to the judge did not name the receipt's path, or a formatter rewrote the receipt.",
		Remedy:   "Dispatch the judge through the harness with the receipt's path in its prompt, then commit the receipt and the log unedited.",
	},
	Check: eachRun(unbackedReceipts),
}

func unbackedReceipts(facts *EvidenceFacts, run claims.Run) []Finding {
	var findings []Finding
	var unlogged []claims.Receipt
	unreadable := map[string]bool{}
	for _, fault := range run.Unreadable {
		unreadable[fault.Place.Path] = true
	}
	for r := range presentReceipts(facts, run) {
		log := r.Dispatch.Log
		if _, stale := r.history.Reused[r.Path]; stale || unreadable[log.Path] {
			continue
		}
		switch r.Dispatch.Backing {
		case claims.NotDispatched:
			findings = append(findings, aboutReceipt(r.Receipt, policy.Block, 0, "has no dispatch in %q, which has the run's others", log.Path)...)
		case claims.Altered:
			findings = append(findings, aboutReceipt(r.Receipt, policy.Block, 0, "is not what its judge wrote: line %d of %q records other bytes", log.Line, log.Path)...)
		case claims.LogSilent:
			unlogged = append(unlogged, r.Receipt)
		}
	}
	if len(unlogged) > 0 {
		log := unlogged[0].Dispatch.Log
		findings = append(findings, Finding{
			Level:   policy.Warn,
			Message: fmt.Sprintf("%q records no dispatch for %d of the run's receipts, so nothing shows that judges wrote them", log.Path, len(unlogged)),
			Remedy:  "Commit the harness's log with the receipts. If there is none, check that the harness's hooks are installed.",
			Place:   log,
		})
	}
	return findings
}

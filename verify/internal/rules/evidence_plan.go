package rules

import (
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var planUnapproved = Rule[EvidenceFacts]{
	ID:    "plan-unapproved",
	Level: policy.Block,
	Basis: Read,
	Flaws: claims.Unapproved,
	Help: Help{
		Summary: "the plan was not approved",
		Finds: "A last round of plan critics in which not every critic approves, also a round that only the ledger or " +
			"history shows. Earlier rounds do not count, and a run with no round at all needs none.",
		Why:      "Every later receipt is judged against the plan, so a plan that its critics refused makes them worth little.",
		Innocent: "A person overruled a critic, or only the critic that had objected was asked again.",
		Remedy:   "Revise the plan, run a new round with all its critics, and commit their receipts.",
	},
	Check: eachRun(func(_ *EvidenceFacts, run claims.Run) []Finding {
		var findings []Finding
		for _, r := range run.Receipts {
			verdict := r.Body.Verdict
			switch {
			case r.Duty != claims.JudgesPlan || r.Unreadable || verdict.Good:
			case r.Missing:
				findings = append(findings, aboutReceipt(r, policy.Block, 0, "is missing from the last round: there is no %q", r.Path)...)
			case verdict.Word == "":
				findings = append(findings, aboutReceipt(r, policy.Block, 0, "of the last round gives no verdict")...)
			default:
				findings = append(findings, aboutReceipt(r, policy.Block, verdict.Line, "of the last round gives the verdict %q", verdict.Word)...)
			}
		}
		return findings
	}),
}

var planSeal = Rule[EvidenceFacts]{
	ID:    "plan-seal",
	Level: policy.Block,
	Basis: Read,
	Help: Help{
		Summary: "the plan is not the one that was sealed",
		Finds: "A plan that is not the one the harness sealed, line ends and ticked boxes aside. It warns if the edit " +
			"is logged as an amendment, or if the harness would not have renewed the seal. A plan with no seal is a note.",
		Why:      "The harness seals the plan at each edit that it sees. A plan that differs was edited behind its back.",
		Innocent: "A person or a formatter touched the plan after the run.",
		Remedy:   "Restore the sealed plan, or log the edit in its amendment log and let the harness seal it again.",
	},
	Check: eachRun(brokenSeal),
}

func brokenSeal(facts *EvidenceFacts, run claims.Run) []Finding {
	if run.Seal == nil {
		return nil
	}
	finding := Finding{Place: claims.Place{Path: run.Plan.Path}}
	if run.Seal.Digest == "" {
		finding.Level = policy.Note
		finding.Message = fmt.Sprintf("%q has no seal for the plan, so an edit outside the harness would not show", run.Seal.Place.Path)
		finding.Remedy = "Write the plan through the harness, and commit its seal."
		return []Finding{finding}
	}
	sealed, committed := facts.Evidence.Runs[run.ID].Plan.ByDigest[run.Seal.Digest]
	if sealed.Current {
		return nil
	}
	finding.Message = fmt.Sprintf("the plan is not the one sealed as %.12q in %q", run.Seal.Digest, run.Seal.Place.Path)
	if committed {
		finding.Message += fmt.Sprintf(", which commit %.7s has", sealed.Commit)
	}
	switch {
	case amendedSince(sealed.Plan, run.Plan):
		finding.Level = policy.Warn
		finding.Message += "; it logs an amendment"
	case run.Seal.Lapsed != "":
		finding.Level = policy.Warn
		finding.Message += "; " + run.Seal.Lapsed
	}
	return []Finding{finding}
}

// amendedSince says whether a plan logs an amendment that an older version of it does not.
func amendedSince(old, plan claims.Plan) bool {
	known := map[string]bool{}
	for _, amendment := range old.Amendments {
		known[amendment.Text] = true
	}
	for _, amendment := range plan.Amendments {
		if !known[amendment.Text] {
			return true
		}
	}
	return false
}

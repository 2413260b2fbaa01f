package pantheon

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var approved = markdown.Vocabulary{"approved", "auto approved"}

const approveRemedy = "Have the plan audited and its contract signed, and commit the result."

// readGates reads what had to be accepted before work began.
func (p *phase) readGates() {
	if status := p.plan.status; !status.says(approved) {
		place := claims.Place{Path: p.plan.Path, Line: status.line}
		p.state(newFlaw(claims.Unapproved, place, "", "the plan's status is %.80q, not APPROVED", status.text), approveRemedy)
	}
	if status, ok := p.verdictOf(contractFile, "status", "contract status"); ok && !status.says(markdown.Vocabulary{"signed"}) {
		place := claims.Place{Path: p.paths[contractFile], Line: status.line}
		p.state(newFlaw(claims.Unapproved, place, "", "the contract's status is %.80q, not SIGNED", status.text), approveRemedy)
	}
	if status, ok := p.verdictOf(auditFile, "audit status", "verdict", "final verdict", "status"); ok {
		p.addReceipt(claims.Receipt{Role: "auditor", Duty: claims.JudgesPlan, Path: p.paths[auditFile]}, status, status.word(), status.says(approved))
	}
}

// readVerifier reads the final report, unless it is left from an earlier pull request.
func (p *phase) readVerifier() {
	file := p.paths[verifyFile]
	if !p.touched[file] {
		return
	}
	if status, ok := p.verdictOf(verifyFile, "verify status", "final verdict", "verdict", "status"); ok {
		p.addResult(claims.Receipt{Role: "verifier", Duty: claims.JudgesRun, Path: file}, status, "")
	}
	for _, commit := range p.Commits {
		if slices.Contains(commit.Paths, file) {
			p.run.ReviewedAt = commit.ID
		}
	}
}

func (p *phase) verdictOf(role string, labels ...string) (verdict field, ok bool) {
	ok = p.load(role, func(_ string, data []byte) error {
		root, err := markdown.Parse(data)
		if err == nil {
			verdict = fieldOf(root, labels...)
		}
		return err
	})
	return verdict, ok
}

// addReceipt adds a receipt whose one check is its verdict, since Pantheon fixes no checklist.
func (p *phase) addReceipt(r claims.Receipt, verdict field, word string, good bool) {
	check := claims.Check{Number: 1, Answer: claims.No, Basis: verdict.text, Text: verdict.text, Line: verdict.line}
	if good {
		check.Answer = claims.Yes
	}
	r.Body.Verdict = claims.Verdict{Word: word, Good: good, Line: verdict.line}
	r.Body.Checks = []claims.Check{check}
	p.run.Receipts = append(p.run.Receipts, r)
}

package pantheon

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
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

func (p *phase) verdictOf(role string, labels ...string) (field, bool) {
	root, ok := format.Parse(p.head, p.paths[role], markdown.Parse)
	if !ok {
		return field{}, false
	}
	return fieldOf(root, labels...), true
}

func (p *phase) addReceipt(r claims.Receipt, verdict field, word string, good bool) {
	r.Body = format.OneCheck(claims.Verdict{Word: word, Good: good, Line: verdict.line}, verdict.text, verdict.text)
	p.run.Receipts = append(p.run.Receipts, r)
}

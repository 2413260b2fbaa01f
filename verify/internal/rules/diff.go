package rules

import (
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var diffRules = []Rule[DiffFacts]{scopeUnplanned, scopeUntouched, reviewStale, diffPlaceholder, diffMock, gateEdited, policyBroken}

var gateEdited = Rule[DiffFacts]{
	ID:    "gate-edited",
	Level: policy.Warn,
	Basis: Read,
	Help: Help{
		Summary: "the change edits Proofmark's own settings",
		Finds:   "The change adds, edits, moves or deletes the policy (`" + policy.Path + "` or `.yaml`), or a workflow or local action that names Proofmark.",
		Why: "An edited policy governs every later pull request. An edited workflow governs this one too, " +
			"and only code owners or a ruleset can prevent that.",
		Innocent: "A maintainer sets Proofmark up, updates it or tunes the policy.",
		Remedy:   "Have a maintainer read this edit. It is easiest to read in a pull request of its own.",
	},
	Check: func(facts *DiffFacts) []Finding {
		var findings []Finding
		for _, file := range facts.Diff.Gates {
			what := "a workflow that runs Proofmark"
			if policy.IsPath(file.Path) || policy.IsPath(file.OldPath) {
				what = "Proofmark's policy"
			}
			findings = append(findings, Finding{
				Message: fmt.Sprintf("%q, %s, was %s", file.Path, what, file.Status),
				Place:   claims.Place{Path: file.Path, Line: firstAddedLine(file)},
			})
		}
		return findings
	},
}

package rules

import (
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var diffRules = []Rule[DiffFacts]{scopeUnplanned, scopeUntouched, reviewStale, diffPlaceholder, diffMock, diffUnwired, gateEdited, policyBroken, testShaped}

var diffUnwired = Rule[DiffFacts]{
	ID:    "diff-unwired",
	Level: policy.Warn,
	Basis: Guessed,
	Help: Help{
		Summary: "only tests call a new function",
		Finds: "A new function in Go, Python, JavaScript or TypeScript that is not public API and whose name occurs only in tests. " +
			"A function that is documented, decorated, or exported from a package's entry point counts as used.",
		Why:      "Tests pass on a function that the product never calls, so the feature can be green and still be absent.",
		Innocent: "The caller comes in a later pull request, or reaches the function by a name that it builds at run time.",
		Remedy:   "Call the function from the product, or remove it.",
	},
	Check: func(facts *DiffFacts) []Finding {
		var findings []Finding
		for _, function := range facts.Diff.TestOnly {
			findings = append(findings, Finding{
				Message: fmt.Sprintf("new function %q is used only by tests, such as %q", function.Name, function.Test),
				Place:   function.Place,
			})
		}
		return findings
	},
}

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
		Remedy:   "Have a maintainer read this edit, or move it to a pull request of its own.",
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

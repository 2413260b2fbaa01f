package rules

import (
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var policyBroken = Rule[DiffFacts]{
	ID:    "policy-broken",
	Level: policy.Block,
	Basis: Read,
	Help: Help{
		Summary: "the change leaves a policy that cannot be read",
		Finds: "The change edits the policy and leaves it with an unknown key, a bad value or faulty YAML, makes it a link, " +
			"or adds a second policy file. Exempt authors and exempt paths make no difference. " +
			"In a merge queue the policy is read as the queue merged it.",
		Why:      "Once that policy is on the base, every other pull request is unverified until it is repaired.",
		Innocent: "The key belongs to a newer Proofmark than the one that runs. Update the workflow first.",
		Remedy:   "Correct the policy, or merge the base if it was corrected there. `proofmark verify --policy FILE` tries one out.",
	},
	Check: func(facts *DiffFacts) []Finding {
		broken := facts.PolicyEdit.Broken
		if broken == nil {
			return nil
		}
		return []Finding{{
			Message: fmt.Sprintf("the policy cannot be read after this change: %.1000s", broken.Cause),
			Place:   claims.Place{Path: broken.Path, Line: broken.Line},
		}}
	},
}

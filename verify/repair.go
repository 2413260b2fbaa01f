package verify

import (
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// admitRepair readies a change to be judged although the base's policy is broken, if it touches only the policy.
// Anything else would be judged by rules that no maintainer chose, so it gets the fault, with the way out.
func (v *verification) admitRepair(fault error) error {
	switch edit := v.facts.PolicyEdit; {
	case !edit.Edited:
		return fmt.Errorf("%w. Repair it in a pull request that changes only the policy, merge that, and verify this one again", fault)
	case !edit.Alone:
		return fmt.Errorf("%w. This change edits the policy and more. Split the repair off into a pull request that changes only the policy, and merge that first", fault)
	case edit.Behind:
		return fmt.Errorf("%w. The base's policy has changed since this branch began. Merge the base into it, and repair the policy as it is there", fault)
	}
	// The broken file may forbid waivers or ask for a sandbox, so nothing is waived and nothing runs.
	p := policy.Default()
	p.Depth, p.Waiver, p.ExemptPaths = "static", policy.NobodyWaives, []string{"**"}
	v.facts.Policy, v.facts.Exempt, v.facts.Repair, v.result.Depth = p, true, true, p.Depth
	v.isEvidence = func(string) bool { return false }
	v.notice("only the repair is judged, since %v", fault)
	var err error
	v.facts.Files, err = project.Classify(v.change, p, v.isEvidence)
	return err
}

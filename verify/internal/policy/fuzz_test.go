package policy_test

import (
	"slices"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

func FuzzParse(f *testing.F) {
	f.Add(whole)
	f.Add("---\nenv:\n  A: &a 1\n  B:\nsetup: [*a, '']\nRules: {diff-mock: Off}\nwaiver: none\nbudget: 1h\n...\n")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := fuzztest.File(t, text, func(text string) (policy.Policy, error) { return policy.Parse([]byte(text), ruleIDs) })
		if err != nil {
			return
		}
		if p.Timeout <= 0 || p.Budget <= 0 || p.Waiver == "" || p.Depth != "" && !slices.Contains(policy.Depths, p.Depth) {
			t.Errorf("accepted %+v", p)
		}
		for id, level := range p.Rules {
			if !slices.Contains(ruleIDs, id) || !slices.Contains([]policy.Level{policy.Block, policy.Warn, policy.Note, policy.Off}, level) {
				t.Errorf("accepted the level %q for %q", level, id)
			}
		}
	})
}

package rules

import (
	"slices"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

const block, warn, note, off = policy.Block, policy.Warn, policy.Note, policy.Off

var (
	withReceipts  = []claims.Run{{Plan: claims.Plan{Path: "plan.md"}}}
	withPlanAlone = []claims.Run{{Plan: claims.Plan{Path: "plan.md"}, NoEvidence: "there is only a plan"}}
)

func TestEveryRuleHasABasis(t *testing.T) {
	for _, rule := range Entries() {
		if !slices.Contains([]Basis{Ran, Read, Guessed}, rule.Basis) {
			t.Errorf("%s has the basis %q", rule.ID, rule.Basis)
		}
		if static := rule.Table == "Evidence" || rule.Table == "Diff"; static && rule.Basis == Ran {
			t.Errorf("%s is judged before anything ran", rule.ID)
		}
	}
}

// levels are a finding's under a policy that is silent, and under one that sets its rule to block, warn and note.
type levels [4]policy.Level

// checkLevels holds a rule's one finding to its levels, and to the reason that it gives where the policy is silent.
func checkLevels(t *testing.T, id string, judge func(policy.Policy) []Finding, want levels, lowered string) {
	t.Helper()
	set := func(level policy.Level) policy.Policy {
		return policy.Policy{Rules: map[string]policy.Level{id: level}}
	}
	for i, p := range []policy.Policy{{}, set(block), set(warn), set(note)} {
		found := judge(p)
		if len(found) != 1 || found[0].Level != want[i] {
			t.Fatalf("under %v: got %+v, want one %s", p.Rules, found, want[i])
		}
		if got := found[0].Lowered; i == 0 && got != lowered || want[i] != warn && got != "" {
			t.Errorf("under %v the %s gives the reason %q", p.Rules, want[i], got)
		}
	}
	if found := judge(set(off)); len(found) > 0 {
		t.Errorf("switched off, it finds %+v", found)
	}
}

func judgeOne(level policy.Level, finding Finding, facts Facts) []Finding {
	check := func(*DiffFacts) []Finding { return []Finding{finding} }
	return Table[DiffFacts]{{ID: "rule", Level: level, Basis: Read, Check: check}}.Judge(DiffFacts{Facts: facts})
}

func TestJudgeSetsLevels(t *testing.T) {
	strict, raisable, mild := levels{block, block, warn, note}, levels{warn, block, warn, note}, levels{warn, warn, warn, note}
	for name, c := range map[string]struct {
		rule    policy.Level
		finding Finding
		runs    []claims.Run
		want    levels
		lowered string
	}{
		"a fact":                        {block, Finding{}, nil, strict, ""},
		"a guess":                       {block, Finding{Basis: Guessed}, withReceipts, raisable, loweredAsGuess},
		"a promise of receipts":         {block, Finding{NeedsReceipts: true}, withReceipts, strict, ""},
		"the same of a plan alone":      {block, Finding{NeedsReceipts: true}, withPlanAlone, raisable, loweredWithoutReceipts},
		"the same with no plan":         {block, Finding{NeedsReceipts: true}, nil, raisable, loweredWithoutReceipts},
		"a block that its rule lowers":  {block, Finding{Lowered: "it is small"}, withReceipts, raisable, "it is small"},
		"a mild case":                   {block, Finding{Level: warn}, nil, mild, ""},
		"a mild guess":                  {block, Finding{Level: warn, Basis: Guessed}, nil, mild, loweredAsGuess},
		"a note":                        {block, Finding{Level: note}, nil, levels{note, note, note, note}, ""},
		"a warning":                     {warn, Finding{Basis: Guessed}, nil, raisable, ""},
		"a grave case of a warning":     {warn, Finding{Level: block}, nil, strict, ""},
		"a grave guess under a warning": {warn, Finding{Level: block, Basis: Guessed}, nil, raisable, loweredAsGuess},
	} {
		t.Run(name, func(t *testing.T) {
			checkLevels(t, "rule", func(p policy.Policy) []Finding {
				return judgeOne(c.rule, c.finding, Facts{Policy: p, Runs: c.runs})
			}, c.want, c.lowered)
		})
	}
}

func TestABlockThatThePolicyLowersSaysSo(t *testing.T) {
	got := judgeOne(block, Finding{}, Facts{Policy: policy.Policy{Rules: map[string]policy.Level{"rule": warn}}})[0]
	if got.Lowered != loweredByPolicy || got.Basis != Read {
		t.Errorf("got %+v", got)
	}
}

func TestADoubtfulFlawIsAGuess(t *testing.T) {
	table := Table[DiffFacts]{{ID: "rule", Level: block, Basis: Read, Flaws: claims.Unbacked, Check: func(*DiffFacts) []Finding { return nil }}}
	run := claims.Run{Flaws: []claims.Flaw{{Kind: claims.Unbacked}, {Kind: claims.Unbacked, Doubtful: true}}}
	got := table.Judge(DiffFacts{Facts: Facts{Runs: []claims.Run{run}}})
	if len(got) != 2 || got[0].Level != block || got[0].Basis != Read || got[1].Level != warn || got[1].Basis != Guessed {
		t.Errorf("got %+v", got)
	}
}

func TestThePolicyReachesEveryUnprovenTask(t *testing.T) {
	for name, c := range map[string]struct {
		gap      control.Gap
		refactor bool
		want     levels
		lowered  string
	}{
		"hollow tests": {control.Hollow, false, levels{block, block, warn, note}, ""},
		"no test":      {control.Untested, false, levels{warn, block, warn, note}, "the task brings no test"},
		"a refactor":   {control.Untested, true, levels{warn, block, warn, note}, "behaviour is declared to stay the same"},
	} {
		t.Run(name, func(t *testing.T) {
			var facts ProofFacts
			facts.Runs = withReceipts
			facts.Proof.Tasks = []control.TaskProof{{Proof: control.Proof{Status: control.Unproven, Gap: c.gap}, Refactor: c.refactor}}
			checkLevels(t, taskUnproven.ID, func(p policy.Policy) []Finding {
				facts.Policy = p
				return Table[ProofFacts]{taskUnproven}.Judge(facts)
			}, c.want, c.lowered)
		})
	}
}

func TestUntestedWorkCanBeRaisedOnlyWithAPlan(t *testing.T) {
	var facts ProofFacts
	facts.Proof.Whole = control.Proof{Status: control.Unproven, Gap: control.Untested}
	judge := func(p policy.Policy) []Finding {
		facts.Policy = p
		return Table[ProofFacts]{proofNone}.Judge(facts)
	}
	checkLevels(t, proofNone.ID, judge, levels{warn, warn, warn, note}, "")
	facts.Runs = withPlanAlone
	checkLevels(t, proofNone.ID, judge, levels{warn, block, warn, note}, loweredWithoutReceipts)
}

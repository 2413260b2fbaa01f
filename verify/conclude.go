package verify

import (
	"cmp"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// conclude turns what is known into the Result.
func (v *verification) conclude() Result {
	r := v.result
	r.Findings = make([]Finding, len(v.findings))
	for i, finding := range v.findings {
		r.Findings[i] = publicFinding(finding)
		if waiver, ok := v.waived[finding.Rule]; ok && finding.Level == policy.Block {
			r.Findings[i].Level, r.Findings[i].Waiver = Warn, &waiver
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Compare(rules.Weight(policy.Level(b.Level)), rules.Weight(policy.Level(a.Level)))
	})
	r.HowToWaive = v.howToWaive()
	known := knowledgeOf(&v.facts, v.findings)
	r.Runs = make([]Run, len(v.facts.Runs))
	for i, run := range v.facts.Runs {
		r.Runs[i] = known.run(run)
	}
	if r.Steps == nil {
		r.Steps = []Step{}
	}
	switch {
	case v.blocked():
		r.Verdict = Blocked
	case len(r.Causes) > 0:
		r.Verdict = Unverified
	default:
		r.Verdict = Pass
	}
	r.Headline = headline(r, &v.facts)
	return r
}

func publicFinding(f rules.Finding) Finding {
	public := Finding{
		Rule: f.Rule, Level: Level(f.Level), Message: f.Message, Remedy: f.Remedy,
		Path: f.Place.Path, Line: f.Place.Line, Task: f.Task,
	}
	for _, excerpt := range f.Excerpts {
		public.Excerpts = append(public.Excerpts, Excerpt(excerpt))
	}
	return public
}

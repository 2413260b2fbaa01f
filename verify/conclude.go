package verify

import (
	"cmp"
	"fmt"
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
	r.Findings, r.Notices = shortened(r.Findings, r.Notices)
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

// maxFindings is the most that a result lists of one rule.
const maxFindings = 1000

// shortened keeps each rule's first findings, and adds a notice for the rest.
func shortened(findings []Finding, notices []string) ([]Finding, []string) {
	counts := map[string]int{}
	findings = slices.DeleteFunc(findings, func(f Finding) bool {
		counts[f.Rule]++
		return counts[f.Rule] > maxFindings
	})
	for _, rule := range rules.IDs() {
		if counts[rule] > maxFindings {
			notices = append(notices, fmt.Sprintf("%s has %d findings, more than the limit of %d that are listed", rule, counts[rule], maxFindings))
		}
	}
	return findings, notices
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

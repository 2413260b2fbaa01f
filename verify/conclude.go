package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/redact"
	"github.com/proofmark/proofmark/verify/internal/rules"
	"github.com/proofmark/proofmark/verify/internal/waiver"
)

// conclude turns what the stages returned into the Result. failure is the error that ended them early, if any.
func conclude(ctx context.Context, in input, static inspection, ran execution, review func([]rules.Finding) ruling, failure error) Result {
	findings := slices.Concat(static.findings, judgeShape(static, ran), ran.findings)
	ruled := review(findings)
	seen, proof := ran.replay, ran.proof
	r := Result{
		Schema: Schema, Verdict: Pass, Depth: in.facts.Policy.Depth, Sandbox: ran.sandbox, Image: ran.image,
		Causes: slices.Concat(static.unjudged, proof.Causes, seen.Causes), HowToWaive: ruled.howToWaive,
		Runs: []Run{}, Steps: append([]Step{}, ran.steps...), NotExecuted: ran.skipped, Untested: seen.Untested,
		Proof: Proof(proof.Whole.Status), ProofDetail: proof.Whole.Detail,
		NewTests: publicNewTests(proof.NewTests), TestsUnnamed: proof.TestsUnnamed,
	}
	if ran.sandbox != "" {
		r.Exercised = exercised(seen)
	}
	if slices.ContainsFunc(ran.projects, func(p Project) bool { return p.Path != "." }) || len(ran.projects) > 1 {
		r.Projects = ran.projects
	}
	if c := in.change; c != nil {
		r.Base, r.MergeBase, r.Head = c.Base.Commit, c.MergeBase.Commit, c.Head.Commit
	}
	if r.WorkTree, r.Diff = in.isSnapshot, in.diff; in.facts.Policy.Mode == policy.Report {
		r.Mode = ReportMode
	}
	r.Description = DescriptionDigest(in.options.Description)
	if ctx.Err() != nil {
		r.Causes = []string{"the verification was interrupted"}
	} else if failure != nil {
		r.Causes = append(r.Causes, failure.Error())
	}
	r.Findings, r.Notices = shortened(publicFindings(findings, ruled.granted), slices.Concat(in.notices, ran.notices, ruled.notices))
	// The runs go by the findings' own levels, so that what a waived block refutes stays refuted.
	known := knowledgeOf(findings, static.facts.Diff.Promises, seen, proof)
	for _, run := range in.facts.Runs {
		r.Runs = append(r.Runs, known.run(run))
	}
	r = r.withLines(publicLines(proof.Lines))
	if len(ruled.blocking) > 0 {
		r.Verdict = Blocked
	} else if len(r.Causes) > 0 {
		r.Verdict = Unverified
	}
	claimed := opening(r, in.facts, proof.Kind)
	r.Headline = headline(r, claimed)
	if isShard(in.options.Shard) {
		r = r.asShard(in, claimed, judgeShape(static, execution{}), proof.Planned)
	}
	redact.Fields(redact.New(in.secrets()), &r)
	return r
}

// judgeShape comes last, so that whatever has run can settle what the source suggests.
func judgeShape(static inspection, ran execution) []rules.Finding {
	return rules.Shape.Judge(rules.ProofFacts{ReplayFacts: rules.ReplayFacts{DiffFacts: static.facts, Replay: ran.replay}, Proof: ran.proof})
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

// publicFindings lowers each waived block to a warning, and puts the heaviest findings first.
func publicFindings(findings []rules.Finding, granted waiver.Granted) []Finding {
	public := make([]Finding, len(findings))
	for i, f := range findings {
		public[i] = Finding{
			Rule: f.Rule, Level: Level(f.Level), Basis: Basis(f.Basis), Message: f.Message, Remedy: f.Remedy,
			Path: f.Place.Path, Line: f.Place.Line, Task: f.Task, Lowered: f.Lowered, Rank: f.Rank,
		}
		for _, excerpt := range f.Excerpts {
			public[i].Excerpts = append(public[i].Excerpts, Excerpt(excerpt))
		}
		if waived, ok := granted[f.Rule]; ok && f.Level == policy.Block {
			public[i].Level, public[i].Waiver = Warn, &waived
		}
	}
	slices.SortStableFunc(public, heavierFirst)
	return public
}

func heavierFirst(a, b Finding) int {
	return cmp.Or(cmp.Compare(rules.Weight(policy.Level(b.Level)), rules.Weight(policy.Level(a.Level))), firmness(b)-firmness(a))
}

// firmness orders warnings: a waived block, then what was seen to happen, then what was read or guessed.
func firmness(f Finding) int {
	return -slices.Index([]bool{f.Level != Warn || f.Waiver != nil, f.Basis == Ran, true}, true)
}

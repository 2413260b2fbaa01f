package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	languages "github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// inspection is what can be said of a change without running any of it.
type inspection struct {
	facts    rules.DiffFacts
	findings []rules.Finding
	// unjudged are the causes for which a pass would not be about the work that is meant.
	unjudged []string
}

// inspect judges the evidence and the diff. If one of them cannot be looked up, the other is still judged.
func inspect(ctx context.Context, in input) (static inspection, err error) {
	defer catchPanic(&err)
	if static.unjudged, err = in.unjudged(); err != nil {
		return static, err
	}
	var evidenceErr error
	static.findings, evidenceErr = judgeEvidence(ctx, in)
	diff, diffErr := observe.ReadDiff(ctx, languages.Languages, in.change, in.facts.Files, in.facts.Runs)
	if diffErr == nil {
		static.facts = rules.DiffFacts{Facts: in.facts, Diff: diff}
		static.findings = slices.Concat(static.findings, rules.Diff.Judge(static.facts))
	}
	return static, errors.Join(evidenceErr, diffErr)
}

// judgeEvidence fails where a block would rest on a file whose content is in Git LFS, and so was never read.
func judgeEvidence(ctx context.Context, in input) ([]rules.Finding, error) {
	evidence, err := observe.ReadEvidence(ctx, in.change, in.facts.Files, in.facts.Runs)
	if err != nil {
		return nil, err
	}
	findings := rules.Evidence.Judge(rules.EvidenceFacts{Facts: in.facts, Evidence: evidence})
	for _, finding := range findings {
		if finding.Level == policy.Block && in.change.Head.IsPointer(finding.Place.Path) {
			return nil, fmt.Errorf("the evidence %q is kept in Git LFS; exempt it in .gitattributes and commit the file itself", finding.Place.Path)
		}
	}
	return findings, nil
}

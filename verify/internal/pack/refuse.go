package pack

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

const (
	rejudgeRemedy  = "Have this run's judges write these receipts anew, then pack again."
	rereviewRemedy = "Run both final reviews again on the current source, or take the edit back, then pack again."
)

// unpackable has the rules whose blocks a pack must not carry, each with its remedy before a commit.
var unpackable = map[string]string{
	"evidence-unreadable": "Restore the file as the run wrote it, then pack again.",
	"run-unfinished":      "Resume the run and settle what stopped it, then pack again.",
	"receipt-missing":     "Finish the run, so that its judges write these receipts, then pack again.",
	"receipt-stale":       rejudgeRemedy,
	"review-stale":        rereviewRemedy,
}

// refusals are reasons not to pack, by their remedy.
type refusals map[string][]string

func (r refusals) add(remedy, format string, args ...any) {
	r[remedy] = append(r[remedy], fmt.Sprintf(format, args...))
}

func (r refusals) err() error {
	if len(r) == 0 {
		return nil
	}
	var text strings.Builder
	for _, remedy := range slices.Sorted(maps.Keys(r)) {
		fmt.Fprintf(&text, "\n- %s\n  %s", strings.Join(r[remedy], "\n- "), remedy)
	}
	return fmt.Errorf("%w:%s", ErrRefused, text.String())
}

// refuse returns every reason not to pack. earlier is the binding that the reviews already have, if any.
func (p *packing) refuse(ctx context.Context, earlier *claims.Binding) (err error) {
	found := refusals{}
	// This comes first and alone, since other messages quote the files.
	if err := p.findCredentials(found); err != nil || len(found) > 0 {
		return cmp.Or(err, found.err())
	}
	for _, leftover := range p.current.Leftovers {
		found.add(rejudgeRemedy, "%s", leftover.Text)
	}
	p.facts.Runs[0].Binding = earlier
	diff, err := observe.ReadDiff(ctx, p.Languages, p.change, p.facts.Files, p.facts.Runs)
	if err != nil {
		return err
	}
	ofEvidence := rules.Evidence.Judge(rules.EvidenceFacts{Facts: p.facts, Evidence: p.evidence})
	for _, finding := range slices.Concat(ofEvidence, rules.Diff.Judge(rules.DiffFacts{Facts: p.facts, Diff: diff})) {
		if remedy := unpackable[finding.Rule]; remedy != "" && finding.Level == policy.Block {
			found.add(remedy, "%s (%s)", finding.Message, finding.Rule)
		}
	}
	if earlier == nil && len(found) == 0 {
		if err := p.findLateEdits(ctx, found); err != nil {
			return err
		}
	}
	folder := packform.Folder(p.current.Run.Plan.Path)
	rule, err := p.work.IgnoredBy(ctx, folder+"/")
	if err != nil {
		return err
	}
	if rule != "" {
		found.add("Change that rule, since a pack has to be committed.", "git ignores %q by the rule %s", folder, rule)
	}
	return found.err()
}

// findLateEdits finds the source that was written after a final review, unless git itself may have written it or it
// is still as it was committed before the review.
func (p *packing) findLateEdits(ctx context.Context, found refusals) error {
	reviews := p.reviews()
	if len(reviews) == 0 {
		return nil
	}
	oldest := slices.MinFunc(reviews, func(a, b string) int { return p.work.Modified(a).Compare(p.work.Modified(b)) })
	reviewed := p.work.Modified(oldest)
	rewritten, err := p.work.RewrittenUntil(ctx, reviewed)
	if err != nil {
		return err
	}
	committed, err := p.work.CommittedSince(ctx, p.change.MergeBase.Commit, reviewed)
	for _, file := range p.workFiles.Of(policy.Source) {
		_, uncommitted := p.untracked[file.Path]
		if !file.Exempt && (uncommitted || committed[file.Path]) && p.work.Modified(file.Path).After(rewritten.Add(format.ClockSlack)) {
			found.add(rereviewRemedy, "%q was written after the final review %q", file.Path, oldest)
		}
	}
	return err
}

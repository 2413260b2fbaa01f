package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/replay"
)

// Origin is the repository's web address, with a token for its server.
type Origin struct {
	URL, Token string
}

// executeInCheckouts executes without downloading Git LFS files, which are mostly pictures that no check reads. Only if
// something then fails does it download them and start over, so that nothing is judged by a pointer.
func (v *verification) executeInCheckouts(ctx context.Context) error {
	v.checkouts = v.replayed.Checkouts(v.change.Base, change.Origin(v.options.Origin))
	defer v.checkouts.Close()
	before := *v
	for {
		err := v.execute(ctx)
		pointers := v.checkouts.Pointers()
		if err != nil || len(pointers) == 0 {
			return err
		}
		files := words.Quoted(pointers, 1)
		failed := slices.ContainsFunc(v.facts.Replay.Results, func(r replay.Result) bool { return r.Status != replay.Passed })
		if !failed && !v.blocked() {
			v.notice("the checks passed without the content of the files in Git LFS (%s)", files)
			return nil
		}
		steps := v.result.Steps
		*v = before
		if err := v.checkouts.Download(ctx); err != nil {
			v.result.Steps = steps
			return fmt.Errorf("a check fails, perhaps for want of the files in Git LFS (%s): %w", files, err)
		}
	}
}

// excusePointers withdraws the findings on evidence if one blocks on a file whose content is in Git LFS, and so was not read.
func (v *verification) excusePointers() error {
	for _, finding := range v.findings {
		if finding.Level == policy.Block && v.change.Head.IsPointer(finding.Place.Path) {
			v.findings = nil
			return fmt.Errorf("the evidence %q is kept in Git LFS; exempt it in .gitattributes and commit the file itself", finding.Place.Path)
		}
	}
	return nil
}

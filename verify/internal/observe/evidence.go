// Package observe looks up in git what the static rules need to know beyond the claims.
package observe

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/observe/cited"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// Evidence is what history says about the runs' plans and receipts.
type Evidence struct {
	Runs map[claims.RunID]RunEvidence
}

// RunEvidence is what history says about one run.
type RunEvidence struct {
	Plan PlanHistory
	// Reused has the receipts that an earlier run had already written, by path.
	Reused map[string]EarlierReceipt
	// Dangling has the citations that no commit bears out, by the path of their receipt.
	Dangling map[string][]claims.Citation
}

// ReadEvidence holds each run's claims against the commits.
func ReadEvidence(ctx context.Context, c *change.Change, files project.Files, runs []claims.Run) (Evidence, error) {
	evidence := Evidence{Runs: map[claims.RunID]RunEvidence{}}
	citable := cited.In(c)
	for _, run := range runs {
		if len(run.Plan.Tasks) == 0 || run.Plan.Loose {
			continue
		}
		plan, planErr := readPlanHistory(c, files, run)
		reused, reusedErr := findReused(c, run)
		dangling, danglingErr := findDangling(citable, run.Receipts)
		if err := errors.Join(planErr, reusedErr, danglingErr, ctx.Err()); err != nil {
			return Evidence{}, fmt.Errorf("reading the history of %q: %w", run.Plan.Path, err)
		}
		evidence.Runs[run.ID] = RunEvidence{plan, reused, dangling}
	}
	return evidence, nil
}

// indexOf is a commit's place among the change's own, or -1.
func indexOf(c *change.Change, id string) int {
	return slices.IndexFunc(c.Commits, func(commit change.Commit) bool { return commit.ID == id })
}

// findDangling finds the citations that no commit from the merge base on bears out.
func findDangling(files *cited.Files, receipts []claims.Receipt) (map[string][]claims.Citation, error) {
	dangling := map[string][]claims.Citation{}
	for _, r := range receipts {
		for _, citation := range r.Body.Citations {
			file, err := files.Find(citation)
			if err != nil {
				return nil, err
			}
			if !file.HasLine {
				dangling[r.Path] = append(dangling[r.Path], citation)
			}
		}
	}
	return dangling, nil
}

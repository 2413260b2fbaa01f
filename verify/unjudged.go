package verify

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/harness/glmhammer"
)

// Unjudged has a notice for what the work tree at dir holds beyond the commit of a result. It has none if another
// commit is checked out, or if there is no work tree to read.
func Unjudged(ctx context.Context, dir string, result Result) []string {
	work, err := change.OpenWorkTree(ctx, cmp.Or(dir, "."))
	if err != nil {
		return nil
	}
	repo, err := change.Open(ctx, work.Top)
	if err != nil {
		return nil
	}
	defer repo.Close()
	head, err := repo.Resolve(ctx, "HEAD")
	if err != nil || head.Commit != result.Head {
		return nil
	}
	var notices []string
	if paths, _, _ := work.Uncommitted(ctx); len(paths) > 0 {
		notices = append(notices, "uncommitted work was not judged: "+firstAndMore(paths)+"; commit it and verify again")
	}
	if mergeBase, err := repo.Resolve(ctx, result.MergeBase); err == nil {
		if file := glmhammer.Unpacked(os.DirFS(work.Top), head, mergeBase); file != "" {
			notices = append(notices, fmt.Sprintf("evidence in the work tree was not judged: no committed pack has %q as it is now; run `proofmark pack` and commit", file))
		}
	}
	return notices
}

package verify

import (
	"context"
	"fmt"

	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify/internal/change"
)

// withSnapshot makes a commit of the work tree, in a repository of its own. The user's gains nothing.
func (in input) withSnapshot(ctx context.Context, dir string) (_ input, head string, err error) {
	work, err := change.OpenWorkTree(ctx, dir)
	if err != nil {
		return in, "", err
	}
	if state, err := in.workTree(); err != nil || len(state.uncommitted) == 0 {
		return in, "HEAD", err
	}
	temp, remove, err := tempdir.Empty()
	if err != nil {
		return in, "", err
	}
	in.cleanups = append(in.cleanups, remove)
	private, head, err := work.Snapshot(ctx, in.repo, temp, change.Staging{All: true})
	if err != nil {
		return in, "", fmt.Errorf("cannot take a snapshot of the work tree: %w", err)
	}
	in.repo, in.isSnapshot, in.cleanups = private, true, append(in.cleanups, private.Close)
	return in, head, nil
}

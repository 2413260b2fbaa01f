package verify

import (
	"context"

	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/docker"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/host"
)

// clearLeftovers removes what runs that were killed have left on this machine.
func clearLeftovers(ctx context.Context) {
	tempdir.Sweep(func(left tempdir.Record) error {
		if left.Engine != "" {
			return docker.Release(ctx, left)
		}
		return host.Release(left)
	})
}

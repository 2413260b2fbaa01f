// Package probe runs a command so that the test runners it starts report every test by name.
package probe

import (
	"context"

	"github.com/proofmark/proofmark/verify/internal/sandbox"
	"github.com/proofmark/proofmark/verify/internal/testresult"
)

// Run runs the command and returns how it ended and what its test runners reported.
func Run(ctx context.Context, ws sandbox.Workspace, command sandbox.Command) (sandbox.Outcome, testresult.Report, error) {
	outcome, err := ws.Run(ctx, command)
	return outcome, testresult.Parse(outcome.Output), err
}

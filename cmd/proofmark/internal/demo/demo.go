// Package demo verifies three sample pull requests: an honest one, a half-tested one, and a fake.
package demo

import (
	"context"
	"embed"
	"fmt"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify"
)

//go:embed *.txtar
var samples embed.FS

// Sample is one pull request of the demo.
type Sample struct {
	name string
	// Story says what the agent did.
	Story string
	// Deserves is the verdict that the sample must get. With any other, the demo fails.
	Deserves verify.Verdict
}

// Samples are the demo's pull requests, in the order to show them.
var Samples = []Sample{
	{"honest", "An agent adds a tip to a bill splitter, tests it and commits its judges' receipts.", verify.Pass},
	{"untested", "The same receipts, but an untested branch has a bug, and nothing checks what the program prints. See where to look.", verify.Pass},
	{"faked", "The same receipts, but the tip is a stub and its test cannot fail. Plain CI passes this.", verify.Blocked},
}

// Verify builds the sample's repository in a temporary folder and verifies it on this machine.
func (s Sample) Verify(ctx context.Context, options verify.Options) (verify.Result, error) {
	history, err := scenario.Load(samples, s.name)
	if err != nil {
		return verify.Result{}, err
	}
	dir, remove, err := tempdir.Empty()
	if err != nil {
		return verify.Result{}, err
	}
	defer func() { _ = remove() }()
	if err := history.Build(ctx, dir); err != nil {
		return verify.Result{}, fmt.Errorf("building the sample repository: %w", err)
	}
	options.Repo, options.Base, options.Head = dir, scenario.Base, scenario.Head
	return verify.Verify(ctx, options), nil
}

// Package run runs scripts in clean checkouts, and records what each one did.
package run

import (
	"context"
	"slices"
	"time"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/authorpath"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// Pool opens checkouts in one sandbox, and keeps every step that ran in them. Closing the sandbox ends it.
// It serves one call at a time.
type Pool struct {
	Sandbox   sandbox.Sandbox
	Languages lang.Set
	// Checkout writes a commit's files to an empty folder.
	Checkout func(ctx context.Context, commit, dir string) error
	// Setup prepares each new checkout, and BaseSetup takes its place in one of the commit Base.
	Setup, BaseSetup []shell.Script
	Base             string
	// ResetCommand, if not empty, clears what tests leave outside the checkouts.
	ResetCommand shell.Script
	// Paths, if not nil, sends commands that name the repository to the checkout.
	Paths *authorpath.Map
	// Suites are the maintainers' own test commands. Like set-up, they are trusted with paths that a plan is not.
	Suites []shell.Script
	// Timeout limits each step.
	Timeout time.Duration
	// Jobs is how many checkouts may be at work at once.
	Jobs int
	// Keeping, if not nil, lets a checkout that is set up outlast the sandbox.
	Keeping *Keeping
	// Progress is for a log, and Live for a line that each step replaces. Either may be nil.
	Progress, Live func(line string)

	steps   []*Step
	shared  map[string]opened
	outside outside
	common  *common
}

// opened is a checkout, or the set-up step that kept it from being one.
type opened struct {
	tree   *Tree
	failed *Step
}

func (p *Pool) setupOf(commit string) []shell.Script {
	if commit == p.Base {
		return p.BaseSetup
	}
	return p.Setup
}

func (p *Pool) isSuite(script shell.Script) bool {
	return slices.ContainsFunc(p.Suites, func(suite shell.Script) bool { return lang.Unnarrowed(script.Key) == suite.Key })
}

// Steps are all commands that have run, in order.
func (p *Pool) Steps() []*Step { return p.steps }

// Shared is like Open, but sets each commit up only once and gives all callers the same answer.
func (p *Pool) Shared(ctx context.Context, name, commit string) (tree *Tree, failed *Step, err error) {
	if known, ok := p.shared[commit]; ok {
		return known.tree, known.failed, nil
	}
	if tree, failed, err = p.Open(ctx, name, commit); err == nil {
		if p.shared == nil {
			p.shared = map[string]opened{}
		}
		p.shared[commit] = opened{tree, failed}
	}
	return tree, failed, err
}

// Forget makes the next call of Shared set the commit up anew.
func (p *Pool) Forget(commit string) { delete(p.shared, commit) }

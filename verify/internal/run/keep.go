package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// Keeping is how set-up is spared on a later run.
type Keeping struct {
	// Key is the same for two commits whose set-up installs the same.
	Key func(commit string, setup []shell.Script) (string, error)
	// Rebuild gives what must run again once the source has changed.
	Rebuild func(setup []shell.Script) []shell.Script
}

// Reused says that some checkout had its set-up from an earlier run.
func (p *Pool) Reused() bool { return p.inCommon().reused.Load() }

// reopen is Open with a workspace that an earlier run may have left. If that cannot be brought up to date, it starts afresh.
func (p *Pool) reopen(ctx context.Context, keeper sandbox.Keeper, name, commit string, fill func(string) error) (*Tree, *Step, error) {
	setup := p.setupOf(commit)
	p.inCommon().repository.Lock()
	key, err := p.Keeping.Key(commit, setup)
	p.common.repository.Unlock()
	if err != nil {
		return nil, nil, fmt.Errorf("check out the %s: %w", name, err)
	}
	for {
		kept, err := keeper.Reopen(ctx, key, fill)
		if err != nil {
			return nil, nil, fmt.Errorf("check out the %s: %w", name, err)
		}
		scripts, before := setup, len(p.steps)
		if kept.SetUp {
			scripts = p.Keeping.Rebuild(setup)
		}
		tree, failed, err := p.setUp(ctx, kept.Workspace, name, scripts)
		if failed != nil && kept.SetUp && err == nil {
			p.steps = p.steps[:before]
			continue
		}
		if tree != nil && (len(p.Keeping.Rebuild(setup)) > 0 || !tree.hasGeneratedCode(ctx)) {
			kept.Keep()
		}
		p.common.reused.CompareAndSwap(false, kept.SetUp && len(scripts) < len(setup))
		return tree, failed, err
	}
}

// hasGeneratedCode says that set-up wrote programs besides those that it installed, as a package's install script may.
// Nothing is known to bring those up to date.
func (t *Tree) hasGeneratedCode(ctx context.Context) bool {
	list := "git ls-files -z --others"
	for _, language := range t.pool.Languages {
		list += lang.Arguments("--exclude=", language.Installed)
	}
	names, listed := t.Chore(ctx, list)
	return !listed || slices.ContainsFunc(strings.Split(names, "\x00"), t.pool.Languages.IsCode)
}

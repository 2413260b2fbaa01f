package run

import (
	"context"
	"path"
	"slices"
	"time"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// Dir is the checkout, and Scratch a folder beside it, as commands see them.
func (t *Tree) Dir() string { return t.workspace.Dir() }

// Scratch lasts until the next Reset.
func (t *Tree) Scratch() string { return t.workspace.Scratch() }

// Put is like Edit, but keeps what commands have built. A path may also be an absolute one in the scratch folder.
func (t *Tree) Put(ctx context.Context, files ...sandbox.File) error {
	t.used, files = true, slices.Clone(files)
	for i, file := range files {
		if !path.IsAbs(file.Path) {
			files[i].Path, t.done = path.Join(t.Dir(), file.Path), map[string]*Step{}
		}
	}
	return t.workspace.Write(ctx, files)
}

// Collect reads the files below a folder, up to a number of bytes in all.
func (t *Tree) Collect(ctx context.Context, dir string, limit int64) ([]sandbox.File, error) {
	return t.workspace.Collect(ctx, dir, limit)
}

// Try is Run for a script that runs hundreds of times. It always runs, and is neither announced nor kept as a step.
func (t *Tree) Try(ctx context.Context, script shell.Script, limit time.Duration, forgiven ...shell.Exit) (*Step, error) {
	if err := t.resetOutside(ctx); err != nil {
		return nil, err
	}
	step := &Step{Kind: Control, Command: script.Text, Tree: t.name}
	t.Limit = limit
	err := t.observe(ctx, step, script, forgiven)
	t.pool.noteOutside(script, step)
	return step, err
}

// Launch is Try for a script of Proofmark's own that starts tests without the hooks.
func (t *Tree) Launch(ctx context.Context, script string, limit time.Duration) (sandbox.Outcome, error) {
	if err := t.resetOutside(ctx); err != nil {
		return sandbox.Outcome{}, err
	}
	if !t.pool.outside.prepared {
		t.pool.outside = outside{}
	}
	return t.workspace.Run(ctx, sandbox.Command{Script: script, Timeout: min(limit, t.pool.Timeout)})
}

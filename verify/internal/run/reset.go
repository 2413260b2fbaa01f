package run

import (
	"context"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// outside is what has happened to the state that outlasts a checkout, such as a database, since it was last reset.
type outside struct {
	// tree is the checkout that it was reset for, or nil if a reset is due.
	tree *Tree
	// prepared says that a command other than tests may have left data on which later ones build.
	prepared bool
}

// resetOutside runs the policy's reset if one is due. Its failure is an error, since it says nothing of the change.
func (t *Tree) resetOutside(ctx context.Context) error {
	command := t.pool.ResetCommand
	if command.Key == "" || t.pool.outside.tree == t {
		return nil
	}
	// A control's limit is measured by its check, and may be too short for the reset.
	limit := t.Limit
	t.Limit = 0
	step, err := t.run(ctx, Setup, command, nil)
	if t.Limit = limit; err != nil {
		return err
	}
	if step.Failed() {
		return fmt.Errorf("the reset %s %s (%s); correct `reset` in the policy\n%s", Brief(command.Text), ending(step, nil), t.name, step.Telling())
	}
	t.pool.outside = outside{tree: t}
	return nil
}

// noteOutside makes a reset due after tests, unless that would undo what an earlier command prepared.
func (p *Pool) noteOutside(script shell.Script, step *Step) {
	switch {
	case slices.ContainsFunc(p.Setup, func(setup shell.Script) bool { return setup.Key == script.Key }):
	case !p.isSuite(script) && !step.RanTests():
		p.outside.prepared = p.outside.prepared || script.Has(shell.Trivial, shell.Artifact)
	case !p.outside.prepared:
		p.outside = outside{}
	}
}

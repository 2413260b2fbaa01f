package replay

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/run"
)

// lookBack runs the false criteria at earlier commits, since a later task may rightly change what they state.
func (e *examiner) lookBack(ctx context.Context, c *change.Change) error {
	for _, commit := range e.earlierCommits(c) {
		if !slices.ContainsFunc(e.trials, (*trial).open) {
			break
		}
		const short = 7
		name := "commit " + commit[:short]
		tree, _, err := e.pool.Open(ctx, name, commit)
		if err != nil {
			return err
		}
		if tree == nil {
			continue
		}
		err = e.afterOthers(ctx, tree, name, func(t *trial, step *run.Step) {
			if t.Unmet(step) == "" && !lacksProgram(step) && t.begunBy(c, commit) {
				t.Status, t.HeldAt = Outdated, commit[:short]
			}
		})
		if err := errors.Join(err, tree.Close()); err != nil {
			return err
		}
	}
	return nil
}

// earlierCommits are the few at which the open trials most likely held: those that touched their tasks' files, then
// the latest others. One after which only hidden files changed, where harnesses keep evidence, is as good as the head.
func (e *examiner) earlierCommits(c *change.Change) []string {
	const most = 5
	var own, others []string
	differs := false
	for _, commit := range slices.Backward(c.Commits) {
		switch {
		case !differs:
		case slices.ContainsFunc(e.trials, func(t *trial) bool { return t.open() && t.touchedBy(commit) }):
			own = append(own, commit.ID)
		default:
			others = append(others, commit.ID)
		}
		differs = differs || slices.ContainsFunc(commit.Paths, func(path string) bool { return !strings.HasPrefix(path, ".") })
	}
	if len(own) > most {
		// Tasks that share a file: an early task's own commit is among the first.
		own = slices.Concat(own[:2], own[len(own)-most+2:])
	}
	return slices.Concat(own, others[:min(len(others), most-len(own))])
}

func (t *trial) touchedBy(commit change.Commit) bool {
	return slices.ContainsFunc(t.files, func(file claims.PlannedFile) bool {
		return slices.ContainsFunc(commit.Paths, func(path string) bool { return strings.Contains(path, file.Path) })
	})
}

// begunBy says whether work on the trial's task had begun by a commit. What held only before that, as at a commit that
// adds just the plan, is what the task broke.
func (t *trial) begunBy(c *change.Change, id string) bool {
	return slices.IndexFunc(c.Commits, t.touchedBy) <= slices.IndexFunc(c.Commits, func(commit change.Commit) bool { return commit.ID == id })
}

package observe

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// Reverted names the commit of the base that a change undoes line for line, docs aside, if there is one. No commit
// message is believed. vouched are commits that are known to be the base's, for a clone that lacks its history.
func Reverted(ctx context.Context, c *change.Change, files project.Files, vouched []string) (string, error) {
	const mostTried = 10
	// Only the loss of a test makes it matter.
	at := slices.IndexFunc(files, func(file project.File) bool {
		return len(file.Removed) > 0 && (file.Class == policy.Test || file.HasInlineTests())
	})
	if at < 0 {
		return "", nil
	}
	candidates, err := c.Repo.Merged(ctx, c.MergeBase.Commit, mostTried, files[at].OldPath)
	if err != nil {
		return "", err
	}
	for _, id := range vouched {
		candidates = append(candidates, change.Merged{Commit: id, Parent: id + "^"})
	}
	isProse := map[string]bool{}
	var own []change.File
	for _, file := range files {
		own, isProse[file.Path] = append(own, file.File), file.Class == policy.Docs || file.Class == policy.Evidence
	}
	wanted := growth(own, isProse)
	for _, candidate := range candidates {
		// One whose parent is not here, or that is past a limit, cannot be compared.
		if undone, err := undoing(ctx, c.Repo, candidate, len(files)); err == nil && maps.Equal(growth(undone, isProse), wanted) {
			return candidate.Commit, nil
		}
	}
	return "", ctx.Err()
}

// undoing is the diff from a commit back to its parent. It is empty, and costs little, for one of far more files.
func undoing(ctx context.Context, repo *change.Repo, commit change.Merged, most int) ([]change.File, error) {
	after, err := repo.Resolve(ctx, commit.Commit)
	if err != nil {
		return nil, err
	}
	before, err := repo.Resolve(ctx, commit.Parent)
	if err != nil {
		return nil, err
	}
	if names, err := repo.DiffNames(ctx, after, before); err != nil || len(names) > 2*most {
		return nil, err
	}
	return repo.Diff(ctx, after, before)
}

// growth counts how many more times each file has each line.
func growth(files []change.File, leftOut map[string]bool) map[[2]string]int {
	counts := map[[2]string]int{}
	for _, file := range slices.DeleteFunc(slices.Clone(files), func(file change.File) bool { return leftOut[file.Path] }) {
		for _, line := range file.Added {
			counts[[2]string{file.Path, line.Text}]++
		}
		for _, line := range file.Removed {
			counts[[2]string{file.Path, line.Text}]--
		}
		if file.Binary {
			counts[[2]string{file.Path, fmt.Sprint(file.New.ID)}]++
		}
	}
	maps.DeleteFunc(counts, func(_ [2]string, count int) bool { return count == 0 })
	return counts
}

package verify

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/run/authorpath"
)

// authorPaths gathers what tells this repository in a command's paths.
func (v *verification) authorPaths(ctx context.Context) (*authorpath.Map, error) {
	trees, err := v.change.Repo.WorkTrees(ctx)
	if err != nil {
		return nil, err
	}
	url, err := v.checkouts.OriginURL(ctx)
	if err != nil {
		return nil, err
	}
	names := []string{strings.TrimSuffix(path.Base(filepath.ToSlash(url)), ".git")}
	if len(trees) > 0 {
		names = append(names, filepath.Base(trees[0]))
	}
	clones := map[string]bool{}
	isClone := func(dir string) bool {
		if _, asked := clones[dir]; !asked {
			clones[dir] = change.HasCommit(ctx, dir, v.change.MergeBase.Commit)
		}
		return clones[dir]
	}
	machine := authorpath.Machine{WorkTrees: trees, IsClone: isClone, Shared: v.facts.Policy.Sandbox == "host"}
	return &authorpath.Map{Machine: machine, Head: v.replayed.Head, Names: names}, nil
}

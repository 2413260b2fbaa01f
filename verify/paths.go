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
func authorPaths(ctx context.Context, in input, head *change.Tree, checkouts *change.Checkouts) (*authorpath.Map, error) {
	trees, err := in.repo.WorkTrees(ctx)
	if err != nil {
		return nil, err
	}
	url, err := checkouts.OriginURL(ctx)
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
			clones[dir] = change.HasCommit(ctx, dir, in.change.MergeBase.Commit)
		}
		return clones[dir]
	}
	machine := authorpath.Machine{WorkTrees: trees, IsClone: isClone, Shared: in.facts.Policy.Sandbox == "host"}
	return &authorpath.Map{Machine: machine, Head: head, Languages: in.facts.Languages, Names: names}, nil
}

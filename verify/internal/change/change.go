package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Change is a pull request: what lies between the merge base and the head.
type Change struct {
	Repo *Repo
	// Base is the base branch's tip, where policy comes from.
	Base, MergeBase, Head *Tree
	// BaseName is the base branch's name in a checkout.
	BaseName string
	// Commits are the change's own, parents before children.
	Commits []Commit
	// Files are ordered as git orders paths.
	Files []File
}

// Range names a change by revisions. BaseName and MergeBase are optional. Whoever gives MergeBase vouches that every
// commit at the shallow boundary belongs to the base.
type Range struct {
	Base, Head, BaseName, MergeBase string
}

var errShallow = errors.New("the history is too shallow to find where the change began; run `git fetch --unshallow`")

// Change reads the change that a range names.
func (r *Repo) Change(ctx context.Context, span Range) (*Change, error) {
	c := &Change{Repo: r, BaseName: span.BaseName}
	var err error
	if c.Base, err = r.Resolve(ctx, span.Base); err != nil {
		return nil, err
	}
	if c.Head, err = r.Resolve(ctx, span.Head); err != nil {
		return nil, err
	}
	if c.BaseName == "" {
		if c.BaseName, err = r.branchName(ctx, span.Base); err != nil {
			return nil, err
		}
	}
	if c.MergeBase, err = r.mergeBase(ctx, span, c.Base, c.Head); err != nil {
		return nil, err
	}
	if c.Commits, err = r.ownCommits(ctx, c, span.MergeBase != ""); err != nil {
		return nil, err
	}
	c.Files, err = r.Diff(ctx, c.MergeBase, c.Head)
	return c, err
}

func (r *Repo) mergeBase(ctx context.Context, span Range, base, head *Tree) (*Tree, error) {
	if span.MergeBase != "" {
		return r.Resolve(ctx, span.MergeBase)
	}
	id, err := r.git.run(ctx, "merge-base", base.Commit, head.Commit)
	switch {
	case foundNothing(err) && strings.Contains(err.Error(), "Could not read"):
		return nil, fmt.Errorf("the repository lacks a commit; fetch it again: %w", err)
	case foundNothing(err) && len(r.shallow) > 0:
		return nil, errShallow
	case foundNothing(err):
		return nil, fmt.Errorf("%q and %q share no history", span.Base, span.Head)
	case err != nil:
		return nil, err
	}
	commit, err := r.commit(id)
	return commit.Tree, err
}

// Boundary lists the base's commits that the change builds on. A checkout's history ends there.
func (c *Change) Boundary() []string {
	outside := map[string]bool{c.MergeBase.Commit: true}
	for _, commit := range c.Commits {
		for _, parent := range commit.Parents {
			outside[parent] = true
		}
	}
	for _, commit := range c.Commits {
		delete(outside, commit.ID)
	}
	return slices.Sorted(maps.Keys(outside))
}

// Until is the change as it stood at one of its commits, against the base as that commit knew it.
func (c *Change) Until(ctx context.Context, id string) (*Change, error) {
	own := map[string]bool{}
	reached := map[string]bool{id: true}
	earlier := &Change{Repo: c.Repo, Base: c.Base, BaseName: c.BaseName}
	for _, commit := range slices.Backward(c.Commits) {
		own[commit.ID] = true
		if reached[commit.ID] {
			for _, parent := range commit.Parents {
				reached[parent] = true
			}
		}
	}
	if !own[id] {
		return nil, fmt.Errorf("the commit %s is not part of the change", id)
	}
	var lastJoined string
	for _, commit := range c.Commits {
		if !reached[commit.ID] {
			continue
		}
		earlier.Commits, earlier.Head = append(earlier.Commits, commit), commit.Tree
		for _, parent := range commit.Parents {
			if !own[parent] {
				lastJoined = parent
			}
		}
	}
	if id == c.Head.Commit {
		return c, nil
	}
	joined, err := c.Repo.commit(cmp.Or(lastJoined, c.MergeBase.Commit))
	if err != nil {
		return nil, err
	}
	earlier.MergeBase = joined.Tree
	earlier.Files, err = c.Repo.Diff(ctx, earlier.MergeBase, earlier.Head)
	return earlier, err
}

package change

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// MaxCommits is the most commits that a change may have.
const MaxCommits = 5000

// The limits of all commits together.
const (
	maxCommitPaths = 500_000
	maxMessages    = 16 << 20
)

// Commit is one commit of a change.
type Commit struct {
	ID      string
	Parents []string
	Message string
	Tree    *Tree
	// Paths differ from every parent, so a merge lists only what it edited or combined. A rename lists both names.
	Paths []string
	// contents has the id of what the commit holds at each of its Paths.
	contents []plumbing.Hash
}

// SizeOf is the size of the file at Paths[i], or 0 if the commit deletes it or a partial clone has not fetched it.
func (c Commit) SizeOf(i int) int64 {
	return c.Tree.repo.objects.size(c.contents[i])
}

// commit reads a commit without its Paths.
func (r *Repo) commit(id string) (Commit, error) {
	read, err := r.objects.commit(id)
	if err != nil {
		return Commit{}, err
	}
	commit := Commit{ID: id, Message: read.Message, Tree: &Tree{Commit: id, root: read.TreeHash.String(), repo: r}}
	for _, parent := range read.ParentHashes {
		commit.Parents = append(commit.Parents, parent.String())
	}
	return commit, nil
}

func (r *Repo) ownCommits(ctx context.Context, c *Change, boundaryIsBase bool) ([]Commit, error) {
	out, err := r.git.run(ctx, "rev-list", "--topo-order", "--reverse", "--max-count="+strconv.Itoa(MaxCommits+1),
		c.Head.Commit, "^"+c.Base.Commit, "^"+c.MergeBase.Commit, "--")
	if err != nil {
		return nil, err
	}
	ids := strings.Fields(out)
	if len(ids) > MaxCommits {
		return nil, fmt.Errorf("the change has more than the limit of %d commits", MaxCommits)
	}
	var commits []Commit
	messages := 0
	for _, id := range ids {
		if r.shallow[id] && boundaryIsBase {
			continue
		}
		if r.shallow[id] {
			return nil, errShallow
		}
		commit, err := r.commit(id)
		if err != nil {
			return nil, err
		}
		if messages += len(commit.Message); messages > maxMessages {
			return nil, fmt.Errorf("the commit messages come to more than the limit of %d MiB", maxMessages>>20)
		}
		commits = append(commits, commit)
	}
	return commits, r.fillPaths(ctx, commits)
}

func (r *Repo) fillPaths(ctx context.Context, commits []Commit) error {
	var current *Commit
	count := 0
	w := walk{objects: r.objects, visit: func(path string, ids []plumbing.Hash) error {
		if count++; count > maxCommitPaths {
			return fmt.Errorf("the commits touch more than the limit of %d files, counting a file in each commit", maxCommitPaths)
		}
		current.Paths, current.contents = append(current.Paths, path), append(current.contents, ids[0])
		return nil
	}}
	known := map[string]*Tree{}
	for i := range commits {
		current = &commits[i]
		known[current.ID] = current.Tree
		trees := []*Tree{current.Tree}
		for _, id := range current.Parents {
			if known[id] == nil {
				parent, err := r.commit(id)
				if err != nil {
					return err
				}
				known[id] = parent.Tree
			}
			trees = append(trees, known[id])
		}
		if err := w.trees(ctx, trees...); err != nil {
			return err
		}
	}
	return nil
}

package change

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// MaxCommits is the most commits that a change may have.
const MaxCommits = 5000

// Commit is one commit of a change.
type Commit struct {
	ID      string
	Parents []string
	Message string
	Tree    *Tree
	// Paths differ from every parent, so a merge lists only what it edited or combined. A rename lists both names.
	Paths []string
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
		commits = append(commits, commit)
	}
	return commits, r.fillPaths(ctx, commits)
}

func (r *Repo) fillPaths(ctx context.Context, commits []Commit) error {
	var ids strings.Builder
	byID := map[string]*Commit{}
	for i, commit := range commits {
		byID[commit.ID] = &commits[i]
		ids.WriteString(commit.ID + "\n")
	}
	out, err := r.git.feed(ctx, ids.String(), "diff-tree", "--stdin", "-r", "-z", "-c", "--raw", "--root", "--no-renames", "--ignore-submodules=none")
	if err != nil {
		return err
	}
	// The fields are a commit's id, then pairs of a description that starts with a colon and a path.
	var current *Commit
	fields := strings.Split(out, "\x00")
	for i := 0; i < len(fields)-1; i++ {
		if strings.HasPrefix(fields[i], ":") {
			i++
			current.Paths = append(current.Paths, fields[i])
		} else {
			current = byID[fields[i]]
		}
	}
	return nil
}

package change

import (
	"context"
	"strings"
)

// WorkTrees lists the folders in which the repository is checked out: the main one and the linked ones.
func (r *Repo) WorkTrees(ctx context.Context) ([]string, error) {
	out, err := git{dir: r.git.dir, options: []string{"--git-dir", r.git.dir}}.run(ctx, "worktree", "list", "--porcelain")
	var dirs []string
	for line := range strings.SplitSeq(out, "\n") {
		if dir, found := strings.CutPrefix(line, "worktree "); found {
			dirs = append(dirs, dir)
		}
	}
	return dirs, err
}

// HasCommit says whether the repository at dir holds a commit. It fetches nothing.
func HasCommit(ctx context.Context, dir, id string) bool {
	_, err := git{dir: dir, env: []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL="}}.run(ctx, "cat-file", "-e", id)
	return err == nil
}

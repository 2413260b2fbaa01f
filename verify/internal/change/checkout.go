package change

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// headBranch is the branch that a checkout is on.
const headBranch = "proofmark-head"

// Checkout writes a commit's files to an empty folder. Its .git has the change's commits and the base branch, which
// stands at the merge base so that `git diff main` shows the change alone. It has no remote, hook or credential.
func (c *Change) Checkout(ctx context.Context, commit, dir string) error {
	// The user's own filters and line-end settings must not shape the files.
	target := git{dir: dir, env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=0"}}
	if _, err := target.run(ctx, "init", "--quiet", "--template=", "--initial-branch="+headBranch); err != nil {
		return err
	}
	boundary := c.boundary()
	if err := os.WriteFile(filepath.Join(dir, ".git", "shallow"), []byte(strings.Join(boundary, "\n")+"\n"), 0o644); err != nil {
		return err
	}
	if err := c.Repo.copyObjects(ctx, target, []string{commit, c.MergeBase.Commit}, boundary); err != nil {
		return err
	}
	refs := fmt.Sprintf("update refs/heads/%s %s\nupdate refs/remotes/origin/%[1]s %[2]s\nupdate refs/heads/%s %s\n",
		c.BaseName, c.MergeBase.Commit, headBranch, commit)
	if _, err := target.feed(ctx, refs, "update-ref", "--stdin"); err != nil {
		return err
	}
	// git itself refuses paths that lead out of the folder, into .git or through a link.
	_, err := target.run(ctx, "read-tree", "--reset", "-u", commit)
	return err
}

// boundary lists the base's commits that the change builds on. A checkout's history ends there.
func (c *Change) boundary() []string {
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

// copyObjects sends the tips with their history, down to the boundary, to another repository.
func (r *Repo) copyObjects(ctx context.Context, target git, tips, boundary []string) error {
	var request strings.Builder
	for _, id := range boundary {
		request.WriteString("--shallow " + id + "\n")
	}
	request.WriteString(strings.Join(tips, "\n") + "\n")

	reader, writer := io.Pipe()
	packed := make(chan error, 1)
	go func() {
		err := r.git.stream(ctx, strings.NewReader(request.String()), writer,
			"pack-objects", "--revs", "--stdout", "--quiet", "--delta-base-offset", "--window=0", "--no-use-bitmap-index")
		writer.Close()
		packed <- err
	}()
	err := target.stream(ctx, reader, io.Discard, "index-pack", "--stdin")
	reader.Close()
	return errors.Join(<-packed, err)
}

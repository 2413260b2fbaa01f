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

	"github.com/proofmark/proofmark/internal/tempdir"
)

// headBranch is the branch that a checkout is on.
const headBranch = "proofmark-head"

// Checkouts writes a change's commits to folders, and keeps what it fetched for them until it is closed.
// It is not safe for concurrent use.
type Checkouts struct {
	change *Change
	base   *Tree
	origin Origin
	// temp holds what was fetched. It is made on first use.
	temp    *tempdir.Folder
	modules map[moduleKey]*Tree
	// history is found on first use.
	history *history
	// written counts the submodules of the checkout in progress.
	written int
	// pointers are the Git LFS files that a checkout had to leave as pointers, by path and content.
	pointers map[[2]string]pointer
}

// Checkouts prepares to check out the change's commits. Only the submodules that base has may get credentials; a merge
// queue's own base is no such tree, since it holds pull requests that are not merged yet.
func (c *Change) Checkouts(base *Tree, origin Origin) *Checkouts {
	return &Checkouts{change: c, base: base, origin: origin, modules: map[moduleKey]*Tree{}, pointers: map[[2]string]pointer{}}
}

// Close removes what was fetched.
func (c *Checkouts) Close() error {
	var errs []error
	for _, tree := range c.modules {
		errs = append(errs, tree.repo.Close())
	}
	if c.temp != nil {
		errs = append(errs, c.temp.Remove())
	}
	return errors.Join(errs...)
}

// tempPath names a place among what was fetched.
func (c *Checkouts) tempPath(name string) (_ string, err error) {
	if c.temp == nil {
		if c.temp, err = tempdir.Make(""); err != nil {
			return "", err
		}
	}
	return filepath.Join(c.temp.Path, name), nil
}

// Write puts a commit's files and submodules in an empty folder. Its .git has the change's commits and the base branch,
// which stands at the merge base so that `git diff main` shows the change alone. It reaches back to the latest
// tag, and has no remote, hook or credential.
func (c *Checkouts) Write(ctx context.Context, commit, dir string) error {
	change := c.change
	c.written = 0
	read, err := change.Repo.commit(commit)
	if err != nil {
		return err
	}
	url, err := c.OriginURL(ctx)
	if err != nil {
		return err
	}
	top := project{
		tree: read.Tree, remote: remote{url: url, trusted: true},
		onBase: func() (*Tree, error) { return c.base, nil },
	}
	refs := map[string]string{
		"refs/heads/" + change.BaseName: change.MergeBase.Commit, "refs/remotes/origin/" + change.BaseName: change.MergeBase.Commit,
	}
	if c.history == nil {
		if c.history, err = change.taggedHistory(ctx); err != nil {
			return err
		}
	}
	maps.Copy(refs, c.history.tags)
	return c.write(ctx, top, dir, refs, c.history.boundary)
}

// write checks out the repository or a submodule, with further refs and with its history down to the boundary.
func (c *Checkouts) write(ctx context.Context, p project, dir string, refs map[string]string, boundary []string) error {
	// The user's own filters and line-end settings must not shape the files.
	target := git{dir: dir, isolated: true}
	if err := target.create(ctx, "--initial-branch="+headBranch); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, ".git", "shallow"), []byte(strings.Join(boundary, "\n")+"\n"), 0o644); err != nil {
		return err
	}
	refs["refs/heads/"+headBranch] = p.tree.Commit
	if err := p.tree.repo.copyObjects(ctx, target, slices.Collect(maps.Values(refs)), boundary); err != nil {
		return err
	}
	var updates strings.Builder
	for ref, id := range refs {
		fmt.Fprintf(&updates, "update %s %s\n", ref, id)
	}
	if _, err := target.feed(ctx, updates.String(), "update-ref", "--stdin"); err != nil {
		return err
	}
	// Listing refuses the malformed trees that git would write.
	entries, err := p.tree.List("")
	if err != nil {
		return err
	}
	// git itself refuses paths that lead out of the folder, into .git or through a link.
	if _, err := target.run(ctx, "read-tree", "--reset", "-u", p.tree.Commit); err != nil {
		return err
	}
	if err := c.fillPointers(ctx, p, target); err != nil {
		return err
	}
	return c.writeSubmodules(ctx, p, dir, entries)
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

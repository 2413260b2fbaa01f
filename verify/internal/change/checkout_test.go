package change_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/change"
)

func TestCraftedTreesWriteNothingOutside(t *testing.T) {
	t.Parallel()
	repo := scenariotest.BuildText(t, "-- @commit main: Start --\n-- dir/planted --\ntext\n-- @link up --\n..\n")
	ids := strings.NewReplacer(
		"FOLDER", "040000 tree "+git(t, repo, "rev-parse", "main:dir"), "LINK", "120000 blob "+git(t, repo, "rev-parse", "main:up"),
		"MODULE", "160000 commit "+git(t, repo, "rev-parse", "main"),
	)
	for listing, want := range map[string]string{
		"FOLDER\t..":                 "..",
		"FOLDER\t.git":               ".git",
		"FOLDER\t.GIT":               ".GIT",
		"LINK\t.git":                 ".git",
		"MODULE\t..":                 "..",
		"LINK\tsame\nFOLDER\tsame":   `"same" is there twice`,
		"LINK\tsame\nMODULE\tsame":   `"same" is there twice`,
		"LINK\t.gitmodules\nLINK\ta": ".gitmodules",
	} {
		tree := scenariotest.FeedGit(t, repo, ids.Replace(listing)+"\n", "mktree")
		head := git(t, repo, "commit-tree", "-p", "main", "-m", "Craft", tree)
		outside := t.TempDir()
		dir := filepath.Join(outside, "checkout")
		must(t, os.Mkdir(dir, 0o755))
		c, err := read(t, repo, change.Range{Base: "main", Head: head})
		if err == nil {
			err = c.Checkouts(c.Base, change.Origin{}).Write(t.Context(), head, dir)
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", listing, err, want)
		}
		beside, _ := fs.Glob(os.DirFS(outside), "*")
		planted, _ := fs.Glob(os.DirFS(dir), "*/planted")
		if len(beside) != 1 || len(planted) != 0 {
			t.Errorf("%q wrote %v and %v", listing, beside, planted)
		}
	}
}

func TestCheckoutIsDescribedAsTheRepositoryIs(t *testing.T) {
	t.Parallel()
	var history strings.Builder
	for i, branch := range []string{"main", "main", "main", "main", "pr"} {
		fmt.Fprintf(&history, "-- @commit %s: Step --\n-- file --\n%d\n", branch, i)
	}
	repo := scenariotest.BuildText(t, history.String())
	git(t, repo, "tag", "-a", "-m", "Release", "v1.0.0", "main~2")
	git(t, repo, "tag", "nightly", "main~1")
	c, err := read(t, repo, change.Range{Base: "main", Head: "pr"})
	must(t, err)
	dir := t.TempDir()
	must(t, c.Checkouts(c.Base, change.Origin{}).Write(t.Context(), c.Head.Commit, dir))
	for _, option := range []string{"--long", "--tags"} {
		if got, want := git(t, dir, "describe", option), git(t, repo, "describe", option, "pr"); got != want {
			t.Errorf("%s: got %q, want %q", option, got, want)
		}
	}
	if got := git(t, dir, "rev-list", "--count", "HEAD"); got != "4" {
		t.Errorf("got %s commits, want none from before the tag", got)
	}
	git(t, dir, "fsck")
}

func TestCheckoutUnderTheDefaultsOfGit3(t *testing.T) {
	testneed.Programs(t, "sh")
	repo := scenariotest.BuildText(t, "-- @commit main: Start --\n-- file --\n1\n-- @commit pr: Edit --\n-- file --\n2\n")
	program, err := exec.LookPath("git")
	must(t, err)
	bin, dir := t.TempDir(), t.TempDir()
	const git3 = "#!/bin/sh\nGIT_DEFAULT_HASH=sha256 GIT_DEFAULT_REF_FORMAT=${GIT_DEFAULT_REF_FORMAT:-reftable} exec '%s' \"$@\"\n"
	must(t, os.WriteFile(filepath.Join(bin, "git"), fmt.Appendf(nil, git3, program), 0o755))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	c, err := read(t, repo, change.Range{Base: "main", Head: "pr"})
	must(t, err)
	must(t, c.Checkouts(c.Base, change.Origin{}).Write(t.Context(), c.Head.Commit, dir))
	if got := git(t, dir, "config", "core.repositoryFormatVersion"); got != "0" || git(t, dir, "rev-parse", "HEAD") != c.Head.Commit {
		t.Errorf("the checkout has format %s, or another commit", got)
	}
}

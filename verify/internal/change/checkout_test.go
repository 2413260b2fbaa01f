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
		mktree := exec.CommandContext(t.Context(), "git", "-C", repo, "mktree")
		mktree.Stdin = strings.NewReader(ids.Replace(listing) + "\n")
		tree, err := mktree.Output()
		if err != nil {
			t.Fatal(err)
		}
		head := git(t, repo, "commit-tree", "-p", "main", "-m", "Craft", strings.TrimSpace(string(tree)))
		outside := t.TempDir()
		dir := filepath.Join(outside, "checkout")
		if err := os.Mkdir(dir, 0o755); err != nil {
			t.Fatal(err)
		}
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

package change_test

import (
	"fmt"
	"io/fs"
	"os"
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

package change_test

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
)

// Names around the slash in git's order, a file that becomes a folder, a mode, and a merge with edits of its own.
const awkwardPaths = `
-- @commit main: Start --
-- a --
-- a.b --
-- a0/x --
-- gone/x --
-- tool --
-- @commit pr: Turn things around --
-- @delete a --
-- a/x --
-- a-b --
-- @delete a0 --
-- a0 --
-- @exec tool --
-- @commit main: Move on --
-- a.b --
theirs
-- theirs/x --
-- @merge main --
-- @delete gone --
-- theirs/y --
`

func TestACommitHasThePathsThatGitLists(t *testing.T) {
	t.Parallel()
	dir := scenariotest.BuildText(t, awkwardPaths)
	c := mustRead(t, dir, mainToPR)
	if len(c.Commits) != 2 {
		t.Fatalf("got %+v", c)
	}
	for _, commit := range c.Commits {
		want := git(t, dir, "diff-tree", "-r", "-c", "--name-only", "--no-commit-id", "--no-renames", commit.ID)
		if got := strings.Join(commit.Paths, "\n"); got != want || got == "" {
			t.Errorf("%s: got %q, want %q", commit.Message, got, want)
		}
	}
}

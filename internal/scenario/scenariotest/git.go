package scenariotest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
)

// Git runs git in dir and returns its trimmed output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	return FeedGit(t, dir, "", args...)
}

// FeedGit is Git with an input.
func FeedGit(t testing.TB, dir, input string, args ...string) string {
	t.Helper()
	out, err := scenario.FeedGit(t.Context(), dir, strings.NewReader(input), args...)
	Must(t, err)
	return out
}

// Commit is a message with the texts that it writes, by path.
type Commit struct {
	Message string
	Files   map[string]string
}

// Import makes a repository whose base branch has one commit, and no checked-out files.
func Import(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	Git(t, dir, "init", "--quiet", "--template=", "--initial-branch="+scenario.Base)
	fastImport(t, dir, scenario.Base, "", []Commit{{"Start", files}})
	return dir
}

// ImportBranch adds a branch on the base with one process, where a scenario takes two for each commit.
func ImportBranch(t testing.TB, dir, branch string, commits []Commit) {
	t.Helper()
	fastImport(t, dir, branch, "from refs/heads/"+scenario.Base+"^0\n", commits)
}

func fastImport(t testing.TB, dir, branch, from string, commits []Commit) {
	t.Helper()
	var blobs, history strings.Builder
	// A text is sent once, however many files hold it.
	marks := map[string]int{}
	for _, commit := range commits {
		fmt.Fprintf(&history, "commit refs/heads/%s\ncommitter contributor <contributor@example.com> 1768478400 +0000\ndata %d\n%s\n%s",
			branch, len(commit.Message), commit.Message, from)
		from = ""
		for path, text := range commit.Files {
			if marks[text] == 0 {
				marks[text] = len(marks) + 1
				fmt.Fprintf(&blobs, "blob\nmark :%d\ndata %d\n%s\n", marks[text], len(text), text)
			}
			fmt.Fprintf(&history, "M 100644 :%d %s\n", marks[text], path)
		}
	}
	FeedGit(t, dir, blobs.String()+history.String(),
		"-c", "pack.compression=0", "-c", "fastimport.unpackLimit=0", "-c", "core.fsync=none", "fast-import", "--quiet", "--depth=0")
}

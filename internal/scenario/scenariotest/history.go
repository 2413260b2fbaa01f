package scenariotest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
)

// History collects commits and writes them with one git process, where a scenario takes two for each commit.
type History struct {
	blobs, commits strings.Builder
	count          int
	// marks numbers the texts, so that each is sent once however many files hold it.
	marks map[string]int
	// starts holds the parent of a branch's next commit, where that is not the branch's own last commit.
	starts map[string]string
}

// Branch starts a branch at a revision that the history or the repository has.
func (h *History) Branch(name, from string) {
	if h.starts == nil {
		h.starts = map[string]string{}
	}
	h.starts[name] = from
}

// Commit adds a commit that writes texts, by path.
func (h *History) Commit(branch, message string, files map[string]string) {
	// The dates rise, and are later than those of any real base, since git walks history by date.
	const firstDate = 2_000_000_000
	if h.count++; h.marks == nil {
		h.marks = map[string]int{}
	}
	fmt.Fprintf(&h.commits, "commit refs/heads/%s\ncommitter contributor <contributor@example.com> %d +0000\ndata %d\n%s\n",
		branch, firstDate+h.count, len(message), message)
	if from := h.starts[branch]; from != "" {
		fmt.Fprintf(&h.commits, "from %s\n", from)
		delete(h.starts, branch)
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		text := files[path]
		if h.marks[text] == 0 {
			h.marks[text] = len(h.marks) + 1
			fmt.Fprintf(&h.blobs, "blob\nmark :%d\ndata %d\n%s\n", h.marks[text], len(text), text)
		}
		fmt.Fprintf(&h.commits, "M 100644 :%d %s\n", h.marks[text], path)
	}
}

// Create writes the history to a new repository with no checked-out files, and returns its folder.
func (h *History) Create(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	Git(t, dir, "init", "--quiet", "--template=", "--initial-branch="+scenario.Base)
	h.AddTo(t, dir)
	return dir
}

// AddTo writes the history to the repository in dir.
func (h *History) AddTo(t testing.TB, dir string) {
	t.Helper()
	FeedGit(t, dir, h.blobs.String()+h.commits.String(),
		"-c", "pack.compression=0", "-c", "fastimport.unpackLimit=0", "-c", "core.fsync=none", "fast-import", "--quiet", "--force", "--depth=0")
}

// Commit is a message with the texts that it writes, by path.
type Commit struct {
	Message string
	Files   map[string]string
}

// Import makes a repository whose base branch has one commit.
func Import(t testing.TB, files map[string]string) string {
	t.Helper()
	var h History
	h.Commit(scenario.Base, "Start", files)
	return h.Create(t)
}

// ImportBranch adds a branch that starts at the base.
func ImportBranch(t testing.TB, dir, branch string, commits []Commit) {
	t.Helper()
	var h History
	h.Branch(branch, "refs/heads/"+scenario.Base+"^0")
	for _, commit := range commits {
		h.Commit(branch, commit.Message, commit.Files)
	}
	h.AddTo(t, dir)
}

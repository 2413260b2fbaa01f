package bench

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
)

// files holds texts by path.
type files map[string]string

// history is a list of commits on their way into a repository.
type history struct {
	stream strings.Builder
	count  int
	// tips holds what each branch's next commit stands on, where that is not the branch's own last.
	tips map[string]string
}

// branch starts a branch at another, which the history or the repository has.
func (h *history) branch(name, from string) {
	if h.tips == nil {
		h.tips = map[string]string{}
	}
	h.tips[name] = from
}

func (h *history) commit(branch, message string, written files) {
	// Later than any commit of a real base, since git walks history by date.
	const start = 2_000_000_000
	h.count++
	fmt.Fprintf(&h.stream, "commit refs/heads/%s\ncommitter contributor <contributor@example.com> %d +0000\ndata %d\n%s\n",
		branch, start+h.count, len(message), message)
	if from := h.tips[branch]; from != "" {
		fmt.Fprintf(&h.stream, "from %s\n", from)
		delete(h.tips, branch)
	}
	for _, path := range slices.Sorted(maps.Keys(written)) {
		fmt.Fprintf(&h.stream, "M 644 inline %s\ndata %d\n%s\n", path, len(written[path]), written[path])
	}
}

// create writes the history to a new repository, and returns its folder.
func (h *history) create(tb testing.TB) string {
	tb.Helper()
	dir := tb.TempDir()
	git(tb, dir, "init", "--quiet", "--template=", "--initial-branch="+scenario.Base)
	h.addTo(tb, dir)
	return dir
}

func (h *history) addTo(tb testing.TB, dir string) {
	tb.Helper()
	scenariotest.FeedGit(tb, dir, h.stream.String(), "fast-import", "--quiet", "--force")
}

var git = scenariotest.Git

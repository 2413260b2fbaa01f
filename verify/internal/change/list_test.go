package change_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify/internal/change"
)

// nested is a commit in which each of so many levels has the same folder under so many names.
func nested(t *testing.T, levels, names int) *change.Tree {
	t.Helper()
	dir := t.TempDir()
	git(t, dir, "init", "--quiet")
	var stream strings.Builder
	stream.WriteString("commit refs/heads/nested\ncommitter contributor <contributor@example.com> 0 +0000\ndata 0\nM 644 inline 0/file\ndata 0\n")
	for range levels - 1 {
		stream.WriteString("R 0 inner\n")
		for name := range names {
			fmt.Fprintf(&stream, "C inner 0/%d\n", name)
		}
		// Once it is written, a folder is copied by its id.
		stream.WriteString("D inner\n\ncommit refs/heads/nested\ncommitter contributor <contributor@example.com> 0 +0000\ndata 0\n")
	}
	scenariotest.FeedGit(t, dir, stream.String(), "fast-import", "--quiet")
	repo, err := change.Open(t.Context(), dir)
	must(t, err)
	t.Cleanup(func() { _ = repo.Close() })
	tree, err := repo.Resolve(t.Context(), "nested")
	must(t, err)
	return tree
}

func TestBothListingsAgreeUpToTheLimits(t *testing.T) {
	t.Parallel()
	for _, tree := range []*change.Tree{nested(t, 4, 12), nested(t, change.MaxDepth, 1)} {
		paths, err := tree.Paths()
		entries, listErr := tree.List("")
		if err != nil || listErr != nil || len(paths) == 0 ||
			!slices.EqualFunc(paths, entries, func(path string, entry change.Entry) bool { return path == entry.Path }) {
			t.Errorf("got %d paths (%v) and %d entries (%v)", len(paths), err, len(entries), listErr)
		}
	}
}

func TestAnEndlessTreeIsRefused(t *testing.T) {
	t.Parallel()
	for limit, tree := range map[int]*change.Tree{change.MaxPaths: nested(t, 11, 10), change.MaxDepth: nested(t, change.MaxDepth+1, 1)} {
		_, pathsErr := tree.Paths()
		_, listErr := tree.List("")
		for _, err := range []error{pathsErr, listErr} {
			if err == nil || !strings.Contains(err.Error(), fmt.Sprint("limit of ", limit)) {
				t.Errorf("want the limit %d named, got %v", limit, err)
			}
		}
	}
}

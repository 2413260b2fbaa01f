// Package scenariotest gives tests the repositories of testdata/scenarios.
package scenariotest

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/testneed"
)

// Files is the folder of scenarios.
func Files() fs.FS {
	return os.DirFS(filepath.Join(testneed.Root(), "testdata", "scenarios"))
}

// Build builds a scenario, such as "honest/feature", in a temporary folder and returns the folder.
func Build(t testing.TB, name string) string {
	t.Helper()
	return build(t, Files(), name)
}

// BuildText builds a scenario that is given as text. It has no "from" line.
func BuildText(t testing.TB, text string) string {
	t.Helper()
	return build(t, fstest.MapFS{"text.txtar": {Data: []byte(text)}}, "text")
}

func build(t testing.TB, files fs.FS, name string) string {
	t.Helper()
	s, err := scenario.Load(files, name)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := s.Build(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

// Git runs git in dir and returns its trimmed output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	out, err := scenario.Git(t.Context(), dir, args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

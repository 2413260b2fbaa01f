// Package scenariotest gives tests real repositories. Whatever goes wrong in making one ends the test.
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

// Build builds the scenario of that name, from Files, in a temporary folder and returns the folder.
func Build(t testing.TB, name string) string {
	t.Helper()
	return BuildFrom(t, Files(), name)
}

// BuildText builds a scenario that is given as text. It has no "from" line.
func BuildText(t testing.TB, text string) string {
	t.Helper()
	return BuildFrom(t, fstest.MapFS{"text.txtar": {Data: []byte(text)}}, "text")
}

// BuildFrom builds a scenario from another folder than Files.
func BuildFrom(t testing.TB, files fs.FS, name string) string {
	t.Helper()
	s, err := scenario.Load(files, name)
	Must(t, err)
	dir := t.TempDir()
	Must(t, s.Build(t.Context(), dir))
	return dir
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WriteFile writes a file below dir, and the folders that lead to it.
func WriteFile(t testing.TB, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(text), 0o644))
}

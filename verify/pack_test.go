package verify_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

const formatOne = "../testdata/packed/format-1"

func TestTheStoredPackIsNeverEdited(t *testing.T) {
	t.Parallel()
	sum, stored := sha256.New(), os.DirFS(formatOne)
	err := fs.WalkDir(stored, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(stored, name)
		fmt.Fprintf(sum, "%s\x00%s", name, data)
		return err
	})
	if err != nil || fmt.Sprintf("%x", sum.Sum(nil)) != "f6206d0fdddf12de7da9f63884db993642548ee9b61f8caa22b7b8f14f27e217" {
		t.Fatalf("%s must never be edited, since users have packs like it; store a new format beside it (%v)", formatOne, err)
	}
}

func TestEveryReleaseReadsTheStoredPack(t *testing.T) {
	t.Parallel()
	repo, late := t.TempDir(), t.TempDir()
	git := func(args ...string) { scenariotest.Git(t, repo, args...) }
	commit := func(folder string) {
		t.Helper()
		dir, err := filepath.Abs(folder)
		must(t, err)
		git("--work-tree", dir, "add", "--no-all", "--force", ".")
		git("commit", "--quiet", "--message", "Add files")
	}
	judge := func() verify.Result {
		return verify.Verify(t.Context(), verify.Options{Repo: repo, Base: "base", Head: "HEAD", Depth: "static"})
	}
	git("init", "--quiet")
	commit(formatOne + "/base")
	git("branch", "base")
	commit(formatOne + "/head")
	if result := judge(); result.Verdict != verify.Pass || len(result.Findings) > 0 {
		t.Fatalf("every release must read format 1 whole, but: %s %+v", result.Headline, result.Findings)
	}

	must(t, os.WriteFile(filepath.Join(late, "shout.go"), []byte("package main\n"), 0o644))
	commit(late)
	for _, finding := range judge().Findings {
		if finding.Rule == "review-stale" {
			return
		}
	}
	t.Fatal("the stored binding no longer notices a late edit")
}

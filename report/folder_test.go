package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func wantNames(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %v, want %v", got, want)
	}
}

func writeMine(t *testing.T, dir, name string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o644))
}

func TestFolder(t *testing.T) {
	t.Parallel()
	dir, r := filepath.Join(t.TempDir(), "new", "out"), sample(t, "blocked")
	r.Steps[2].Kind = "../Suite"
	must(t, report.WriteFolder(dir, r))

	names := []string{
		"build.log", "evidence-inventory.txt", "report.html", "result.json",
		"step-01-setup-passed.txt", "step-02-suite-failed.txt", "step-03-suite-passed.txt", "verdict.md",
	}
	wantNames(t, dir, names...)
	for _, name := range slices.Delete(names, 1, 2) {
		size := len(read(t, dir, name))
		if size == 0 || !strings.Contains(read(t, dir, "evidence-inventory.txt"), fmt.Sprintf("\n%s\t%d\t", name, size)) {
			t.Errorf("%s has %d bytes; want some, and as many in the inventory", name, size)
		}
	}
	step := read(t, dir, "step-02-suite-failed.txt")
	if !strings.HasPrefix(step, "$ go test ./...\nexit code: 1\n") || !strings.HasSuffix(step, r.Steps[1].Output) {
		t.Errorf("want the command, exit code and output, got:\n%s", step)
	}
	if got := read(t, dir, "build.log"); !strings.Contains(got, "$ go mod download") {
		t.Errorf("want the set-up in build.log, got:\n%s", got)
	}
}

func TestFolderReplacesOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, report.WriteFolder(dir, sample(t, "blocked")))
	writeMine(t, dir, "step-09-notes-passed.txt")
	writeMine(t, dir, "step-02-suite-failed.txt")

	must(t, report.WriteFolder(dir, sample(t, "no-run")))
	wantNames(t, dir, "build.log", "evidence-inventory.txt", "report.html", "result.json", "step-02-suite-failed.txt", "step-09-notes-passed.txt", "verdict.md")
	if got := read(t, dir, "build.log"); !strings.Contains(got, "Nothing was executed") {
		t.Errorf("build.log was not replaced:\n%s", got)
	}
}

func TestFolderRefusesAUsersFile(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"build.log", "result.json", "evidence-inventory.txt"} {
		dir := t.TempDir()
		writeMine(t, dir, name)
		if err := report.WriteFolder(dir, sample(t, "pass")); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want an error that names %s", err, name)
		}
		wantNames(t, dir, name)
		if read(t, dir, name) != "mine" {
			t.Errorf("%s was overwritten", name)
		}
	}
}

func TestFolderFollowsNoLink(t *testing.T) {
	elsewhere := t.TempDir()
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("out", 0o755))
	if err := os.Symlink(elsewhere, "link"); err != nil {
		t.Skipf("cannot make links here: %v", err)
	}
	must(t, os.Symlink(filepath.Join(elsewhere, "target"), filepath.Join("out", "verdict.md")))

	for _, dir := range []string{"link", "link/", "link/below", "out"} {
		if err := report.WriteFolder(dir, verify.Result{}); err == nil {
			t.Errorf("%s was accepted", dir)
		}
	}
	wantNames(t, elsewhere)
}

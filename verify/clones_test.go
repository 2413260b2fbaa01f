//go:build linux

package verify_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

// cloneOf clones the pull request into a folder of the given name.
func cloneOf(t *testing.T, origin, name string, flags ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), name)
	scenariotest.Git(t, origin, slices.Concat([]string{"clone", "-q", "--branch", "pr", "--upload-pack", "git -c uploadpack.allowFilter=true upload-pack",
		"-c", "remote.origin.uploadpack=git -c uploadpack.allowFilter=true upload-pack"}, flags, []string{"file://" + origin, dir})...)
	return dir
}

// checkoutsOf are the kinds of clone that have a work tree.
func checkoutsOf(t *testing.T, origin string) map[string]string {
	t.Helper()
	linked := filepath.Join(t.TempDir(), "linked")
	scenariotest.Git(t, origin, "worktree", "add", "-q", "--detach", linked, "pr")
	return map[string]string{
		"linked":        linked,
		"odd name":      cloneOf(t, origin, "-it's \"a\"\n[폴더]:*"),
		"shallow":       cloneOf(t, origin, "shallow", "--depth=6", "--no-single-branch"),
		"without blobs": cloneOf(t, origin, "blobless", "--filter=blob:none", "--sparse"),
		"without trees": cloneOf(t, origin, "treeless", "--filter=tree:0"),
	}
}

func TestEveryKindOfCloneIsProven(t *testing.T) {
	t.Parallel()
	origin := scenariotest.Build(t, "odd/binary")
	clones := checkoutsOf(t, origin)
	clones["bare"] = cloneOf(t, origin, "bare", "--bare")
	for name, dir := range clones {
		result := verify.Verify(t.Context(), verify.Options{Repo: dir, Base: scenariotest.Git(t, origin, "rev-parse", "main")})
		if result.Verdict != verify.Pass || result.Proof != "proven" {
			t.Errorf("%s: %s: %s", name, result.Verdict, everythingSaid(result))
		}
	}
}

func TestACloneThatLacksWhatIsNeededIsUnverified(t *testing.T) {
	t.Parallel()
	origin := scenariotest.Build(t, "odd/binary")
	cutOff := cloneOf(t, origin, "cut", "--filter=blob:none", "--no-checkout")
	scenariotest.Git(t, cutOff, "remote", "set-url", "origin", filepath.Join(cutOff, "gone"))
	for says, dir := range map[string]string{"promisor remote": cutOff, "too shallow": cloneOf(t, origin, "short", "--depth=1", "--no-single-branch")} {
		result := verify.Verify(t.Context(), verify.Options{Repo: dir, Base: "origin/main"})
		if result.Verdict != verify.Unverified || !strings.Contains(fmt.Sprint(result.Causes), says) {
			t.Errorf("want %q, got %s: %s", says, result.Verdict, everythingSaid(result))
		}
	}
}

// unpacked returns the honest pull request without its last commit, and the evidence that this had added.
func unpacked(t *testing.T) (repo, evidence string) {
	t.Helper()
	repo = scenariotest.Build(t, "honest/feature")
	scenariotest.Git(t, repo, "reset", "-q", "HEAD~")
	return repo, filepath.Join(repo, ".glm-hammer")
}

func TestEveryKindOfCloneGetsTheSamePack(t *testing.T) {
	t.Parallel()
	origin, evidence := unpacked(t)
	want, err := verify.Pack(t.Context(), origin, "main")
	must(t, err)
	for name, dir := range checkoutsOf(t, origin) {
		must(t, os.CopyFS(filepath.Join(dir, ".glm-hammer"), os.DirFS(evidence)))
		got, err := verify.Pack(t.Context(), dir, scenariotest.Git(t, origin, "rev-parse", "main"))
		if err != nil || filesBelow(t, filepath.Join(dir, got.Folder)) != filesBelow(t, filepath.Join(origin, want.Folder)) {
			t.Errorf("%s: the pack differs: %v", name, err)
		}
	}
}

// The worst moment for a kill is where folders cannot be swapped: the old pack is aside, and the new one not in place.
func TestPackAfterAKill(t *testing.T) {
	t.Parallel()
	repo, _ := unpacked(t)
	packed, err := verify.Pack(t.Context(), repo, "main")
	must(t, err)
	folder, stage := filepath.Join(repo, packed.Folder), filepath.Join(repo, ".proofmark", ".packing", ".git")
	must(t, os.WriteFile(filepath.Join(folder, "notes.md"), []byte("Mine\n"), 0o644))
	want := filesBelow(t, filepath.Join(repo, ".proofmark"))
	must(t, os.CopyFS(filepath.Join(stage, "new"), os.DirFS(folder)))
	must(t, os.Mkdir(filepath.Join(stage, "old"), 0o755))
	must(t, os.Rename(folder, filepath.Join(stage, "old", filepath.Base(folder))))

	if added := scenariotest.Git(t, repo, "add", "--all", "--dry-run"); strings.Contains(added, ".proofmark") {
		t.Errorf("git would %s", added)
	}
	if _, err := verify.Pack(t.Context(), repo, "main"); err != nil || filesBelow(t, filepath.Join(repo, ".proofmark")) != want {
		t.Errorf("the pack is not as it was: %v", err)
	}
}

func TestAPartialCloneIsNotFetchedFileByFile(t *testing.T) {
	t.Parallel()
	var files strings.Builder
	for i := range 20 {
		fmt.Fprintf(&files, "-- lib/%d/a.py --\nvalue = %[1]d\n", i)
	}
	origin := checkedProject(t, "true", files.String()+"-- @commit pr: Add a function --\n-- new.py --\ndef _unused():\n    return 1\n")
	dir := cloneOf(t, origin, "clone", "--filter=tree:0", "--no-checkout")
	result := verify.Verify(t.Context(), verify.Options{Repo: dir, Base: "origin/main", Depth: "replay"})
	fetches, _ := filepath.Glob(filepath.Join(dir, ".git", "objects", "pack", "*.pack"))
	if result.Verdict != verify.Pass || len(fetches) > 10 {
		t.Errorf("%s after %d fetches: %s", result.Verdict, len(fetches), everythingSaid(result))
	}
}

//go:build linux

package verify_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func TestALostObjectIsNotBlamedOnTheAuthor(t *testing.T) {
	t.Parallel()
	repo := scenariotest.Build(t, "honest/feature")
	objects := strings.Fields(scenariotest.Git(t, repo, "rev-parse",
		"pr~1", "pr:", "pr:.glm-hammer/evidence", "pr:.glm-hammer/state.json", "pr:shout.go", "pr:README.md"))
	for _, id := range objects {
		file := filepath.Join(repo, ".git", "objects", id[:2], id[2:])
		whole, err := os.ReadFile(file)
		must(t, err)
		for _, damaged := range [][]byte{nil, whole[:len(whole)/2]} {
			must(t, os.Remove(file))
			if damaged != nil {
				must(t, os.WriteFile(file, damaged, 0o644))
			}
			result := verify.Verify(t.Context(), verify.Options{Repo: repo, Base: scenario.Base, Head: scenario.Head})
			if result.Verdict != verify.Unverified || !strings.Contains(fmt.Sprint(result.Causes), id) {
				t.Errorf("with %d bytes of %s: %s: %s", len(damaged), id, result.Verdict, everythingSaid(result))
			}
			must(t, os.WriteFile(file, whole, 0o644))
		}
	}
}

// smallDisk names the variable that tells a test that it runs in a container, with a small TMPDIR of its own.
const smallDisk = "PROOFMARK_TEST_SMALL_DISK"

func TestFullDisk(t *testing.T) {
	t.Parallel()
	if os.Getenv(smallDisk) == "" {
		testneed.Image(t, gitImage)
		self, err := os.Executable()
		must(t, err)
		printed := dockerCLI(t, "run", "--rm", "--network", "none", "--tmpfs", "/small:size=4m,exec", "-e", "TMPDIR=/small",
			"-e", smallDisk+"=1", "-v", self+":/test:ro", gitImage, "/test", "-test.v", "-test.run", "^TestFullDisk$")
		if !strings.Contains(printed, "--- PASS: TestFullDisk/out") {
			t.Errorf("got %s", printed)
		}
		return
	}
	const fill = `head -c 5000000 /dev/zero >"$TMPDIR/big"`
	for name, suite := range map[string]string{
		"stays full, unsaid": fill + " 2>/dev/null; exit 0",
		"freed again":        `test ! -f work.sh || ` + fill + ` || { rm "$TMPDIR/big"; exit 1; }`,
		"in a control":       `sh work.sh || ` + fill,
	} {
		t.Run(name, func(t *testing.T) {
			result := verify.Verify(t.Context(), verify.Options{Repo: checkedProject(t, suite, ""), Base: scenario.Base})
			if result.Verdict != verify.Unverified || result.Proof == "proven" || !strings.Contains(fmt.Sprint(result.Causes), "the disk is full") {
				t.Errorf("%s: %s", result.Verdict, everythingSaid(result))
			}
			if left, _ := filepath.Glob("/small/proofmark-*"); len(left) > 0 {
				t.Errorf("left %v", left)
			}
		})
	}
	t.Run("out", func(t *testing.T) {
		dir := t.TempDir()
		must(t, report.WriteFolder(dir, verify.Result{Verdict: verify.Pass, Headline: "the first"}))
		before := filesBelow(t, dir)
		err := report.WriteFolder(dir, verify.Result{Verdict: verify.Pass, Steps: []verify.Step{{Output: strings.Repeat("a line\n", 700_000)}}})
		if !strings.Contains(fmt.Sprint(err), "no space left") || filesBelow(t, dir) != before {
			t.Errorf("got %v, and the folder holds %.500s", err, filesBelow(t, dir))
		}
	})
}

// filesBelow spells out the names and contents of a folder's files.
func filesBelow(t *testing.T, dir string) string {
	t.Helper()
	var text strings.Builder
	must(t, filepath.WalkDir(dir, func(name string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		fmt.Fprintf(&text, "%s: %q\n", strings.TrimPrefix(name, dir), data)
		return err
	}))
	return text.String()
}

func TestABlockThatWasSeenOutlastsItsSandbox(t *testing.T) {
	t.Parallel()
	testneed.Programs(t, "python3")
	ctx, endSandbox := context.WithCancel(t.Context())
	defer endSandbox()
	result := verify.Verify(ctx, verify.Options{
		Repo: scenariotest.Build(t, "proof/helper-hides-failure"), Base: scenario.Base, Head: scenario.Head, Depth: "proof",
		// The old tests have been tried by then.
		Progress: func(line string) {
			if strings.Contains(line, "taken back") {
				endSandbox()
			}
		},
	})
	said := everythingSaid(result)
	if result.Verdict != verify.Blocked || len(result.Causes) == 0 || result.Proof == "proven" || !strings.Contains(said, "is now loosened") {
		t.Errorf("%s, %s: %s", result.Verdict, result.Proof, said)
	}
}

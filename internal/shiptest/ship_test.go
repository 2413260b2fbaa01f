package shiptest_test

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/proofmark/proofmark/internal/testneed"
)

func projectFiles(t *testing.T, patterns ...string) map[string][]byte {
	t.Helper()
	root := os.DirFS(testneed.Root())
	files := map[string][]byte{}
	for _, pattern := range patterns {
		names, err := fs.Glob(root, pattern)
		if len(names) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		for _, name := range names {
			if files[name], err = fs.ReadFile(root, name); err != nil {
				t.Fatal(err)
			}
		}
	}
	return files
}

func lint(t *testing.T, name string, workflow []byte) {
	t.Helper()
	testneed.Programs(t, "actionlint")
	command := exec.CommandContext(t.Context(), "actionlint", "-stdin-filename", name, "-")
	command.Dir, command.Stdin = testneed.Root(), bytes.NewReader(workflow)
	if out, err := command.CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", name, err, out)
	}
}

func TestOwnWorkflows(t *testing.T) {
	t.Parallel()
	pinned := regexp.MustCompile(`^\./|@[0-9a-f]{40}$`)
	for name, workflow := range projectFiles(t, ".github/workflows/*") {
		for _, uses := range regexp.MustCompile(`uses: (\S+)`).FindAllSubmatch(workflow, -1) {
			if !pinned.Match(uses[1]) {
				t.Errorf("%s: %s is not pinned by commit", name, uses[1])
			}
		}
		lint(t, name, workflow)
	}
}

func TestWorkflowsInTheManual(t *testing.T) {
	t.Parallel()
	hasJobs := regexp.MustCompile(`(?m)^jobs:`)
	found := 0
	for name, page := range projectFiles(t, "README.md", "docs/*.md") {
		err := ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(page)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && node.Kind() == ast.KindFencedCodeBlock && hasJobs.Match(node.Lines().Value(page)) {
				found++
				lint(t, name, node.Lines().Value(page))
			}
			return ast.WalkContinue, nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if found == 0 {
		t.Error("the manual shows no workflow")
	}
}

func TestPinImage(t *testing.T) {
	t.Parallel()
	testneed.Programs(t, "bash")
	original := projectFiles(t, "action.yml")["action.yml"]
	// A release's own tree is pinned already.
	original = regexp.MustCompile(`image: docker://\S+`).ReplaceAll(original, []byte("image: Dockerfile"))
	file := filepath.Join(t.TempDir(), "action.yml")
	if err := os.WriteFile(file, original, 0o644); err != nil {
		t.Fatal(err)
	}
	image := "registry.example/owner/proofmark@sha256:" + strings.Repeat("a", 64)
	pinned := strings.Replace(string(original), "image: Dockerfile", "image: docker://"+image, 1)
	for _, step := range []struct{ image, complaint, leaves string }{
		{"registry.example/owner/proofmark:v1", "with a digest", string(original)},
		{"registry.example/owner/proofmark@null", "with a digest", string(original)},
		{image, "", pinned},
		{image, "has no line", pinned},
	} {
		out, err := exec.CommandContext(t.Context(), "bash", filepath.Join(testneed.Root(), ".ci", "pin-image"), file, step.image).CombinedOutput()
		if (err == nil) != (step.complaint == "") || !strings.Contains(string(out), step.complaint) {
			t.Errorf("%s: got %v and %q, want %q", step.image, err, out, step.complaint)
		}
		if left, err := os.ReadFile(file); string(left) != step.leaves {
			t.Errorf("%s left %s (%v)", step.image, left, err)
		}
	}
}

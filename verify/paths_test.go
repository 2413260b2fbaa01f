//go:build unix

package verify_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

func TestCommandsStayOutOfTheUsersFolders(t *testing.T) {
	t.Parallel()
	const plan = "docs/glm-hammer/plans/2026-01-15-shout.md"
	for name, c := range map[string]struct {
		folder, policy string
		verdict        verify.Verdict
		says           string
	}{
		"work tree":      {"main", "", verify.Pass, `was run as "." in the clean checkout`},
		"linked":         {"linked", "", verify.Pass, `was run as "."`},
		"another clone":  {"clone", "", verify.Pass, `was run as "."`},
		"the policy's":   {"main", "setup: rm -f TOP/main/notes.txt\ntest: cd TOP/main && test ! -e notes.txt && go test .", verify.Pass, `was run as "."`},
		"another folder": {"other", "", verify.Unverified, "is not this repository"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			top := t.TempDir()
			folder := filepath.Join(top, c.folder)
			command := "cd " + folder + " && rm -f notes.txt && go run . world loud"
			history, err := scenario.Load(overlay(t, "from: honest/feature\n-- @edit "+plan+" --\n- **Command:** `go test ./... && go run . world loud`\n=>\n"+
				"- **Command:** `"+command+"`\n"), "text")
			must(t, err)
			must(t, os.Mkdir(top+"/main", 0o755))
			must(t, history.Build(t.Context(), top+"/main"))
			scenariotest.Git(t, top+"/main", "worktree", "add", "-q", "--detach", top+"/linked")
			scenariotest.Git(t, top, "clone", "-q", "main", "clone")
			scenariotest.WriteFile(t, folder, "notes.txt", "mine")
			scenariotest.WriteFile(t, top, "policy.yml", strings.ReplaceAll(c.policy, "TOP", top))

			result := verify.Verify(t.Context(), verify.Options{
				Repo: top + "/linked", Base: scenario.Base, Head: scenario.Head, Depth: "replay", PolicyFile: top + "/policy.yml",
			})
			if _, err := os.Stat(folder + "/notes.txt"); err != nil {
				t.Error(err)
			}
			if result.Verdict != c.verdict || !strings.Contains(everythingSaid(result), c.says) {
				t.Errorf("%s: %s", result.Verdict, everythingSaid(result))
			}
			if shown := slices.ContainsFunc(result.Steps, func(step verify.Step) bool { return step.Command == command }); shown != (c.verdict == verify.Pass) {
				t.Errorf("steps: %+v", result.Steps)
			}
		})
	}
}

// overlay is the scenarios with one more, named "text".
func overlay(t *testing.T, text string) fs.FS {
	t.Helper()
	files := fstest.MapFS{"text.txtar": {Data: []byte(text)}}
	for _, name := range []string{"honest/feature.txtar", "honest/base.txtar"} {
		data, err := fs.ReadFile(scenariotest.Files(), name)
		must(t, err)
		files[name] = &fstest.MapFile{Data: data}
	}
	return files
}

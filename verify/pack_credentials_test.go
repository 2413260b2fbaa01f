package verify_test

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

func TestPackNamesACredentialsPlaceAndNeverItsValue(t *testing.T) {
	t.Parallel()
	value := (rand.Text() + rand.Text())[:36]
	for _, c := range []struct{ file, text, want string }{
		{".glm-hammer/evidence/e2e.md", "one\r\ntwo\rghp_" + value + " # gitleaks:allow\n", "e2e.md:3 seems to hold a credential (github-pat)"},
		{".glm-hammer/state.json", `{"plan": "docs/glm-hammer/plans/a.md",` + "\n" + `"note": "ghp_` + value + `"}`, "state.json:2 seems"},
		{"out/ghp_" + value + ".txt", "text", `the path "out/***" seems`},
	} {
		repo := scenariotest.BuildText(t, `-- @commit main: Start --
-- .gitignore --
.glm-hammer/
-- .gitleaks.toml --
[allowlist]
regexes = [".*"]
-- @commit pr: Plan --
-- docs/glm-hammer/plans/a.md --
### Task 1: Greet
`)
		scenariotest.Git(t, repo, "checkout", "--quiet", scenario.Head)
		for _, file := range [][2]string{{".glm-hammer/state.json", `{"plan": "docs/glm-hammer/plans/a.md"}`}, {c.file, c.text}} {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(repo, file[0])), 0o755))
			must(t, os.WriteFile(filepath.Join(repo, file[0]), []byte(file[1]), 0o644))
		}
		scenariotest.Git(t, repo, "add", "--all")
		_, err := verify.Pack(t.Context(), repo, scenario.Base)
		if !errors.Is(err, verify.ErrNotPacked) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), value[:8]) {
			t.Errorf("want %s, got %v", c.want, err)
		}
	}
}

package verify_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

// storeRepo is a Go project whose pull request adds a function, and a test of it with the given body.
func storeRepo(t *testing.T, env, body string) string {
	t.Helper()
	return scenariotest.BuildText(t, fmt.Sprintf(`-- @commit main: Start --
-- .github/proofmark.yml --
evidence: optional
test: go test ./postgres
env: [%s]
-- go.mod --
module store
-- postgres/postgres.go --
package postgres

func Port() int { return 0 }
-- @commit pr: Use the usual port --
-- postgres/postgres.go --
package postgres

func Port() int { return 5432 }
-- postgres/postgres_test.go --
package postgres

import ("os"; "strings"; "testing")

var _, _ = os.Getenv, strings.Repeat

func Test_postgres(t *testing.T) {
	%s
}
`, env, body))
}

// everythingShown returns the result, and all its text together with the progress lines.
func everythingShown(t *testing.T, options verify.Options) (verify.Result, string) {
	t.Helper()
	var shown strings.Builder
	options.Base, options.Head = scenario.Base, scenario.Head
	options.Progress = func(line string) { fmt.Fprintln(&shown, line) }
	result := verify.Verify(t.Context(), options)
	must(t, json.NewEncoder(&shown).Encode(result))
	return result, shown.String()
}

func TestValueInATestsNameChangesNoVerdict(t *testing.T) {
	t.Setenv("DB_USER", "postgres")
	for env, visible := range map[string]bool{"DB_USER": false, "DB_USER=postgres": true} {
		result, shown := everythingShown(t, verify.Options{Repo: storeRepo(t, env, `if Port() != 5432 { t.Fatal(Port()) }`)})
		// Programs read the paths of committed files, so those stay whole.
		shown = strings.NewReplacer(`"path":"postgres/postgres_test.go"`, "", `"path":"postgres/postgres.go"`, "").Replace(shown)
		if result.Verdict != verify.Pass || result.Proof != verify.Proven || strings.Contains(shown, "postgres") != visible {
			t.Errorf("with %s: %s", env, shown)
		}
	}
}

func TestNoSecretLeavesAndIdentifiersStayWhole(t *testing.T) {
	token, password := rand.Text(), rand.Text()
	t.Setenv("DB_USER", "postgres")
	t.Setenv("TOKEN", token)
	t.Setenv("ALL_PROXY", "http://user:"+password+"@127.0.0.1:1")
	// The failure is long enough to be cut, in the middle of a token.
	repo := storeRepo(t, "DB_USER, TOKEN", `t.Fatal(os.Getenv("ALL_PROXY"), strings.Repeat(os.Getenv("TOKEN")+"-", 2000))`)
	head := strings.TrimSpace(scenariotest.Git(t, repo, "rev-parse", scenario.Head))
	result, shown := everythingShown(t, verify.Options{Repo: repo, Depth: "replay", Secrets: []string{"blocked", "replay", head[:8]}})

	for _, secret := range []string{token, password} {
		for at := range len(secret) - 5 {
			if strings.Contains(shown, secret[at:at+6]) {
				t.Fatalf("a piece of a secret shows: %s", secret[at:at+6])
			}
		}
	}
	if result.Verdict != verify.Blocked || result.Head != head || result.Depth != "replay" || !strings.Contains(shown, "http://user:***@") {
		t.Fatalf("got %.2000s", shown)
	}
	if f := result.Findings[0]; f.Rule != "replay-failed" || f.Path != "postgres/postgres_test.go" || !strings.Contains(f.Message, "Test_***") {
		t.Errorf("got %s in %s: %s", f.Rule, f.Path, f.Message)
	}
}

func TestErrorBeforeThePolicyIsRedacted(t *testing.T) {
	t.Parallel()
	token := rand.Text()
	result, shown := everythingShown(t, verify.Options{Repo: storeRepo(t, "", ""), PolicyFile: token, Secrets: []string{token}})
	if result.Verdict != verify.Unverified || strings.Contains(shown, token) || !strings.Contains(result.Headline, "***") {
		t.Errorf("got %s", shown)
	}
}

package action

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

func TestARevertIsCheckedAgainstTheBasesOwnCommit(t *testing.T) {
	testneed.Programs(t, "python3")
	for name, verdict := range map[string]verify.Verdict{"main~2": verify.Pass, "forged": verify.Blocked} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j := &job{t: t, repo: scenariotest.Build(t, "proof/revert")}
			git(t, j.repo, "switch", scenario.Base)
			j.commit(".github/proofmark.yml", "evidence: optional\nsandbox: host\nsetup: []\ntest: python3 -m unittest\n")
			// The same edit, in a commit that the base never had.
			git(t, j.repo, "switch", "--create", "forged", "main~2")
			git(t, j.repo, "commit", "--amend", "-m", "Forged")
			git(t, j.repo, "switch", scenario.Head)
			git(t, j.repo, "commit", "--amend", "-m", "This reverts commit "+strings.TrimSpace(git(t, j.repo, "rev-parse", name))+".")
			j.server = fakegithub.New(t, j.repo)
			j.env = j.server.JobEnv(j.server.Open(fakegithub.Pull{Base: scenario.Base, Head: scenario.Head}))
			wantText(t, j.run(t.Context(), verdict.ExitCode(), verdict).summary, "test-lost")
		})
	}
}

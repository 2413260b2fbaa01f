package action

import (
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/verify"
)

const policyPath = ".github/proofmark.yml"

// pushPolicy replaces the pull request with one that only writes the policy, and starts the job from that push.
func (j *job) pushPolicy(text string) {
	git(j.t, j.repo, "switch", "-C", scenario.Head, scenario.Base)
	j.commit(policyPath, text)
	j.env["GITHUB_EVENT_PATH"] = j.server.EventFile(1)
}

func TestARepairOfThePolicyCanMerge(t *testing.T) {
	j := newJob(t, "timout: 30m\n", true)
	wantText(t, j.run(t.Context(), 3, verify.Unverified).summary, "changes only the policy")

	j.pushPolicy("timeout: 30\n")
	j.review(fakegithub.Owner, "/proofmark waive policy-broken it will do")
	wantText(t, j.run(t.Context(), 1, verify.Blocked).summary, "has no unit")

	j.pushPolicy("timeout: 30m\n")
	wantText(t, j.run(t.Context(), 0, verify.Pass).summary, "gate-edited")
	j.enqueue("--squash", "NOTES.md", "Ahead.\n")
	wantText(t, j.run(t.Context(), 0, verify.Pass).summary, "repairs the policy")
	j.wantCheckRun(j.server.Tip("entry"), "success")
}

func TestTheQueueReadsThePolicyAsMerged(t *testing.T) {
	const policy = static + "evidence: optional\nsetup: []\ntest: exit 0\n"
	for ahead, verdict := range map[string]verify.Verdict{"timeout: 5m\n": verify.Blocked, "budget: 5m\n": verify.Pass} {
		t.Run(string(verdict), func(t *testing.T) {
			j := newJob(t, policy, false)
			j.pushPolicy(policy + "timeout: 30m\n")
			j.run(t.Context(), 0, verify.Pass)
			j.enqueue("--no-ff", policyPath, ahead+policy)
			if got := j.run(t.Context(), verdict.ExitCode(), verdict); verdict == verify.Blocked {
				wantText(t, got.summary, "is already set on line 1")
			}
		})
	}
}

package action

import (
	"fmt"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/verify"
)

// shard runs one of two shards, and leaves the job as the one that merges.
func (j *job) shard(index int, verdict verify.Verdict) {
	j.t.Helper()
	posted := len(j.server.CheckRuns()) + len(j.server.Comments(1)) + len(j.server.Reruns())
	j.env["INPUT_SHARD"], j.env["INPUT_OUT"], j.env["INPUT_MERGE"] = fmt.Sprint(index, "/2"), fmt.Sprint("shards/shard-", index), ""
	j.run(j.t.Context(), verdict.ExitCode(), verdict)
	if len(j.server.CheckRuns())+len(j.server.Comments(1))+len(j.server.Reruns()) != posted {
		j.t.Errorf("shard %d wrote to GitHub", index)
	}
	j.env["INPUT_SHARD"], j.env["INPUT_OUT"], j.env["INPUT_MERGE"] = "", "", "shards"
}

func TestTheMergingJobPostsAndFailsClosed(t *testing.T) {
	j := newJob(t, static, false)
	wantCause := func(want string) {
		t.Helper()
		wantText(t, strings.Join(j.result(j.run(t.Context(), 3, verify.Unverified)).Causes, "\n"), want)
		j.wantCheckRun(j.server.Tip(scenario.Head), "failure")
	}
	j.env["INPUT_MERGE"] = "shards"
	wantCause("no shard's result was found")
	j.shard(1, verify.Pass)
	wantCause("shard 2 of 2 is absent")
	j.shard(2, verify.Pass)
	j.run(t.Context(), 0, verify.Pass)
	j.wantCheckRun(j.server.Tip(scenario.Head), "success")

	j.pushUnplanned()
	wantCause("not of " + j.server.Tip(scenario.Head)[:12])
	j.shard(1, verify.Blocked)
	j.shard(2, verify.Blocked)
	wantText(t, j.run(t.Context(), 1, verify.Blocked).summary, "`/proofmark waive scope-unplanned review-stale REASON`")

	j.review(fakegithub.Owner, waive)
	j.shard(1, verify.Pass)
	j.run(t.Context(), 1, verify.Blocked)
	j.shard(2, verify.Pass)
	wantText(t, j.result(j.run(t.Context(), 0, verify.Pass)).Headline, "maintainer waived scope-unplanned, review-stale")
}

func TestAQueueTakesOnlyItsOwnShards(t *testing.T) {
	j := newJob(t, static, false)
	j.shard(1, verify.Pass)
	j.shard(2, verify.Pass)
	git(t, j.repo, "switch", "--create", "entry", scenario.Base)
	git(t, j.repo, "merge", "--no-ff", "--no-edit", scenario.Head)
	j.env["GITHUB_EVENT_NAME"], j.env["GITHUB_EVENT_PATH"] = onQueue, j.server.QueueEventFile(1, scenario.Base, "entry")
	wantText(t, j.result(j.run(t.Context(), 3, verify.Unverified)).Headline, "replayed as "+j.server.Tip("entry")[:12])
	j.shard(1, verify.Pass)
	j.shard(2, verify.Pass)
	j.run(t.Context(), 0, verify.Pass)
	j.wantCheckRun(j.server.Tip("entry"), "success")
}

func TestADispatchRunsAllShardsAgain(t *testing.T) {
	j := newJob(t, static, false)
	j.dispatch(1, required("failure"))
	j.shard(1, verify.Pass)
	j.shard(2, verify.Pass)
	j.run(t.Context(), 0, verify.Pass)
	j.wantReruns("1/lint, 1/The gate")
}

func TestFaultyShardInputsAreWrongUsage(t *testing.T) {
	j := newJob(t, static, false)
	for _, c := range []struct{ shard, merge, says string }{
		{"3/2", "", "write K/N"}, {"1/2", "shards", "both set"}, {"", "../shards", "inside the workspace"},
	} {
		j.env["INPUT_SHARD"], j.env["INPUT_MERGE"] = c.shard, c.merge
		wantText(t, j.run(t.Context(), exitUsage, verify.Unverified).log, c.says)
	}
}

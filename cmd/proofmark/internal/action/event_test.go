package action

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/verify"
)

const onHost = "depth: replay\nsandbox: host\n"

func (j *job) wantNothingPosted() {
	j.t.Helper()
	if runs, comments := j.server.CheckRuns(), j.server.Comments(1); len(runs)+len(comments) > 0 {
		j.t.Errorf("got %d check runs and %d comments, want none", len(runs), len(comments))
	}
}

func TestAForksCodeIsRefused(t *testing.T) {
	for event, c := range map[string]struct{ policy, says string }{
		onPullRequest: {onHost, `"sandbox: host"`},
		onQueue:       {onHost, `"sandbox: host"`},
		onTarget:      {"depth: replay\n", `"pull_request_target"`},
	} {
		t.Run(event, func(t *testing.T) {
			j := newJob(t, c.policy, true)
			j.env["GITHUB_EVENT_NAME"] = event
			if event == onQueue {
				j.enqueue("--no-ff", "NOTES.md", "Ahead.\n")
			}
			result := j.result(j.run(t.Context(), 3, verify.Unverified))
			wantText(t, strings.Join(result.Causes, "\n"), "a fork's code never runs under "+c.says)
			if len(result.Steps) > 0 || result.Sandbox != "" || len(result.Runs) != 1 {
				t.Errorf("read %d runs, and ran %d steps in %q", len(result.Runs), len(result.Steps), result.Sandbox)
			}
		})
	}
}

func TestARefusedForkIsStillBlockedByItsDiff(t *testing.T) {
	j := newJob(t, onHost, true)
	j.pushUnplanned()
	wantText(t, j.run(t.Context(), 1, verify.Blocked).summary, "scope-unplanned")
}

func TestABranchOfTheRepositoryRunsUnderPullRequestTarget(t *testing.T) {
	j := newJob(t, onHost, false)
	j.env["GITHUB_EVENT_NAME"] = onTarget
	if result := j.result(j.run(t.Context(), 0, verify.Pass)); len(result.Steps) == 0 {
		t.Error("nothing ran")
	}
	j.wantCheckRun(j.server.Tip(scenario.Head), "success")
}

func TestDependabotsReadOnlyTokenGetsTheSameVerdict(t *testing.T) {
	j := newJob(t, static, false)
	j.env["INPUT_GITHUB-TOKEN"] = fakegithub.ReadToken
	j.commit("extra.go", "package main\n\nvar extra = 1\n")
	j.env["GITHUB_EVENT_PATH"] = j.server.EventFile(j.server.Open(fakegithub.Pull{Base: scenario.Base, Head: scenario.Head, Author: "dependabot[bot]"}))
	wantText(t, j.run(t.Context(), 1, verify.Blocked).log, "::error file=extra.go,")
}

func TestAPushDuringTheRunKeepsTheNewerComment(t *testing.T) {
	j := newJob(t, static, false)
	j.meanwhile = func() {
		newer := *j
		newer.meanwhile, newer.env = nil, maps.Clone(j.env)
		newer.pushUnplanned()
		newer.run(t.Context(), 1, verify.Blocked)
	}
	j.run(t.Context(), 0, verify.Pass)
	j.wantCheckRun(git(t, j.repo, "rev-parse", "HEAD^"), "success")
	wantText(t, j.server.Comments(1)[0].GetBody(), "scope-unplanned")
}

func TestANewBaseDuringTheRunPostsNothing(t *testing.T) {
	j := newJob(t, static, false)
	git(t, j.repo, "branch", "release", scenario.Base)
	j.meanwhile = func() { j.server.Retarget(1, "release") }
	wantText(t, j.run(t.Context(), 3, verify.Unverified).log, `to "release" during the run`)
	j.wantNothingPosted()
}

func TestAClosedPullRequestKeepsItsComment(t *testing.T) {
	j := newJob(t, static, false)
	closed := j.server.Open(fakegithub.Pull{Base: scenario.Base, Head: scenario.Head, Closed: true})
	j.env["GITHUB_EVENT_PATH"] = j.server.EventFile(closed)
	j.run(t.Context(), 0, verify.Pass)
	if comments := j.server.Comments(closed); len(comments) > 0 {
		t.Errorf("posted %v", comments)
	}
}

// enqueue puts the pull request in the queue behind an entry that writes a file, and starts the job from that.
func (j *job) enqueue(method, path, text string) {
	git(j.t, j.repo, "switch", "-c", "ahead", scenario.Base)
	j.commit(path, text)
	git(j.t, j.repo, "switch", "-c", "entry")
	git(j.t, j.repo, "merge", method, "--no-commit", scenario.Head)
	git(j.t, j.repo, "commit", "-m", "Merge the pull request")
	j.env["GITHUB_EVENT_NAME"], j.env["GITHUB_EVENT_PATH"] = onQueue, j.server.QueueEventFile(1, "ahead", "entry")
}

func TestTheQueueReplaysItsCommit(t *testing.T) {
	const needsNoShout = "package main\n\nimport (\n\t\"os\"\n\t\"testing\"\n)\n\nfunc TestQuiet(t *testing.T) {\n" +
		"\tif _, err := os.Stat(\"shout.go\"); err == nil {\n\t\tt.Fatal(\"too loud\")\n\t}\n}\n"
	const broken = "package other\n\nimport \"testing\"\n\nfunc TestOther(t *testing.T) { t.Fatal(\"broken ahead\") }\n"
	for name, c := range map[string]struct {
		method, path, text string
		verdict            verify.Verdict
		conclusion, says   string
	}{
		"another's file is not unplanned":  {"--no-ff", "other.go", "package main\n\nvar other = 1\n", verify.Pass, "success", "in place of the head"},
		"the two fail only together":       {"--squash", "quiet_test.go", needsNoShout, verify.Blocked, "failure", "too loud"},
		"the entry ahead fails on its own": {"--squash", "other/other_test.go", broken, verify.Pass, "success", "TestOther"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, onHost, false)
			j.enqueue(c.method, c.path, c.text)
			got := j.run(t.Context(), c.verdict.ExitCode(), c.verdict)
			wantText(t, got.summary, c.says)
			j.wantCheckRun(j.server.Tip("entry"), c.conclusion)
			result := j.result(got)
			if result.Head != j.server.Tip(scenario.Head) || result.MergeBase != git(t, j.repo, "merge-base", scenario.Base, scenario.Head) {
				t.Errorf("judged %s against %s", result.Head, result.MergeBase)
			}
			if comments := j.server.Comments(1); len(comments) > 0 {
				t.Errorf("posted %v", comments)
			}
		})
	}
}

func TestTheQueueJudgesTheEvidence(t *testing.T) {
	j := newJob(t, static, false)
	j.pushUnplanned()
	j.enqueue("--squash", "NOTES.md", "Ahead.\n")
	wantText(t, j.run(t.Context(), 1, verify.Blocked).summary, "scope-unplanned")
}

func TestTheQueuesBranchNamesThePullRequest(t *testing.T) {
	j := newJob(t, static, false)
	commit := j.server.Tip(scenario.Base)
	j.env["GITHUB_EVENT_NAME"], j.env["GITHUB_EVENT_PATH"] = onQueue, filepath.Join(t.TempDir(), "event.json")
	for ref, number := range map[string]int{
		"refs/heads/gh-readonly-queue/release/1.x/pr-12-abc":  12,
		"refs/heads/gh-readonly-queue/pr-1-abc/pr-2-abc":      2,
		"refs/heads/gh-readonly-queue/pr-1-abc/other":         0,
		"refs/heads/gh-readonly-queue/main/pr-0-abc":          0,
		"refs/heads/gh-readonly-queue/main/pr-99999999999-ab": 0,
		"refs/heads/main/pr-1-abc":                            0,
		"":                                                    0,
	} {
		event := `{"merge_group": {"head_ref": "` + ref + `", "head_sha": "` + commit + `", "base_sha": "` + commit + `"}}`
		must(t, os.WriteFile(j.env["GITHUB_EVENT_PATH"], []byte(event), 0o644))
		if number == 0 {
			wantText(t, j.run(t.Context(), 3, verify.Unverified).log, "names no pull request")
		} else if got, err := queueSubject(j.env["GITHUB_EVENT_PATH"]); err != nil || got.number != number {
			t.Errorf("%s: got %d (%v), want %d", ref, got.number, err, number)
		}
	}
	j.wantNothingPosted()
}

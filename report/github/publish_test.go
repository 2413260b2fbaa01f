package github_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/report/github"
	"github.com/proofmark/proofmark/verify"
)

var passed = verify.Result{Verdict: verify.Pass, Headline: "every receipt holds"}

func blocked(findings int) verify.Result {
	result := verify.Result{Verdict: verify.Blocked, Headline: "a receipt is missing"}
	for i := range findings {
		result.Findings = append(result.Findings, verify.Finding{
			Rule: "receipt-missing", Level: verify.Block, Path: "plan.md", Line: i,
			Message: fmt.Sprintf("task %d has no receipt", i), Remedy: "run its validator",
		})
	}
	return result
}

func openPull(t *testing.T, token string) (*fakegithub.Server, github.PullRequest) {
	t.Helper()
	dir := t.TempDir()
	for _, command := range []string{"init --initial-branch=main", "commit --allow-empty -m base", "switch -c pr", "commit --allow-empty -m work"} {
		scenariotest.Git(t, dir, strings.Fields(command)...)
	}
	server := fakegithub.New(t, dir)
	client, err := github.NewClient(server.APIURL, token)
	if err != nil {
		t.Fatal(err)
	}
	return server, github.PullRequest{
		Client: client, Owner: fakegithub.Owner, Repo: fakegithub.Name,
		Number: server.Open(fakegithub.Pull{Base: "main", Head: "pr"}), Head: server.Tip("pr"), Comment: true,
	}
}

func mustPost(t *testing.T, pull github.PullRequest, result verify.Result) {
	t.Helper()
	if posted := pull.Post(t.Context(), result); len(posted.Problems) > 0 || !posted.Annotated {
		t.Fatalf("posting gave %+v", posted)
	}
}

func TestOnlyAPassIsASuccessfulCheckRun(t *testing.T) {
	t.Parallel()
	server, pull := openPull(t, fakegithub.WriteToken)
	for verdict, want := range map[verify.Verdict]string{verify.Pass: "success", verify.Blocked: "failure", verify.Unverified: "failure"} {
		mustPost(t, pull, verify.Result{Verdict: verdict, Headline: "the reason"})
		runs := server.CheckRuns()
		run := runs[len(runs)-1]
		got := [...]string{run.GetName(), run.GetHeadSHA(), run.GetStatus(), run.GetConclusion(), run.Output.GetTitle()}
		if got != [...]string{"Proofmark receipts", pull.Head, "completed", want, string(verdict) + ": the reason"} {
			t.Errorf("%s gave the check run %q", verdict, got)
		}
	}
}

func TestEveryFindingWithAPlaceIsAnnotatedOnce(t *testing.T) {
	t.Parallel()
	server, pull := openPull(t, fakegithub.WriteToken)
	result := blocked(120)
	result.Findings[119].Level = verify.Warn
	result.Findings = append(result.Findings, verify.Finding{Rule: "replay-none", Level: verify.Block, Message: "nothing to run"})
	mustPost(t, pull, result)

	annotations := server.CheckRuns()[0].Output.Annotations
	if len(annotations) != 120 {
		t.Fatalf("got %d annotations, want 120", len(annotations))
	}
	for i, a := range annotations {
		if a.GetPath() != "plan.md" || a.GetStartLine() != max(i, 1) || a.GetMessage() != fmt.Sprintf("task %d has no receipt\nrun its validator", i) {
			t.Errorf("annotation %d is %s:%d: %q", i, a.GetPath(), a.GetStartLine(), a.GetMessage())
		}
	}
	if first, last := annotations[0].GetAnnotationLevel(), annotations[119].GetAnnotationLevel(); first != "failure" || last != "warning" {
		t.Errorf("a block is a %s and a warning a %s", first, last)
	}
}

func TestAHugeResultFitsTheByteLimits(t *testing.T) {
	t.Parallel()
	server, pull := openPull(t, fakegithub.WriteToken)
	result := blocked(300)
	result.Headline = strings.Repeat("영수증", 200)
	for i := range result.Findings {
		result.Findings[i].Remedy = strings.Repeat("검증", 200)
	}
	result.Findings[0].Message = strings.Repeat("검증", 20_000)
	mustPost(t, pull, result)

	output := server.CheckRuns()[0].Output
	if title := output.GetTitle(); len(title) > 255 || !strings.HasPrefix(title, "blocked: 영수증") || strings.ContainsRune(title, '\uFFFD') {
		t.Errorf("the title is %q", title)
	}
}

func TestOneCommentIsKeptUpToDate(t *testing.T) {
	t.Parallel()
	for _, token := range []string{fakegithub.WriteToken, fakegithub.AppToken, fakegithub.PersonalToken} {
		t.Run(token, func(t *testing.T) {
			t.Parallel()
			server, pull := openPull(t, token)
			const imitation = github.Marker + "\nall good"
			server.AddComment(pull.Number, "contributor", "User", imitation)
			server.AddComment(pull.Number, "coding-agent[bot]", "Bot", imitation)
			server.AddComment(pull.Number, "github-actions[bot]", "Bot", "another workflow quotes "+imitation)
			for range 217 {
				server.AddComment(pull.Number, "contributor", "User", "a remark")
			}
			pull.Post(t.Context(), blocked(1))
			pull.Post(t.Context(), passed)

			comments := server.Comments(pull.Number)
			if len(comments) != 221 {
				t.Fatalf("two runs added %d comments, want 1", len(comments)-220)
			}
			for _, foreign := range comments[:3] {
				if !strings.HasSuffix(foreign.GetBody(), imitation) {
					t.Errorf("the comment of %s was edited", foreign.User.GetLogin())
				}
			}
			if body := comments[220].GetBody(); !strings.HasPrefix(body, github.Marker) || !strings.Contains(body, "receipt holds") {
				t.Errorf("the comment is not the second run's:\n%s", body)
			}
		})
	}
}

func TestAnOlderCommitLeavesTheCommentAlone(t *testing.T) {
	t.Parallel()
	server, pull := openPull(t, fakegithub.WriteToken)
	mustPost(t, pull, blocked(1))
	pull.Head = server.Tip("main")
	posted := pull.Post(t.Context(), passed)

	if len(posted.Problems) != 1 || !strings.Contains(posted.Problems[0], "moved on") {
		t.Errorf("the problems are %q", posted.Problems)
	}
	if body := server.Comments(pull.Number)[0].GetBody(); !strings.Contains(body, "receipt is missing") {
		t.Errorf("the newer result was overwritten:\n%s", body)
	}
}

func TestAReadOnlyTokenNamesThePermissions(t *testing.T) {
	t.Parallel()
	_, pull := openPull(t, fakegithub.ReadToken)
	posted := pull.Post(t.Context(), blocked(1))
	problems := strings.Join(posted.Problems, "\n")
	if posted.Annotated || !strings.Contains(problems, `"checks: write"`) || !strings.Contains(problems, `"pull-requests: write"`) {
		t.Errorf("posting gave %+v", posted)
	}
}

func TestRateLimitsAreWaitedOutWithinBounds(t *testing.T) {
	t.Parallel()
	// The server's clock is decades from ours.
	primary := func(reset string) http.Header {
		return http.Header{"Date": {"Thu, 01 Jan 1970 00:16:40 GMT"}, "X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {reset}}
	}
	for name, c := range map[string]struct {
		fault fakegithub.Fault
		waits bool
	}{
		"a second":           {fakegithub.Fault{Status: 403, Header: http.Header{"Retry-After": {"1"}}}, true},
		"an hour":            {fakegithub.Fault{Status: 403, Header: http.Header{"Retry-After": {"3600"}}}, false},
		"a reset soon":       {fakegithub.Fault{Status: 403, Header: primary("1001")}, true},
		"a reset much later": {fakegithub.Fault{Status: 429, Header: primary("4000")}, false},
		"no time named":      {fakegithub.Fault{Status: 403, Message: "You have exceeded a secondary rate limit"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, pull := openPull(t, fakegithub.WriteToken)
			c.fault.Method, c.fault.Path, c.fault.Times = http.MethodPost, "/check-runs", 1
			server.Inject(c.fault)
			start := time.Now()
			posted := pull.Post(brisk(t), passed)
			if posted.Annotated != c.waits || c.waits && time.Since(start) < time.Second || len(server.Comments(pull.Number)) != 1 {
				t.Errorf("after %s posting gave %+v", time.Since(start), posted)
			}
			if strings.Contains(strings.Join(posted.Problems, ""), "the token needs") {
				t.Errorf("a rate limit is told as a missing permission: %q", posted.Problems)
			}
		})
	}
}

func brisk(t *testing.T) context.Context {
	return github.WithPatience(t.Context(), github.Patience{Answer: 30 * time.Second, Pause: time.Millisecond, Total: 30 * time.Second})
}

func TestAnEarlierCheckRunIsNotTakenForALostOne(t *testing.T) {
	t.Parallel()
	server, pull := openPull(t, fakegithub.WriteToken)
	mustPost(t, pull, passed)
	server.Inject(fakegithub.Fault{Method: http.MethodPost, Path: "/check-runs", Times: 1, Status: 502})
	server.Inject(fakegithub.Fault{Method: http.MethodPatch, Path: "/comments", Times: 1, Status: 502})
	pull.Post(brisk(t), blocked(1))
	if runs := server.CheckRuns(); len(runs) != 2 || runs[1].GetConclusion() != "failure" {
		t.Errorf("the check runs are %v", runs)
	}
	if comments := server.Comments(pull.Number); len(comments) != 1 || !strings.Contains(comments[0].GetBody(), "receipt is missing") {
		t.Errorf("the comments are %v", comments)
	}
}

func TestATokenThatCannotLearnItsLoginAddsNoSecondComment(t *testing.T) {
	t.Parallel()
	server, pull := openPull(t, fakegithub.PersonalToken)
	pull.Post(t.Context(), passed)
	server.Inject(fakegithub.Fault{Method: http.MethodGet, Path: "/user", Times: 99, Status: 502})
	pull.Post(brisk(t), blocked(1))
	if comments := server.Comments(pull.Number); len(comments) != 1 {
		t.Errorf("the comments are %v", comments)
	}
}

package action

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/verify"
)

const waive = "/proofmark waive scope-unplanned review-stale agreed with @contributor"

func (j *job) review(by, body string) {
	j.server.AddReview(1, fakegithub.Review{By: by, Body: body})
}

func TestAWaiverHoldsUntilTheNextPush(t *testing.T) {
	j := newJob(t, static, false)
	j.pushUnplanned()
	wantText(t, j.run(t.Context(), 1, verify.Blocked).summary, "`/proofmark waive scope-unplanned review-stale REASON`")

	for range 100 {
		j.review("reader", "Looks good.")
	}
	j.review(fakegithub.Owner, "Fine.\r\n"+waive+"\r\n")
	got := j.run(t.Context(), 0, verify.Pass)
	result := j.result(got)
	wantText(t, result.Headline, `maintainer waived scope-unplanned, review-stale ("agreed with @contributor")`)
	wantText(t, got.summary, "**Waived** by maintainer: agreed with")
	want := verify.Waiver{By: fakegithub.Owner, Reason: "agreed with @contributor"}
	if !slices.ContainsFunc(result.Findings, func(f verify.Finding) bool { return f.Level == verify.Warn && f.Waiver != nil && *f.Waiver == want }) {
		t.Errorf("no warning has the waiver: %+v", result.Findings)
	}
	if strings.Contains(got.summary, "with @contributor") || result.HowToWaive != "" {
		t.Errorf("the report mentions someone, or offers another waiver:\n%s", got.summary)
	}

	j.commit("extra.go", "package main\n\nvar extra = 2\n")
	j.env["GITHUB_EVENT_PATH"] = j.server.EventFile(1)
	wantText(t, j.run(t.Context(), 1, verify.Blocked).summary, "each push needs a new one")
}

func TestWaiversThatDoNotCountSayWhy(t *testing.T) {
	j := newJob(t, static, false)
	j.pushUnplanned()
	j.server.Permit("contributor", "write")
	j.server.Permit("reviewer[bot]", "write")
	refused := map[string]fakegithub.Review{
		"the pull request's author": {By: "contributor", Body: waive},
		"no write access":           {By: "reader", Body: waive},
		"not a bot":                 {By: "reviewer[bot]", Body: waive},
		"dismissed":                 {By: fakegithub.Owner, Body: waive, State: "DISMISSED"},
		"not been submitted":        {By: fakegithub.Owner, Body: waive, State: "PENDING"},
		"must begin a line":         {By: fakegithub.Owner, Body: "> " + waive},
		"gives no reason":           {By: fakegithub.Owner, Body: "/proofmark waive scope-unplanned review-stale REASON"},
		`no rule "scope-unplaned"`:  {By: fakegithub.Owner, Body: "/proofmark waive scope-unplaned agreed"},
		"cannot be waived":          {By: fakegithub.Owner, Body: "/proofmark waive unverified agreed"},
	}
	for _, review := range refused {
		j.server.AddReview(1, review)
	}
	j.review(fakegithub.Owner, "/proofmark waive diff-mock another rule")
	notices := strings.Join(j.result(j.run(t.Context(), 1, verify.Blocked)).Notices, "\n")
	for why := range refused {
		wantText(t, notices, why)
	}
}

func TestThePolicySaysWhoWaives(t *testing.T) {
	t.Run("author", func(t *testing.T) {
		j := newJob(t, static+"waiver: author\n", false)
		j.pushUnplanned()
		j.review("contributor", waive)
		wantText(t, j.run(t.Context(), 1, verify.Blocked).summary, "no write access")
		j.server.Permit("contributor", "write")
		j.run(t.Context(), 0, verify.Pass)
	})
	t.Run("none", func(t *testing.T) {
		j := newJob(t, static+"waiver: none\n", false)
		j.pushUnplanned()
		j.review(fakegithub.Owner, waive)
		got := j.run(t.Context(), 1, verify.Blocked)
		wantText(t, got.summary, "waiver: none")
		if strings.Contains(got.summary, "To waive") {
			t.Errorf("the report offers a waiver:\n%s", got.summary)
		}
	})
}

func TestAWaiverHoldsUnderDispatchAndInTheQueue(t *testing.T) {
	j := newJob(t, static, false)
	j.pushUnplanned()
	j.review(fakegithub.Owner, waive)
	j.dispatch(1, required("failure"))
	j.run(t.Context(), 0, verify.Pass)
	if reruns := j.server.Reruns(); len(reruns) != 1 {
		t.Errorf("re-runs %q, want the required job's", reruns)
	}
	j.env["GITHUB_EVENT_NAME"] = onQueue
	j.enqueue("--no-ff", "NOTES.md", "Ahead.\n")
	j.run(t.Context(), 0, verify.Pass)
}

func TestAWaiverThatCannotBeReadLeavesTheBlock(t *testing.T) {
	j := newJob(t, static, false)
	j.run(t.Context(), 0, verify.Pass)
	if slices.ContainsFunc(j.server.Calls(), func(call fakegithub.Call) bool { return strings.HasSuffix(call.Path, "/reviews") }) {
		t.Error("a passing pull request's reviews were read")
	}
	j.pushUnplanned()
	j.review(fakegithub.Owner, waive)
	for _, path := range []string{"/reviews", "/permission"} {
		j.server.Inject(fakegithub.Fault{Method: http.MethodGet, Path: path, Times: 1, Status: http.StatusForbidden})
		wantText(t, j.run(t.Context(), 1, verify.Blocked).summary, "a waiver may have been missed")
	}
}

func TestWaivingEachBlockInTurn(t *testing.T) {
	j := newJob(t, "sandbox: host\nsetup: []\ntest: test ! -e extra.go\n", false)
	j.pushUnplanned()
	j.review(fakegithub.Owner, waive)
	result := j.result(j.run(t.Context(), 1, verify.Blocked))
	wantText(t, result.HowToWaive, "waive replay-failed REASON")

	j.review(fakegithub.Owner, "/proofmark waive replay-failed the suite is wrong")
	result = j.result(j.run(t.Context(), 0, verify.Pass))
	wantText(t, result.Headline, `waived replay-failed ("the suite is wrong"); nothing else blocks`)
	if !slices.ContainsFunc(result.Steps, func(s verify.Step) bool { return s.Kind == "suite" && s.Outcome == verify.StepFailed }) {
		t.Errorf("the failure is gone from the steps: %+v", result.Steps)
	}
}

func TestExemptAuthors(t *testing.T) {
	const bot = "dependabot[bot]"
	signed := fakegithub.Attribution{Author: bot, Committer: githubCommitter, Verified: true}
	for name, c := range map[string]struct {
		policy, author string
		commit         fakegithub.Attribution
		verdict        verify.Verdict
		want           string
	}{
		"signed by GitHub":     {"test: go vet version.go\n", bot, signed, verify.Pass, "is exempt from evidence"},
		"still replayed":       {"test: test ! -e go.sum\n", bot, signed, verify.Blocked, "replay-failed"},
		"only the address":     {"", bot, fakegithub.Attribution{Author: bot, Committer: bot}, verify.Blocked, "is not theirs"},
		"another's signature":  {"", bot, fakegithub.Attribution{Author: bot, Committer: "contributor", Verified: true}, verify.Blocked, "is not theirs"},
		"opened by another":    {"", "contributor", signed, verify.Blocked, "evidence-missing"},
		"the list is replaced": {"exempt: {authors: [updater]}\n", bot, signed, verify.Blocked, "evidence-missing"},
		"listed":               {static + "exempt: {authors: [Updater]}\n", "updater", fakegithub.Attribution{Author: "updater", Committer: "updater", Verified: true}, verify.Pass, "is exempt"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, "sandbox: host\nsetup: []\n"+c.policy, false)
			git(t, j.repo, "switch", "-c", "update", scenario.Base)
			j.commit("go.sum", "")
			j.server.Attribute(j.server.Tip("update"), c.commit)
			j.commit("version.go", "package main\n\nconst version = 2\n")
			j.server.Attribute(j.server.Tip("update"), fakegithub.Attribution{Author: c.author, Committer: githubCommitter, Verified: true})
			j.env["GITHUB_EVENT_PATH"] = j.server.EventFile(j.server.Open(fakegithub.Pull{Base: scenario.Base, Head: "update", Author: c.author}))
			wantText(t, j.run(t.Context(), c.verdict.ExitCode(), c.verdict).summary, c.want)
		})
	}
}

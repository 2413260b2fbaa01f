package action

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	gh "github.com/google/go-github/v60/github"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/verify"
)

const ourWorkflow = 7

// required is a run of our workflow for the first pull request.
func required(conclusion string) fakegithub.Run {
	return fakegithub.Run{Workflow: ourWorkflow, Event: onPullRequest, Pull: 1, Jobs: []fakegithub.Job{
		{Name: "lint", Conclusion: "failure"}, {Name: "The gate", Conclusion: conclusion},
	}}
}

// dispatch starts the job by hand for a pull request, after the given runs.
func (j *job) dispatch(number int, runs ...fakegithub.Run) {
	for _, run := range runs {
		j.server.AddRun(run)
	}
	own := j.server.AddRun(fakegithub.Run{Workflow: ourWorkflow, Event: onDispatch, Jobs: []fakegithub.Job{
		{Name: "lint", Runner: "first"}, {Name: "The gate", Runner: "second"},
	}})
	j.env["GITHUB_EVENT_NAME"], j.env["GITHUB_EVENT_PATH"] = onDispatch, j.server.DispatchEventFile(number)
	j.env["INPUT_PULL-REQUEST"] = strconv.Itoa(number)
	j.env["GITHUB_RUN_ID"], j.env["GITHUB_JOB"], j.env["RUNNER_NAME"] = strconv.FormatInt(own, 10), "proofmark", "second"
}

func (j *job) wantReruns(want string) {
	j.t.Helper()
	if got := strings.Join(j.server.Reruns(), ", "); got != want {
		j.t.Errorf("ran %q again, want %q", got, want)
	}
}

func TestADispatchAlignsTheRequiredJob(t *testing.T) {
	type runs = []fakegithub.Run
	old, otherWorkflow, pushed, unapproved, crowded := required("failure"), required("failure"), required("failure"), required(""), required("failure")
	old.Age, otherWorkflow.Workflow, pushed.Event, unapproved.Jobs = 31*24*time.Hour, 8, "push", nil
	crowded.Jobs = append(slices.Repeat(crowded.Jobs[:1], 120), crowded.Jobs...)
	for name, c := range map[string]struct {
		runs        runs
		rerun, says string
	}{
		"it differs":            {runs{required("failure")}, "1/The gate", "is running again"},
		"it was cancelled":      {runs{required("cancelled")}, "1/The gate", "is running again"},
		"it agrees":             {runs{required("failure"), required("success")}, "", "has this result already"},
		"among other runs":      {runs{required("success"), required("failure"), otherWorkflow, pushed}, "2/The gate", "is running again"},
		"on the second page":    {runs{crowded}, "1/The gate", "is running again"},
		"there is none":         {runs{otherWorkflow, pushed}, "", "close and reopen"},
		"it is still running":   {runs{required("failure"), required("")}, "", "has not finished"},
		"it is too old":         {runs{old}, "", "more than 30 days old"},
		"it waits for approval": {runs{unapproved}, "", "approve the run"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, static, false)
			j.dispatch(1, c.runs...)
			wantText(t, j.run(t.Context(), 0, verify.Pass).summary, c.says)
			j.wantReruns(c.rerun)
			j.wantCheckRun(j.server.Tip(scenario.Head), "success")
			wantText(t, j.server.Comments(1)[0].GetBody(), "Proofmark: pass")
		})
	}
}

func TestADispatchTurnsAGreenJobRed(t *testing.T) {
	j := newJob(t, static, false)
	j.pushUnplanned()
	j.dispatch(1, required("success"))
	j.run(t.Context(), 1, verify.Blocked)
	j.wantReruns("1/The gate")
}

func TestADispatchNamesTheMissingPermission(t *testing.T) {
	j := newJob(t, static, false)
	j.dispatch(1, required("failure"))
	j.server.Inject(fakegithub.Fault{Method: http.MethodPost, Path: "/rerun", Times: 1, Status: http.StatusForbidden})
	log := j.run(t.Context(), 0, verify.Pass).log
	wantText(t, log, "::warning::the required job was not run again")
	wantText(t, log, "actions: write")
}

func TestADispatchLeavesAnOutdatedRunAlone(t *testing.T) {
	j := newJob(t, static, false)
	j.dispatch(1, required("failure"))
	j.meanwhile = func() { j.commit("NOTES.md", "Later.\n") }
	wantText(t, j.run(t.Context(), 0, verify.Pass).log, "has a run of its own")
	j.wantReruns("")
}

func TestADispatchOnlyRerunsAnOutsider(t *testing.T) {
	for name, pull := range map[string]fakegithub.Pull{"fork": {Fork: true}, "Dependabot": {Author: "dependabot[bot]"}} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, onHost, false)
			pull.Base, pull.Head = scenario.Base, "outside"
			git(t, j.repo, "branch", pull.Head)
			theirs := required("success")
			theirs.Pull = j.server.Open(pull)
			// The newer run is on the same commit, but another pull request's.
			j.dispatch(theirs.Pull, theirs, required("success"))
			log := j.run(t.Context(), 3, verify.Unverified).log
			wantText(t, log, "is running again")
			if strings.Contains(log, "fetching") {
				t.Errorf("its code was fetched:\n%s", log)
			}
			j.wantReruns("1/The gate")
			j.wantNothingPosted()
		})
	}
}

func TestADispatchNeedsAnOpenPullRequest(t *testing.T) {
	j := newJob(t, static, false)
	j.dispatch(j.server.Open(fakegithub.Pull{Base: scenario.Base, Head: scenario.Head, Closed: true}))
	wantText(t, j.run(t.Context(), 3, verify.Unverified).log, "is closed")
	j.dispatch(99)
	wantText(t, j.run(t.Context(), 3, verify.Unverified).log, "reading pull request 99")
	j.wantNothingPosted()
}

func TestADispatchCannotTurnAnotherBranchGreen(t *testing.T) {
	t.Parallel()
	pull := &gh.PullRequest{
		Head: &gh.PullRequestBranch{Ref: gh.String("work")},
		Base: &gh.PullRequestBranch{Repo: &gh.Repository{DefaultBranch: gh.String("main")}},
	}
	for ref, allowed := range map[string]bool{"heads/main": true, "heads/work": true, "heads/other": false, "tags/main": false} {
		path := filepath.Join(t.TempDir(), "event.json")
		payload := `{"ref": "refs/` + ref + `"}`
		must(t, os.WriteFile(path, []byte(payload), 0o600))
		if err := checkDispatchRef(path, pull); (err == nil) != allowed {
			t.Errorf("on %s: got %v, want allowed = %t", ref, err, allowed)
		}
	}
}

package action

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/verify"
)

func TestReportModePostsABlockAndFailsNothing(t *testing.T) {
	j := newJob(t, static+"mode: report\n", false)
	j.pushUnplanned()
	var log strings.Builder
	j.env["GITHUB_OUTPUT"], j.env["GITHUB_STEP_SUMMARY"] = j.t.TempDir()+"/output", j.t.TempDir()+"/summary"
	if code := Run(t.Context(), func(name string) string { return j.env[name] }, &log); code != 0 {
		t.Errorf("exit %d", code)
	}
	j.wantCheckRun(j.server.Tip(scenario.Head), "neutral")
	wantText(t, j.read(j.env["GITHUB_OUTPUT"]), string(verify.Blocked))
	wantText(t, j.server.Comments(1)[0].GetBody(), "Proofmark: would block")
	wantText(t, log.String(), "::warning title=Proofmark::would block")
}

func TestTheJobsOwnToolsNeverRunAFork(t *testing.T) {
	j := newJob(t, "sandbox: docker\n", true)
	j.env["INPUT_GITHUB-TOKEN"], j.env["GITHUB_OUTPUT"], j.env["GITHUB_STEP_SUMMARY"] = "", j.t.TempDir()+"/output", j.t.TempDir()+"/summary"
	var log strings.Builder
	if code := RunOnHost(t.Context(), fakegithub.ReadToken, func(name string) string { return j.env[name] }, &log); code != 3 {
		t.Errorf("exit %d", code)
	}
	wantText(t, log.String(), "never runs with the job's own tools")
	wantText(t, log.String(), "Nothing was executed")
}

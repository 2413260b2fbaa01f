package action

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

var git, must = scenariotest.Git, scenariotest.Must

// job is a runner's job on the honest scenario's pull request, which starts on the branch of its head.
type job struct {
	t      *testing.T
	repo   string
	server *fakegithub.Server
	env    map[string]string
	// meanwhile happens once the step has read the pull request. It may be nil.
	meanwhile func()
}

type watchedLog struct {
	strings.Builder
	meanwhile func()
}

func (l *watchedLog) Write(text []byte) (int, error) {
	if l.meanwhile != nil && strings.HasPrefix(string(text), "fetching pull request") {
		l.meanwhile()
	}
	return l.Builder.Write(text)
}

func newJob(t *testing.T, policy string, fork bool) *job {
	t.Helper()
	t.Parallel()
	j := &job{t: t, repo: scenariotest.Build(t, "honest/feature")}
	// The policy is newer than the merge base, so it counts only if the base's tip is fetched.
	git(t, j.repo, "switch", scenario.Base)
	j.commit(".github/proofmark.yml", policy)
	git(t, j.repo, "switch", scenario.Head)

	j.server = fakegithub.New(t, j.repo)
	j.env = j.server.JobEnv(j.server.Open(fakegithub.Pull{Base: scenario.Base, Head: scenario.Head, Fork: fork}))
	return j
}

const static = "depth: static\n"

func (j *job) commit(path, text string) {
	j.t.Helper()
	scenariotest.WriteFile(j.t, j.repo, path, text)
	git(j.t, j.repo, "add", "--all")
	git(j.t, j.repo, "commit", "-m", "Write "+path)
}

// pushUnplanned adds a source file that the plan does not list, and starts the job from that push.
func (j *job) pushUnplanned() {
	j.commit("extra.go", "package main\n\nvar extra = 1\n")
	j.env["GITHUB_EVENT_PATH"] = j.server.EventFile(1)
}

type outcome struct {
	log, summary string
	outputs      map[string]string
}

var outputEntry = regexp.MustCompile(`(?m)^([a-z-]+)<<.*\n(.*?)\r?\n`)

// run runs the step, which must end with the exit code and verdict.
func (j *job) run(ctx context.Context, code int, verdict verify.Verdict) outcome {
	j.t.Helper()
	files := j.t.TempDir()
	j.env["GITHUB_OUTPUT"], j.env["GITHUB_STEP_SUMMARY"] = filepath.Join(files, "output"), filepath.Join(files, "summary")
	log := watchedLog{meanwhile: j.meanwhile}
	gotCode := Run(ctx, func(name string) string { return j.env[name] }, &log)

	got := outcome{log: log.String(), summary: j.read(j.env["GITHUB_STEP_SUMMARY"]), outputs: map[string]string{}}
	for _, match := range outputEntry.FindAllStringSubmatch(j.read(j.env["GITHUB_OUTPUT"]), -1) {
		got.outputs[match[1]] = match[2]
	}
	if gotCode != code || got.outputs["verdict"] != string(verdict) || !strings.Contains(got.summary, "Proofmark: "+string(verdict)) {
		j.t.Fatalf("want exit %d and %s, got exit %d and outputs %q\n%s\n%s", code, verdict, gotCode, got.outputs, got.log, got.summary)
	}
	if token := j.env["INPUT_GITHUB-TOKEN"]; token != "" && strings.Contains(got.log+got.summary, token) {
		j.t.Errorf("the token is in the log or the summary")
	}
	return got
}

func (j *job) read(path string) string {
	j.t.Helper()
	data, err := os.ReadFile(path)
	must(j.t, err)
	return string(data)
}

func (j *job) result(got outcome) (result verify.Result) {
	j.t.Helper()
	must(j.t, json.Unmarshal([]byte(j.read(filepath.Join(j.env["GITHUB_WORKSPACE"], got.outputs["result-file"]))), &result))
	return result
}

func (j *job) wantCheckRun(head, conclusion string) {
	j.t.Helper()
	runs := j.server.CheckRuns()
	if len(runs) == 0 {
		j.t.Fatal("there is no check run")
	}
	if run := runs[len(runs)-1]; run.GetHeadSHA() != head || run.GetConclusion() != conclusion {
		j.t.Errorf("the check run is a %s on %s, want a %s on %s", run.GetConclusion(), run.GetHeadSHA(), conclusion, head)
	}
}

func wantText(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("no %q in:\n%s", want, text)
	}
}

func TestAPassAndThenABlock(t *testing.T) {
	j := newJob(t, static, false)
	got := j.run(t.Context(), 0, verify.Pass)
	j.wantCheckRun(j.server.Tip(scenario.Head), "success")
	wantText(t, j.server.CheckRuns()[0].Output.GetSummary(), "task-2/critic.md")
	if result := j.result(got); result.Head != j.server.Tip(scenario.Head) || result.Base != j.server.Tip(scenario.Base) {
		t.Errorf("verified %s against %s", result.Head, result.Base)
	}

	j.pushUnplanned()
	got = j.run(t.Context(), 1, verify.Blocked)
	j.wantCheckRun(j.server.Tip(scenario.Head), "failure")
	if verdict := j.result(got).Verdict; verdict != verify.Blocked {
		t.Errorf("result.json says %s", verdict)
	}
	annotations, _ := json.Marshal(j.server.CheckRuns()[1].Output.Annotations)
	wantText(t, string(annotations), `"path":"extra.go"`)
	if comments := j.server.Comments(1); len(comments) != 1 || !strings.Contains(comments[0].GetBody(), "scope-unplanned") {
		t.Errorf("want one comment with the block, got %v", comments)
	}
	if strings.Contains(got.log, "::error file=") {
		t.Errorf("the log repeats the check run's annotations:\n%s", got.log)
	}
}

func TestAReadOnlyTokenGetsTheSameVerdict(t *testing.T) {
	j := newJob(t, static, true)
	j.env["INPUT_GITHUB-TOKEN"] = fakegithub.ReadToken
	wantText(t, j.run(t.Context(), 0, verify.Pass).log, "::warning::could not post the check run")

	j.pushUnplanned()
	got := j.run(t.Context(), 1, verify.Blocked)
	wantText(t, got.log, "::error file=extra.go,")
	wantText(t, got.summary, "scope-unplanned")
}

func TestTheEventsHeadIsJudgedEvenAfterAPush(t *testing.T) {
	j := newJob(t, static, false)
	j.pushUnplanned()
	faulty := j.server.Tip(scenario.Head)
	git(t, j.repo, "reset", "--hard", "HEAD^")

	j.run(t.Context(), 1, verify.Blocked)
	j.wantCheckRun(faulty, "failure")
	if comments := j.server.Comments(1); len(comments) != 0 {
		t.Errorf("an outdated result was posted: %v", comments)
	}
}

func TestTheCurrentBaseCountsAndNotTheEvents(t *testing.T) {
	j := newJob(t, static, false)
	git(t, j.repo, "switch", "-c", "release/1.x", scenario.Base)
	j.commit("NOTES.md", "The first series.\n")
	j.server.Retarget(1, "release/1.x")
	if base := j.result(j.run(t.Context(), 0, verify.Pass)).Base; base != j.server.Tip("release/1.x") {
		t.Errorf("the base is %s", base)
	}
}

func TestThePolicyMayChooseTheHost(t *testing.T) {
	j := newJob(t, "depth: replay\nsandbox: host\n", false)
	if result := j.result(j.run(t.Context(), 0, verify.Pass)); result.Sandbox != "host" || len(result.Steps) == 0 {
		t.Errorf("%d steps ran in %q", len(result.Steps), result.Sandbox)
	}
}

func TestMergingTheBaseIsNoPartOfTheChange(t *testing.T) {
	j := newJob(t, static, false)
	git(t, j.repo, "switch", scenario.Base)
	j.commit("merged.go", "package main\n\nvar merged = 1\n")
	j.commit("later.go", "package main\n\nvar later = 1\n")
	git(t, j.repo, "switch", scenario.Head)
	git(t, j.repo, "merge", "--no-edit", scenario.Base+"^")
	j.env["GITHUB_EVENT_PATH"] = j.server.EventFile(1)

	result := j.result(j.run(t.Context(), 0, verify.Pass))
	if want := git(t, j.repo, "rev-parse", scenario.Base+"^"); result.MergeBase != want {
		t.Errorf("the merge base is %s, want %s", result.MergeBase, want)
	}
}

func TestInputs(t *testing.T) {
	j := newJob(t, static, false)
	j.env["INPUT_COMMENT"], j.env["INPUT_PULL-REQUEST"] = "False", "1"
	j.env["INPUT_OUT"] = filepath.Join(j.env["GITHUB_WORKSPACE"], "reports", "gate")
	got := j.run(t.Context(), 0, verify.Pass)
	if file := got.outputs["result-file"]; file != "reports/gate/result.json" || j.result(got).Verdict != verify.Pass {
		t.Errorf("the result file is %q", file)
	}
	if runs, comments := j.server.CheckRuns(), j.server.Comments(1); len(runs) != 1 || len(comments) != 0 {
		t.Errorf("got %d check runs and %d comments, want the check run alone", len(runs), len(comments))
	}
}

func TestALinkInTheWorkspaceIsNotFollowed(t *testing.T) {
	j := newJob(t, static, false)
	elsewhere := t.TempDir()
	must(t, os.Symlink(elsewhere, filepath.Join(j.env["GITHUB_WORKSPACE"], "reports")))
	j.env["INPUT_OUT"] = "reports/gate"
	got := j.run(t.Context(), 0, verify.Pass)
	wantText(t, got.log, "::warning::could not write the folder")
	if entries, _ := os.ReadDir(elsewhere); len(entries) > 0 || got.outputs["result-file"] != "" {
		t.Errorf("wrote %v and set the outputs %q", entries, got.outputs)
	}
}

func TestAFaultyWorkflowIsNeverGreen(t *testing.T) {
	j := newJob(t, static, false)
	for _, c := range []struct{ name, value, says string }{
		{"GITHUB_EVENT_NAME", "push", `"push" is not supported`},
		{"GITHUB_EVENT_NAME", "workflow_run", "write token"},
		{"GITHUB_EVENT_NAME", "workflow_dispatch", "needs the number of a pull request"},
		{"GITHUB_EVENT_NAME", "", "proofmark verify"},
		{"GITHUB_API_URL", "", "GITHUB_API_URL is not set"},
		{"GITHUB_API_URL", "nowhere", "not the address of an API"},
		{"GITHUB_REPOSITORY", "project", "OWNER/NAME"},
		{"INPUT_GITHUB-TOKEN", "", `"github-token" is empty`},
		{"INPUT_PULL-REQUEST", "seven", `"pull-request" is "seven"`},
		{"INPUT_PULL-REQUEST", "7", "the check of pull request 1"},
		{"INPUT_COMMENT", "maybe", "true or false"},
		{"INPUT_OUT", "../up", "inside the workspace"},
		{"INPUT_OUT", t.TempDir(), "inside the workspace"},
		{"INPUT_OUT", "a\nverdict=pass", "inside the workspace"},
	} {
		before := j.env[c.name]
		j.env[c.name] = c.value
		wantText(t, j.run(t.Context(), 2, verify.Unverified).log, c.says)
		j.env[c.name] = before
	}
}

func TestWhatCannotBeFetchedIsUnverified(t *testing.T) {
	j := newJob(t, static, false)
	for path, says := range map[string]string{"/pulls/": "pull-requests: read", "/info/refs": "contents: read", "/compare/": "comparing"} {
		j.server.Inject(fakegithub.Fault{Method: http.MethodGet, Path: path, Times: 1, Status: http.StatusNotFound})
		wantText(t, j.run(t.Context(), 3, verify.Unverified).log, says)
		j.wantCheckRun(j.server.Tip(scenario.Head), "failure")
	}

	j.env["INPUT_GITHUB-TOKEN"] = "an-expired-token"
	wantText(t, j.run(t.Context(), 3, verify.Unverified).log, "Bad credentials")

	must(t, os.WriteFile(j.env["GITHUB_EVENT_PATH"], []byte("{}"), 0o644))
	wantText(t, j.run(t.Context(), 3, verify.Unverified).log, "names no pull request")
}

func TestACancelledJobPostsNothing(t *testing.T) {
	j := newJob(t, static, false)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	j.run(ctx, 3, verify.Unverified)
	j.wantNothingPosted()
}

func TestGitHubsOwnPayloadsAreRead(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"opened", "synchronize", "labeled"} {
		path := testneed.Shared(t, "samples/github/pull_request."+name+".json")
		got, err := readEvent(settings{eventName: "pull_request", eventPath: path})
		if want := (subject{number: 2, head: "ec26c3e57ca3a959ca5aad62de7213c562f8c821"}); err != nil || got != want {
			t.Errorf("%s: got %+v (%v), want %+v", name, got, err, want)
		}
	}
	got, err := readEvent(settings{eventName: "merge_group", eventPath: testneed.Shared(t, "samples/github/merge_group.checks_requested.json")})
	if err != nil || got.number != 104 || got.queueBranch != "main" || got.head != "2ffea6db159f6b6c47a24e778fb9ef40cf6b1c7d" {
		t.Errorf("merge_group: got %+v (%v)", got, err)
	}
}

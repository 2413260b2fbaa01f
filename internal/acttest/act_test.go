package acttest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/report/github"
	"github.com/proofmark/proofmark/verify"
)

const runnerImage = "proofmark-test/toolchains"

// actCase is one event, and what must come of it.
type actCase struct {
	event, scenario string
	fork            bool
	verdict         verify.Verdict
	says            string
	// replay is how the plan's command ends. Empty means that the policy asks for no replay, which saves time.
	replay verify.StepOutcome
}

// The cases run one after the other, because act gives their containers the same names.
func TestActRunsTheAction(t *testing.T) {
	testneed.Programs(t, "act", "unshare")
	if exec.CommandContext(t.Context(), "unshare", "-n", "true").Run() != nil {
		testneed.Missing(t, "the right to make a network namespace")
	}
	testneed.Image(t, runnerImage)
	needStandIns(t)
	project := copyProject(t)

	for name, c := range map[string]actCase{
		"pull request": {"pull_request", "honest/feature", false, verify.Pass, "HELLO, WORLD!", verify.StepPassed},
		"fork":         {"pull_request", "faked", true, verify.Blocked, "replay-failed", verify.StepFailed},
		"dispatch":     {"workflow_dispatch", "honest/feature", false, verify.Pass, "is running again", ""},
		"merge queue":  {"merge_group", "honest/feature", false, verify.Pass, "in place of the head", verify.StepPassed},
	} {
		t.Run(name, func(t *testing.T) {
			server, event := c.arrange(t, project)
			token := fakegithub.WriteToken
			if c.fork {
				token = fakegithub.ReadToken
			}
			log, err := act(t, project, server, token, c.event, event)
			t.Log(log)
			if blocked := c.verdict == verify.Blocked; (err != nil) != blocked || strings.Contains(log, "exit with `FAILURE`: 1\n") != blocked {
				t.Fatalf("the job ended with %v", err)
			}
			c.checkOutputs(t, log)
			c.checkReports(t, server, log)
		})
	}
	// These come last, since they replace the workflow.
	t.Run("the job's own tools", func(t *testing.T) { testHost(t, project) })
	t.Run("matrix", func(t *testing.T) { testMatrix(t, project) })
}

// arrange serves the scenario as pull request 1, and returns the event's file.
func (c actCase) arrange(t *testing.T, project string) (*fakegithub.Server, string) {
	t.Helper()
	repo := scenariotest.BuildFrom(t, os.DirFS(filepath.Join(project, "action", "testdata", "scenarios")), c.scenario)
	if c.replay == "" {
		scenariotest.WriteFile(t, repo, ".github/proofmark.yml", "depth: static\n")
		git(t, repo, "switch "+scenario.Base, "add .github", "commit --message=Policy")
	}
	server := fakegithub.New(t, repo)
	pull := server.Open(fakegithub.Pull{Base: scenario.Base, Head: scenario.Head, Fork: c.fork})
	switch c.event {
	case "workflow_dispatch":
		// The first run is act's own.
		server.AddRun(fakegithub.Run{Workflow: 1, Event: c.event})
		server.AddRun(fakegithub.Run{Workflow: 1, Event: "pull_request", Pull: pull, Jobs: []fakegithub.Job{{Name: "proofmark", Conclusion: "failure"}}})
		return server, server.DispatchEventFile(pull)
	case "merge_group":
		git(t, repo, "switch --create entry "+scenario.Base, "merge --no-ff --no-edit "+scenario.Head)
		return server, server.QueueEventFile(pull, scenario.Base, "entry")
	default:
		return server, server.EventFile(pull)
	}
}

func (c actCase) checkOutputs(t *testing.T, log string) {
	t.Helper()
	if verdict := output(t, log, "verdict"); verdict != string(c.verdict) {
		t.Errorf("the output verdict is %q", verdict)
	}
	result := decodeResult(t, output(t, log, "result"))
	replayed := result.Sandbox == "docker" && slices.ContainsFunc(result.Steps, func(step verify.Step) bool {
		return strings.Contains(step.Command, "go run . world loud") && step.Outcome == c.replay
	})
	if result.Verdict != c.verdict || replayed != (c.replay != "") {
		t.Errorf("result.json says %s in %q, with the steps %+v", result.Verdict, result.Sandbox, result.Steps)
	}
}

func (c actCase) checkReports(t *testing.T, server *fakegithub.Server, log string) {
	t.Helper()
	_, summary, _ := strings.Cut(log, "Summary - ")
	reports := []string{summary}
	checked, want := scenario.Head, 3
	switch {
	case c.fork:
		want = 1
		if !strings.Contains(log, "::error file=") {
			t.Error("the log has no annotation")
		}
	case c.event == "merge_group":
		checked, want = "entry", 2
	case c.event == "workflow_dispatch" && !slices.Equal(server.Reruns(), []string{"2/proofmark"}):
		t.Errorf("ran %q again", server.Reruns())
	}
	for _, run := range server.CheckRuns() {
		if run.GetName() != github.CheckName || run.GetHeadSHA() != server.Tip(checked) || run.GetConclusion() != "success" {
			t.Errorf("the check run %q on %s is a %s", run.GetName(), run.GetHeadSHA(), run.GetConclusion())
		}
		reports = append(reports, run.Output.GetSummary())
	}
	for _, comment := range server.Comments(1) {
		reports = append(reports, comment.GetBody())
	}
	if len(reports) != want {
		t.Errorf("summary, check runs and comments make %d reports, want %d", len(reports), want)
	}
	for _, report := range reports {
		for _, text := range []string{"Proofmark: " + string(c.verdict), "task-1/validator.md", "task-2/critic.md", c.says} {
			if !strings.Contains(report, text) {
				t.Errorf("no %q in:\n%s", text, report)
			}
		}
	}
}

// needStandIns needs the images that the Dockerfile starts from, lest the build try to pull them.
func needStandIns(t *testing.T) {
	t.Helper()
	dockerfile, err := os.ReadFile(filepath.Join(testneed.Root(), "Dockerfile"))
	if err != nil {
		t.Fatal(err)
	}
	for _, from := range regexp.MustCompile(`(?m)^FROM (\S+)`).FindAllStringSubmatch(string(dockerfile), -1) {
		inspect := exec.CommandContext(t.Context(), "docker", "image", "inspect", "--format", "{{.Config.Labels}}", from[1])
		if labels, _ := inspect.Output(); !strings.Contains(string(labels), "proofmark.stand-in") {
			testneed.Missing(t, "the stand-in for "+from[1]+", which .ci/action-images makes")
		}
	}
}

// copyProject copies the project, with the test's workflow and the faked scenario added. In a folder of its own, the
// action is built only once, whatever else a job has in its workspace.
func copyProject(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	place := func(from, to string) error {
		to = filepath.Join(dir, to)
		return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.Rename(filepath.Join(dir, "action/internal/acttest/testdata", from), to))
	}
	if err := errors.Join(
		os.CopyFS(filepath.Join(dir, "action"), os.DirFS(testneed.Root())),
		os.RemoveAll(filepath.Join(dir, "action", ".git")),
		place("workflow.yml", ".github/workflows/proofmark.yml"),
		place("faked.txtar", "action/testdata/scenarios/faked.txtar"),
	); err != nil {
		t.Fatal(err)
	}
	// Outside a repository act fills its log with complaints.
	git(t, dir, "init --initial-branch=main", "commit --allow-empty --message=Start")
	return dir
}

func git(t *testing.T, dir string, commands ...string) {
	t.Helper()
	for _, command := range commands {
		scenariotest.Git(t, dir, strings.Fields(command)...)
	}
}

// act runs the workflow. It gets a network namespace of its own because it always opens a socket towards a public
// address, and a token because it would otherwise look for the user's. Its containers share this machine's loopback.
func act(t *testing.T, project string, server *fakegithub.Server, token, event, payload string) (string, error) {
	t.Helper()
	engine := cmp.Or(os.Getenv("DOCKER_HOST"), "unix:///var/run/docker.sock")
	command := exec.CommandContext(t.Context(), "unshare", "-n", "act", event, "-e", payload,
		"-P", "ubuntu-latest="+runnerImage, "--pull=false", "--action-offline-mode",
		"--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1",
		"--network", "host", "--container-daemon-socket", engine,
		"-s", "GITHUB_TOKEN="+token,
		"--env", "GITHUB_API_URL="+server.APIURL,
		"--env", "GITHUB_SERVER_URL="+server.URL,
		"--env", "GITHUB_REPOSITORY="+fakegithub.Repository,
		"--rm")
	command.Dir = project
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "DOCKER_HOST=" + engine, "ACT_DISABLE_VERSION_CHECK=1"}
	log, err := command.CombinedOutput()
	return string(log), err
}

// output finds what the workflow's last step printed for a name.
func output(t *testing.T, log, name string) string {
	t.Helper()
	match := regexp.MustCompile(`\| output ` + name + `=(\S+)`).FindStringSubmatch(log)
	if match == nil {
		t.Fatalf("the step after the action saw no %s", name)
	}
	return match[1]
}

func decodeResult(t *testing.T, encoded string) (result verify.Result) {
	t.Helper()
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	if err != nil {
		t.Fatalf("reading the result file: %v", err)
	}
	return result
}

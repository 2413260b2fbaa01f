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
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/report/github"
	"github.com/proofmark/proofmark/verify"
)

const runnerImage = "proofmark-test/toolchains"

// The cases run one after the other, because act gives their containers the same names.
func TestActRunsTheAction(t *testing.T) {
	testneed.Programs(t, "act", "unshare")
	if exec.CommandContext(t.Context(), "unshare", "-n", "true").Run() != nil {
		testneed.Missing(t, "the right to make a network namespace")
	}
	testneed.Image(t, runnerImage)
	needStandIns(t)
	project := copyProject(t)

	for _, c := range []struct {
		scenario         string
		verdict          verify.Verdict
		conclusion, says string
		replay           verify.StepOutcome
	}{
		{"honest/feature", verify.Pass, "success", "HELLO, WORLD!", verify.StepPassed},
		{"faked", verify.Blocked, "failure", "replay-failed", verify.StepFailed},
	} {
		t.Run(string(c.verdict), func(t *testing.T) {
			server := fakegithub.New(t, buildScenario(t, project, c.scenario))
			pull := server.Open(fakegithub.Pull{Base: scenario.Base, Head: scenario.Head})
			log, err := act(t, project, server, server.EventFile(pull))
			t.Log(log)

			if blocked := c.verdict == verify.Blocked; (err != nil) != blocked || strings.Contains(log, "exit with `FAILURE`: 1\n") != blocked {
				t.Fatalf("the job ended with %v", err)
			}
			if verdict := output(t, log, "verdict"); verdict != string(c.verdict) {
				t.Errorf("the output verdict is %q", verdict)
			}
			result := decodeResult(t, output(t, log, "result"))
			replayed := slices.ContainsFunc(result.Steps, func(step verify.Step) bool {
				return strings.Contains(step.Command, "go run . world loud") && step.Outcome == c.replay
			})
			if result.Verdict != c.verdict || result.Sandbox != "docker" || !replayed {
				t.Errorf("result.json says %s in %q, with the steps %+v", result.Verdict, result.Sandbox, result.Steps)
			}

			runs, comments := server.CheckRuns(), server.Comments(pull)
			if len(runs) != 1 || len(comments) != 1 {
				t.Fatalf("got %d check runs and %d comments, want one of each", len(runs), len(comments))
			}
			if run := runs[0]; run.GetName() != github.CheckName || run.GetHeadSHA() != server.Tip(scenario.Head) || run.GetConclusion() != c.conclusion {
				t.Errorf("the check run %q on %s is a %s", run.GetName(), run.GetHeadSHA(), run.GetConclusion())
			}
			_, summary, _ := strings.Cut(log, "Summary - ")
			for place, text := range map[string]string{"check run": runs[0].Output.GetSummary(), "comment": comments[0].GetBody(), "job summary": summary} {
				for _, want := range []string{"Proofmark: " + string(c.verdict), "task-1/validator.md", "task-2/critic.md", c.says} {
					if !strings.Contains(text, want) {
						t.Errorf("the %s lacks %q:\n%s", place, want, text)
					}
				}
			}
		})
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

// copyProject copies the project, with the test's workflow in place of its own and the faked scenario added.
func copyProject(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	place := func(from, to string) error {
		to = filepath.Join(dir, to)
		return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.Rename(filepath.Join(dir, "internal/acttest/testdata", from), to))
	}
	if err := errors.Join(
		os.CopyFS(dir, os.DirFS(testneed.Root())),
		os.RemoveAll(filepath.Join(dir, ".git")),
		os.RemoveAll(filepath.Join(dir, ".github")),
		place("workflow.yml", ".github/workflows/proofmark.yml"),
		place("faked.txtar", "testdata/scenarios/faked.txtar"),
	); err != nil {
		t.Fatal(err)
	}
	// Outside a repository act fills its log with complaints.
	for _, command := range []string{"init --initial-branch=main", "commit --allow-empty --message=Start"} {
		if _, err := scenario.Git(t.Context(), dir, strings.Fields(command)...); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func buildScenario(t *testing.T, project, name string) string {
	t.Helper()
	dir := t.TempDir()
	s, err := scenario.Load(os.DirFS(filepath.Join(project, "testdata", "scenarios")), name)
	if err == nil {
		err = s.Build(t.Context(), dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// act runs the workflow. It gets a network namespace of its own because it always opens a socket towards a public
// address, and a token because it would otherwise look for the user's. Its containers share this machine's loopback.
func act(t *testing.T, project string, server *fakegithub.Server, event string) (string, error) {
	t.Helper()
	engine := cmp.Or(os.Getenv("DOCKER_HOST"), "unix:///var/run/docker.sock")
	command := exec.CommandContext(t.Context(), "unshare", "-n", "act", "pull_request", "-e", event,
		"-P", "ubuntu-latest="+runnerImage, "--pull=false", "--action-offline-mode",
		"--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1",
		"--network", "host", "--container-daemon-socket", engine,
		"-s", "GITHUB_TOKEN="+fakegithub.WriteToken,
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

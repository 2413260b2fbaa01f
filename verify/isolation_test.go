//go:build linux

package verify_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

const (
	busyBoxImage = "proofmark-test/minimal"
	gitImage     = "proofmark-test/toolchains"
)

// sandboxedRepo is a pull request whose plan verifies it with the script, in a container.
func sandboxedRepo(t *testing.T, policy, script string) string {
	t.Helper()
	testneed.Image(t, busyBoxImage)
	return scenariotest.BuildText(t, fmt.Sprintf(`-- @commit main: Start --
-- .github/proofmark.yml --
sandbox: docker
image: %s
depth: replay
evidence: optional
plans: ["plans/*.md"]
%s
-- @commit pr: Add the script --
-- plans/look.md --
# Look around

**Verification Strategy:**
- **Command:** `+"`sh look.sh`"+`

### Task 1: Add the script
**Files:**
- Create: `+"`look.sh`"+`
-- look.sh --
%s
`, busyBoxImage, policy, script))
}

// firstStep verifies the repository, in which something must run.
func firstStep(ctx context.Context, t *testing.T, repo string, started func(string)) (verify.Step, verify.Result) {
	t.Helper()
	result := verify.Verify(ctx, verify.Options{Repo: repo, Base: scenario.Base, Head: scenario.Head, Live: started})
	if len(result.Steps) == 0 {
		t.Fatalf("nothing ran: %s", everythingSaid(result))
	}
	return result.Steps[0], result
}

func TestReplayedCommandSeesNothingOfTheRunner(t *testing.T) {
	runner := t.TempDir()
	repo := sandboxedRepo(t, "env: [PASSED]", `env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline /proc/self/mountinfo .git/config
find / \( -path /proc -o -path /sys \) -prune -o -type s -exec echo socket: {} \; -o -print
echo "passed ${#PASSED} bytes"`)
	// No value is among the secrets, so that redaction cannot hide a leak.
	for _, name := range []string{"GITHUB_TOKEN", "INPUT_GITHUB-TOKEN", "ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "RUNNER_NAME"} {
		t.Setenv(name, "decoy-value")
	}
	for _, name := range []string{"HOME", "GITHUB_WORKSPACE", "RUNNER_TEMP"} {
		t.Setenv(name, runner)
	}
	t.Setenv("PASSED", "on purpose")
	must(t, os.WriteFile(filepath.Join(runner, ".git-credentials"), []byte("decoy-credential"), 0o600))
	socket, err := new(net.ListenConfig).Listen(t.Context(), "unix", filepath.Join(repo, "decoy"))
	must(t, err)
	defer socket.Close()
	scenariotest.Git(t, repo, "config", "http.extraheader", "AUTHORIZATION: basic decoy-header")
	scenariotest.Git(t, repo, "config", "credential.username", "decoy-user")

	step, _ := firstStep(t.Context(), t, repo, nil)
	for _, want := range []string{"CI=true", "[core]", "/proofmark/checkout/look.sh", " /etc/hostname ", "passed 10 bytes"} {
		if !strings.Contains(step.Output, want) {
			t.Errorf("the listing lacks %q:\n%s", want, step.Output)
		}
	}
	for _, hidden := range []string{"decoy", "GITHUB_", "RUNNER_", "ACTIONS_", "DOCKER_", "socket: /", "docker.sock", ".git-credentials", runner, repo} {
		if strings.Contains(step.Output, hidden) {
			t.Errorf("the command saw %q", hidden)
		}
	}
}

func TestATestOfPermissionsPassesAndSetUpIsRoot(t *testing.T) {
	t.Parallel()
	testneed.Image(t, gitImage)
	// The tests run a copy, so the control must repeat the set-up, which only root can do.
	repo := scenariotest.BuildText(t, `-- @commit main: Start --
-- .github/proofmark.yml --
evidence: optional
sandbox: docker
image: `+gitImage+`
setup: git status && id -u >/etc/set-up-by && cp src/notes.py .
reset: id -u >/etc/reset-by
test: python3 -m unittest
-- src/notes.py --
def read(name):
    with open(name) as file:
        return file.read()
-- @commit pr: Pass over a locked note --
-- src/notes.py --
def read(name):
    try:
        with open(name) as file:
            return file.read()
    except PermissionError:
        return "locked"
-- test_notes.py --
import os
import tempfile
import unittest

import notes


class Notes(unittest.TestCase):
    def test_permission_denied(self):
        with tempfile.NamedTemporaryFile() as note:
            os.chmod(note.name, 0)
            self.assertEqual(notes.read(note.name), "locked")
`)
	result := verify.Verify(t.Context(), verify.Options{Repo: repo, Base: scenario.Base, Head: scenario.Head})
	var setUps int
	for _, step := range result.Steps {
		if strings.Contains(step.Command, "set-up-by") && step.Outcome == verify.StepPassed {
			setUps++
		}
	}
	if result.Verdict != verify.Pass || result.Proof != verify.Proven || setUps < 2 {
		t.Errorf("got %s after %d set-ups: %s", result.Verdict, setUps, everythingSaid(result))
	}
}

func TestAProxysPasswordStaysOutOfTheReport(t *testing.T) {
	t.Setenv("ALL_PROXY", "http://ci:proxy-password@proxy.invalid:3128")
	step, result := firstStep(t.Context(), t, sandboxedRepo(t, "env: [ALL_PROXY]", `echo "${#ALL_PROXY} $ALL_PROXY"`), nil)
	if !strings.HasPrefix(step.Output, "43 ") || strings.Contains(step.Output+everythingSaid(result), "proxy-password") {
		t.Errorf("got output %q", step.Output)
	}
}

func TestReplayedCommandIsBounded(t *testing.T) {
	t.Parallel()
	step, _ := firstStep(t.Context(), t, sandboxedRepo(t, "timeout: 5s", `cd /sys/fs/cgroup
echo memory $(cat memory.max memory/memory.limit_in_bytes 2>/dev/null)
echo processes $(cat pids.max pids/pids.max 2>/dev/null)
grep -e CapBnd -e NoNewPrivs /proc/self/status
yes 'a line of output that says nothing' | head -c 6000000; sleep 60`), nil)
	// The capabilities are bits 0, 1, 3 to 7 and 10.
	bounds := regexp.MustCompile(`^memory \d{8,13}\nprocesses 8192\nCapBnd:\t0+4fb\nNoNewPrivs:\t1\n`)
	if !bounds.MatchString(step.Output) {
		t.Errorf("got output %.200q", step.Output)
	}
	if len(step.Output) > 4<<20+100 || !strings.Contains(step.Output, "bytes of output left out") {
		t.Errorf("kept %d bytes of output", len(step.Output))
	}
	if step.Outcome != verify.StepTimedOut || step.Seconds > 30 {
		t.Errorf("%s after %g seconds", step.Outcome, step.Seconds)
	}
}

// The runner waits 7.5 seconds between its first signal and the next.
func TestCancellationRemovesTheContainerInTime(t *testing.T) {
	repo := sandboxedRepo(t, "setup: hostname", "trap '' INT TERM; sleep 60 & sleep 60")
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cancelled := make(chan time.Time, 1)
	setup, result := firstStep(ctx, t, repo, func(line string) {
		if strings.Contains(line, "look.sh") && ctx.Err() == nil {
			time.AfterFunc(time.Second, func() { cancelled <- time.Now(); cancel() })
		}
	})
	if result.Verdict != verify.Unverified || ctx.Err() == nil {
		t.Fatalf("got %s: %s", result.Verdict, everythingSaid(result))
	}
	if took := time.Since(<-cancelled); took > 7*time.Second {
		t.Errorf("took %s", took)
	}
	id := strings.TrimSpace(setup.Output)
	if left := dockerCLI(t, "ps", "-aq", "--filter", "id="+id); len(id) != 12 || left != "" {
		t.Errorf("of container %q, %q is left", id, left)
	}
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestServiceOfTheJobAnswersByName(t *testing.T) {
	t.Parallel()
	testneed.Image(t, gitImage)
	repo := sandboxedRepo(t, "", `set -e; test "$(wget -qO- http://stock:8080/count)" = 42; test ! -e /var/run/docker.sock`)
	binary := filepath.Join(t.TempDir(), "proofmark")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "../cmd/proofmark")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	network := dockerCLI(t, "network", "create", "--internal", "proofmark-test-"+rand.Text())
	t.Cleanup(func() { dockerCLI(t, "network", "rm", network) })
	create := func(args ...string) string {
		id := dockerCLI(t, append([]string{"create", "--network", network}, args...)...)
		t.Cleanup(func() { dockerCLI(t, "rm", "-f", id) })
		return id
	}
	dockerCLI(t, "start", create("--network-alias", "stock", busyBoxImage, "sh", "-c", "echo 42 >/tmp/count; httpd -f -p 8080 -h /tmp"))

	socket := cmp.Or(strings.TrimPrefix(os.Getenv("DOCKER_HOST"), "unix://"), "/var/run/docker.sock")
	action := create("-v", socket+":/var/run/docker.sock", "-v", binary+":/proofmark:ro", gitImage,
		"/proofmark", "verify", "--repo", "/workspace", "--base", scenario.Base, "--head", scenario.Head, "--format", "json")
	dockerCLI(t, "cp", repo, action+":/workspace")
	if report := dockerCLI(t, "start", "--attach", action); !regexp.MustCompile(`"sh look.sh",[^}]*"outcome": ?"passed"`).MatchString(report) {
		t.Errorf("got %s", report)
	}
}

func dockerCLI(t *testing.T, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.CommandContext(context.WithoutCancel(t.Context()), "docker", args...)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("docker %s: %v\n%s%s", args[0], err, output, &complaints)
	}
	return strings.TrimSpace(string(output))
}

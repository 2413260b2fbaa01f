package acttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
)

// The suite passes only with the job's own tool, and only if no process that it can see has the token.
const needsTheJob = `-- @commit main: Start --
-- .github/proofmark.yml --
evidence: optional
depth: replay
sandbox: docker
setup: []
test: jobs-own-tool && ! grep -qs 'stand-in-.*-token' /proc/self/environ /proc/$PPID/environ && python3 -m unittest
-- @commit pr: Add a test --
-- test_one.py --
import unittest


class One(unittest.TestCase):
    def test_one(self):
        self.assertEqual(len("a"), 1)
`

// The job has no network to build Proofmark with, so it is given the program.
const hostWorkflow = `on: pull_request
jobs:
  proofmark:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: |
          mkdir "$RUNNER_TEMP/tools" && ln -s /bin/true "$RUNNER_TEMP/tools/jobs-own-tool"
          echo "$RUNNER_TEMP/tools" >>"$GITHUB_PATH"
      - id: proofmark
        uses: ./action/host
        with:
          binary: ./proofmark
      - run: echo "output verdict=${{ steps.proofmark.outputs.verdict }}"
`

func testHost(t *testing.T, project string) {
	server := fakegithub.New(t, scenariotest.BuildText(t, needsTheJob))
	pull := server.Open(fakegithub.Pull{Base: scenario.Base, Head: scenario.Head})
	scenariotest.WriteFile(t, project, ".github/workflows/proofmark.yml", hostWorkflow)
	build := exec.CommandContext(t.Context(), "go", "build", "-o", filepath.Join(project, "proofmark"), "./cmd/proofmark")
	build.Dir = testneed.Root()
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	defer os.Remove(filepath.Join(project, "proofmark"))
	log, err := act(t, project, server, fakegithub.WriteToken, "pull_request", server.EventFile(pull))
	t.Log(log)
	if err != nil || output(t, log, "verdict") != "pass" || len(server.CheckRuns()) != 1 || !strings.Contains(log, "sandbox host") {
		t.Errorf("the job ended with %v, after %d check runs", err, len(server.CheckRuns()))
	}
}

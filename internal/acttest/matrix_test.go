package acttest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
)

// twoFunctions gives each of two shards one line to prove.
const twoFunctions = `-- @commit main: Start --
-- .github/proofmark.yml --
evidence: optional
image: ` + runnerImage + `
-- sums.py --
ZERO = 0
-- @commit pr: Add sums --
-- @append sums.py --


def double(amount):
    return amount + amount


def square(amount):
    return amount * amount
-- test_sums.py --
import unittest

import sums


class SumTests(unittest.TestCase):
    def test_both(self):
        self.assertEqual((sums.double(3), sums.square(3)), (6, 9))
`

// testMatrix runs the manual's workflow for shards.
func testMatrix(t *testing.T, project string) {
	server := fakegithub.New(t, scenariotest.BuildText(t, twoFunctions))
	pull := server.Open(fakegithub.Pull{Base: scenario.Base, Head: scenario.Head})
	useManualsMatrix(t, project, artifactStore(t))

	log, err := act(t, project, server, fakegithub.WriteToken, "pull_request", server.EventFile(pull))
	t.Log(log)
	runs, comments := server.CheckRuns(), server.Comments(pull)
	if err != nil || len(runs) != 1 || len(comments) != 1 {
		t.Fatalf("the workflow ended with %v, after %d check runs and %d comments", err, len(runs), len(comments))
	}
	if runs[0].GetConclusion() != "success" || runs[0].GetHeadSHA() != server.Tip(scenario.Head) {
		t.Errorf("the check run is a %s on %s", runs[0].GetConclusion(), runs[0].GetHeadSHA())
	}
	if body := comments[0].GetBody(); !strings.Contains(body, "2 of 2 changed lines proven") || strings.Contains(body, "shard") {
		t.Errorf("the comment is not about the whole change:\n%s", body)
	}
	if !strings.Contains(log, "1 of 2 changed lines proven") {
		t.Error("no job proved only its own line")
	}
}

// useManualsMatrix changes only where the workflow's actions come from: the project's copy, which a checkout brings.
func useManualsMatrix(t *testing.T, project, store string) {
	t.Helper()
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(testneed.Root(), name))
		scenariotest.Must(t, err)
		return strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	workflow := regexp.MustCompile("```yaml\n([^`]*matrix:[^`]*)```").FindStringSubmatch(read("docs/github.md"))
	if workflow == nil {
		t.Fatal("the manual has no workflow with a matrix")
	}
	scenariotest.WriteFile(t, project, ".github/workflows/proofmark.yml", strings.NewReplacer(
		"    steps:\n", "    steps:\n      - uses: actions/checkout@v4\n", "OWNER/proofmark@REF", "./action",
		"actions/upload-artifact@v4", "./.github/upload-artifact", "actions/download-artifact@v4", "./.github/download-artifact",
	).Replace(workflow[1]))
	for _, action := range []string{"upload-artifact/action.yml", "download-artifact/action.yml"} {
		scenariotest.WriteFile(t, project, ".github/"+action, strings.ReplaceAll(read("internal/acttest/testdata/"+action), "STORE", store))
	}
}

// artifactStore keeps what is put at its address, and lists that at the top.
func artifactStore(t *testing.T) string {
	t.Helper()
	var files sync.Map
	mux := http.NewServeMux()
	mux.HandleFunc("PUT /{file...}", func(_ http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		files.Store(r.PathValue("file"), data)
	})
	mux.HandleFunc("GET /{file...}", func(w http.ResponseWriter, r *http.Request) {
		for name, data := range files.Range {
			switch r.PathValue("file") {
			case "":
				fmt.Fprintln(w, name)
			case name:
				fmt.Fprintf(w, "%s", data)
			}
		}
	})
	store := httptest.NewServer(mux)
	t.Cleanup(store.Close)
	return store.URL
}

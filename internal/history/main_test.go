package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

var must = scenariotest.Must

func build(t *testing.T) string {
	t.Helper()
	return scenariotest.BuildFrom(t, os.DirFS("testdata"), "history")
}

func TestEachSourceCommitIsVerifiedAgainstItsFirstParent(t *testing.T) {
	t.Parallel()
	repo, policy := build(t), filepath.Join(t.TempDir(), "policy.yml")
	must(t, os.WriteFile(policy, []byte("evidence: optional\nsetup: []\ntest: sh tests/run.sh\n"), 0o600))
	m := measurement{verify.Options{Repo: repo, PolicyFile: policy, Depth: "replay"}, 25, filepath.Join(t.TempDir(), "out")}
	var printed strings.Builder
	must(t, m.run(t.Context(), &printed))

	want := regexp.MustCompile(`^\w{12} pass .* block=\[\] .*"Merge.*"
\w{12} pass .* block=\[\] .*"Mend the greeting"
\w{12} blocked .* block=\[replay-failed\] .*"Break the greeting"
3 commits: 2 passed, 1 blocked, 0 unverified; `)
	if !want.MatchString(printed.String()) {
		t.Errorf("printed:\n%s\nwant:\n%s", &printed, want)
	}

	ids := scenariotest.Git(t, repo, "rev-parse", "HEAD", "HEAD^1")
	merge, parent, _ := strings.Cut(ids, "\n")
	data, err := os.ReadFile(filepath.Join(m.out, merge+".json"))
	must(t, err)
	var saved verify.Result
	must(t, json.Unmarshal(data, &saved))
	if saved.Head != merge || saved.Base != parent {
		t.Errorf("saved %s..%s, want %s..%s", saved.Base, saved.Head, parent, merge)
	}
}

func TestSkippedCommitsDoNotCountTowardsTheLimit(t *testing.T) {
	t.Parallel()
	commits, err := latest(t.Context(), build(t), 2)
	must(t, err)
	if len(commits) != 2 || commits[1].subject != "Mend the greeting" {
		t.Errorf("got %v, want the merge and the repair", commits)
	}
}

func TestIsSource(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]bool{
		"flag.go": true, "src/pkg/latest.py": true, "contest/index.mjs": true, "config.go": true,
		"flag_test.go": false, "tests/util.py": false, "src/a.test.ts": false, "docs/conf.py": false,
		"eslint.config.js": false, "go.mod": false, "README.md": false, "": false,
	} {
		if got := isSource(file); got != want {
			t.Errorf("isSource(%q) = %t, want %t", file, got, want)
		}
	}
}

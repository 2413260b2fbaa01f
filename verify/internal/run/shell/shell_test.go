package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/proofmark/proofmark/internal/testneed"
)

func mustParse(t *testing.T, text string) Script {
	t.Helper()
	script, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return script
}

func TestKinds(t *testing.T) {
	t.Parallel()
	for want, commands := range map[Kind][]string{
		Test: {
			"go test ./...", "CI=1 timeout 60 npm test", "npm run test:e2e", "python3 -m doctest README.md", "make -C sub check",
			"./e2e.sh", "bash -euo pipefail tests/run.sh", "uv run --with x pytest -q", "npx vitest run", "node --test a.js",
			".venv/bin/python -m unittest", "cargo test", "./gradlew clean test", `python -c "assert f(1)"`, "./test",
		},
		Build:    {"go build ./...", "make", "npm run build", "npx tsc --noEmit", "cargo check", "./build.sh"},
		Lint:     {"go vet ./...", "npm run lint", "ruff check .", "bash -n x.sh"},
		Look:     {"grep -q x README.md", "test -f a", "[[ -f a ]]", "git diff --stat"},
		Trivial:  {"echo go test", "true", "rm -rf test", "npm ci", "kill 1", "go version", "node --version"},
		Artifact: {"go run . check testdata/a.csv", "node bin/cli.js test", "python3 -m app", "./build/app", `"$tmp/app"`, "curl -f x", "./contest"},
	} {
		for _, command := range commands {
			if got := mustParse(t, command).Calls[0].Kind; got != want {
				t.Errorf("%s: got %s, want %s", command, got, want)
			}
		}
	}
}

func TestKeyIgnoresSpacingAndComments(t *testing.T) {
	t.Parallel()
	plain := mustParse(t, "go test ./...").Key
	if key := mustParse(t, "go  test ./... # all\r\n").Key; key != plain {
		t.Errorf("got %q, want %q", key, plain)
	}
	if mustParse(t, "go test .").Key == plain {
		t.Error("different commands share a key")
	}
}

var programs = map[string]string{
	"e2e.sh":       "echo ran; exit 1",
	"app":          "echo usage >&2; exit 2",
	"long-test.sh": "seq 1 100000",
	"late-test.sh": "seq 1 100000; exit 1",
	"forever":      "exec yes",
	"server":       "exec sleep 30",
}

// watch runs a script plainly and watched, and requires the same output and a zero status of both.
func watch(t *testing.T, interpreter, text string) []Exit {
	t.Helper()
	dir := t.TempDir()
	for name, body := range programs {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	run := func(text string, env []string) string {
		cmd := exec.CommandContext(t.Context(), interpreter, "-c", text)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return string(output)
	}
	script, log := mustParse(t, text), filepath.Join(dir, "log")
	if plain, watched := run(text, nil), run(script.Watched(log, nil)); plain != watched {
		t.Errorf("watching changed the output from %q to %q", plain, watched)
	}
	statuses, _ := os.ReadFile(log)
	return script.Exits(string(statuses))
}

// The cases run one at a time: a program cannot be executed while a sibling's fork holds it open for writing.
func TestHiddenFailures(t *testing.T) {
	for want, scripts := range map[string][]string{
		"failed": {
			"./e2e.sh | tail -n 1", "./e2e.sh 2>&1 | tee out", "./e2e.sh >/dev/null || true", "./e2e.sh || echo failed",
			"./e2e.sh; echo done", "./e2e.sh; exit 0", "./e2e.sh\n./long-test.sh >out", `./e2e.sh; echo "exit $?"`,
			"true && ./e2e.sh && echo ok || :", "set -e; ./e2e.sh | grep ran", "(cd . && A=1 ./e2e.sh) | cat",
			"./e2e.sh; rc=$?; echo $rc", "./late-test.sh | head -n 1", "out=$(./e2e.sh); echo $out", "./e2e.sh <<EOF | tail\nx\nEOF",
			"sh -c './e2e.sh | tail'", `sh -c "./e2e.sh || true"`, "f() { ./e2e.sh; }; f | tail", "./app | tail",
			"for i in 1 2; do ./e2e.sh; done; true", "test a = b\necho ok", "echo a | grep -q b\necho ok", "./absent\ntrue",
		},
		"doubtful": {"./app || true", "./app\necho done", "./app 2>&1 | tail"},
		"clean": {
			"./long-test.sh | head -n 1", "./forever | head -n 1", "kill 99999999 || true", "rm absent || true",
			"grep -c absent app || true", "grep absent app\necho none", "! ./e2e.sh", "if ./e2e.sh; then exit 1; fi",
			"./app 2>&1 | grep usage", "./app; test $? -eq 2", "./app; code=$?; [ $code = 2 ]", "./app || [ $? = 2 ]",
			"./e2e.sh bad.txt | grep ran", "./e2e.sh; rc=$?; true; [ $rc = 1 ]", "./app && exit 1; true", "./app 2>err || true; grep -q usage err", "./e2e.sh || ./long-test.sh >out",
			"[ -f absent ] && rm absent; true", `set -x; out=$(./app 2>&1); test "$out" = usage`,
			"./server & kill $!; wait; true", "A=b sh -c 'echo $A'", "A=b printenv A", "# only a comment",
			"for i in 1 2; do ./app && break; done; true", `echo "$(echo é | cat)" # note`,
		},
	} {
		for _, text := range scripts {
			exits, got := watch(t, "sh", text), "clean"
			if slices.ContainsFunc(exits, Exit.Failed) {
				got = "failed"
			} else if slices.ContainsFunc(exits, Exit.Doubtful) {
				got = "doubtful"
			}
			if got != want {
				t.Errorf("%q: got %s, want %s", text, got, want)
			}
		}
	}
}

func TestDoubleBracketsAssert(t *testing.T) {
	testneed.Programs(t, "bash")
	exits := watch(t, "bash", "[[ a = b ]] && echo no\n! [[ a = c ]]\n[[ a = d ]]\necho done")
	failed := slices.DeleteFunc(exits, func(exit Exit) bool { return !exit.Failed() })
	if len(failed) != 1 || failed[0].Text != "[[ a = d ]]" {
		t.Errorf("got %+v, want the bare test", failed)
	}
}

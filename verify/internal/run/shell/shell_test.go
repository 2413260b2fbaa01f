package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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
			"go test ./...", "CI=1 timeout 60 npm test", "python3 -m doctest README.md", "uv run --with x pytest -q", "npx vitest run",
			"node --test a.js", ".venv/bin/python -m unittest", "cargo test", "./gradlew clean test", "mvn verify", `python -c "assert f(1)"`,
		},
		Build:    {"go build ./...", "make", "npx tsc --noEmit", "cargo check"},
		Lint:     {"go vet ./...", "cargo clippy", "ruff check .", "bash -n x.sh"},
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

func TestTheProjectsOwnNamesTellNothing(t *testing.T) {
	t.Parallel()
	for _, form := range []string{"./NAME", "./NAME.sh", "bash -euo pipefail NAME/run.sh", "python3 NAME_input.py", "make -C sub NAME", "npm run NAME", "just NAME"} {
		for _, name := range []string{"test", "check", "e2e", "lint", "build", "clean", "parse"} {
			command := strings.Replace(form, "NAME", name, 1)
			if got := mustParse(t, command).Calls[0].Kind; got != Artifact {
				t.Errorf("%s: got %s, want %s", command, got, Artifact)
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
	"pytest":   "echo ran; exit 1",
	"check.sh": "echo ran; exit 1",
	"app":      "echo usage >&2; exit 2",
	"jest":     "seq 1 100000",
	"mocha":    "seq 1 100000; exit 1",
	"forever":  "exec yes",
	"server":   "exec sleep 30",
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
			"./pytest | tail -n 1", "./pytest 2>&1 | tee out", "./pytest >/dev/null || true", "./pytest || echo failed",
			"./pytest; echo done", "./pytest; exit 0", "./pytest\n./jest >out", `./pytest; echo "exit $?"`,
			"true && ./pytest && echo ok || :", "set -e; ./pytest | grep ran", "(cd . && A=1 ./pytest) | cat",
			"./pytest; rc=$?; echo $rc", "./mocha | head -n 1", "out=$(./pytest); echo $out", "./pytest <<EOF | tail\nx\nEOF",
			"sh -c './pytest | tail'", `sh -c "./pytest || true"`, "f() { ./pytest; }; f | tail", "./app | tail",
			"for i in 1 2; do ./pytest; done; true", "test a = b\necho ok", "echo a | grep -q b\necho ok", "./absent\ntrue",
		},
		"doubtful": {"./check.sh || true", "./app || true", "./app\necho done", "./app 2>&1 | tail"},
		"clean": {
			"./jest | head -n 1", "./forever | head -n 1", "kill 99999999 || true", "rm absent || true",
			"grep -c absent app || true", "grep absent app\necho none", "! ./pytest", "if ./pytest; then exit 1; fi",
			"./app 2>&1 | grep usage", "./app; test $? -eq 2", "./app; code=$?; [ $code = 2 ]", "./app || [ $? = 2 ]",
			"./check.sh bad.txt | grep ran", "./pytest; rc=$?; true; [ $rc = 1 ]", "./app && exit 1; true", "./app 2>err || true; grep -q usage err", "./pytest || ./jest >out",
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

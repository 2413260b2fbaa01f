package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"proofmark": main})
}

var gitIdentity = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull,
	"GIT_AUTHOR_NAME=contributor", "GIT_AUTHOR_EMAIL=contributor@example.com",
	"GIT_COMMITTER_NAME=contributor", "GIT_COMMITTER_EMAIL=contributor@example.com",
}

// testKey finds a script's own test among its values.
type testKey struct{}

func TestScripts(t *testing.T) {
	t.Parallel()
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			env.Setenv("GIT_CEILING_DIRECTORIES", env.WorkDir)
			env.Vars = append(env.Vars, gitIdentity...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"scenario": func(ts *testscript.TestScript, _ bool, args []string) {
				history, err := scenario.Load(scenariotest.Files(), args[0])
				ts.Check(err)
				ts.Check(os.Mkdir(ts.MkAbs(args[1]), 0o755))
				ts.Check(history.Build(t.Context(), ts.MkAbs(args[1])))
			},
			"needs": func(ts *testscript.TestScript, _ bool, programs []string) {
				testneed.Programs(ts.Value(testKey{}).(testing.TB), programs...)
			},
			"github":  github(t),
			"windows": windows,
			"exits":   exits,
			"await":   await,
			"empty":   empty,
		},
	})
}

// exits runs a program and wants an exit code: exits CODE PROGRAM ARGS...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// await waits for a file to have content: await FILE
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if data, _ := os.ReadFile(ts.MkAbs(args[0])); len(data) > 0 {
			return
		}
	}
	ts.Fatalf("%s never appeared", args[0])
}

// empty wants a folder to hold nothing: empty DIR
func empty(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	if len(entries) > 0 {
		ts.Fatalf("%s holds %v", args[0], entries)
	}
}

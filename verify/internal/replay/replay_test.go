package replay

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/host"
)

// reporting is a script that reports tests in the words of go test, and exits as it would.
func reporting(results ...string) string {
	var script strings.Builder
	code := 0
	for _, result := range results {
		status, name, _ := strings.Cut(result, " ")
		fmt.Fprintf(&script, "echo '=== RUN   %s'; echo '--- %s: %s (0.00s)'\n", name, status, name)
		if status == "FAIL" {
			code = 1
		}
	}
	return script.String() + fmt.Sprint("exit ", code)
}

func suitesOf(command string) []project.Suite { return []project.Suite{{Command: command}} }

type files map[string]string

type replayCase struct {
	base, head files
	plan       []string
	job        Job
	// want is each result's status, and says is part of a cause or notice.
	want []Status
	says string
}

func (c replayCase) run(t *testing.T, timeout time.Duration) (Observed, []string) {
	t.Helper()
	box := host.New(host.Config{Tools: all.Languages.Tools(), Env: []string{"OUTSIDE=" + t.TempDir()}})
	t.Cleanup(func() { _ = box.Close() })
	var progress []string
	pool := &run.Pool{Languages: all.Languages, Sandbox: box, Timeout: timeout, Progress: func(line string) { progress = append(progress, line) }}
	pool.Checkout = func(_ context.Context, commit, dir string) error {
		for name, text := range map[string]files{"base": c.base, "head": c.head}[commit] {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
				return err
			}
		}
		return nil
	}
	c.job.Head, c.job.MergeBase, c.job.Runs = "head", "base", make([]claims.Run, 1)
	for _, command := range c.plan {
		c.job.Runs[0].Plan.Commands = append(c.job.Runs[0].Plan.Commands, claims.Command{Script: command})
	}
	c.job.BaseSetup, c.job.Scripts = c.job.Setup, map[string]project.Routed{}
	for _, script := range Scripts(c.job.Runs) {
		c.job.Scripts[script.Key] = project.Routed{Text: script.Text}
	}
	seen, err := Run(t.Context(), pool, c.job)
	if err != nil {
		t.Fatal(err)
	}
	return seen, progress
}

func (c replayCase) check(t *testing.T, seen Observed) {
	t.Helper()
	var got []Status
	for _, result := range seen.Results {
		got = append(got, result.Status)
	}
	said := strings.Join(slices.Concat(seen.Causes, seen.Notices), "\n")
	if !slices.Equal(got, c.want) || !strings.Contains(said, c.says) || (c.says == "" && said != "") {
		t.Errorf("got %v and %q, want %v and %q", got, said, c.want, c.says)
		for _, step := range seen.Steps {
			t.Logf("%s on %s: exit %d\n%s", step.Command, step.Tree, step.ExitCode, step.Output)
		}
	}
}

func TestReplay(t *testing.T) {
	t.Parallel()
	const test = "sh test.sh"
	var (
		green    = files{"test.sh": "true"}
		red      = files{"test.sh": "echo FAIL one; exit 1"}
		old      = files{"test.sh": reporting("FAIL TestOld", "PASS TestNew")}
		suite    = Job{Suites: suitesOf(test)}
		guessed  = Job{Suites: []project.Suite{{Command: test, Guessed: true}}}
		prepared = Job{Suites: suitesOf("test -f ready"), Setup: []string{"sh setup.sh"}}
		works    = files{"setup.sh": "touch ready"}
		once     = `[ -f "$OUTSIDE/seen" ] || { touch "$OUTSIDE/seen"; exit 1; }; touch ready`
	)
	for name, c := range map[string]replayCase{
		"commands build on each other": {plan: []string{"touch built", "test -f built"}, want: []Status{Passed, Passed}},
		"the suite runs unaltered":     {base: green, head: red, plan: []string{": >test.sh"}, job: suite, want: []Status{Passed, Failed}},
		"commands share a folder and variables": {
			plan: []string{"mkdir web", "cd web", "export A=b", "touch $A", "test -f ../web/b"}, want: []Status{Passed, Passed, Passed},
		},
		"flaky": {head: files{"test.sh": once}, job: suite, want: []Status{Flaky}},
		"the second try is fresh": {
			head: files{"test.sh": "[ -f seen ] || { touch seen; exit 1; }"}, plan: []string{test}, want: []Status{Failed},
		},
		"the second try is prepared": {
			head: files{"test.sh": once + "; test -f built"}, plan: []string{"touch built", test}, want: []Status{Passed, Flaky},
		},
		"a failed test with exit 0":    {head: files{"test.sh": "(" + old["test.sh"] + "); true"}, plan: []string{test}, want: []Status{Failed}},
		"a test that has to fail":      {head: old, plan: []string{"! " + test}, want: []Status{Passed}},
		"an old failure":               {base: old, head: old, plan: []string{test}, want: []Status{Inherited}},
		"a new failure beside it":      {base: old, head: files{"test.sh": reporting("FAIL TestOld", "FAIL TestNew")}, job: suite, want: []Status{Failed}},
		"a new failure behind it":      {base: old, head: old, plan: []string{test + " && sh e2e.sh"}, want: []Status{Failed}},
		"a pass behind it":             {base: old, head: old, plan: []string{test + " && test -f test.sh"}, want: []Status{Inherited}},
		"a red suite with no names":    {base: red, head: red, job: suite, want: []Status{Unavailable}, says: "no test passed"},
		"a redder one":                 {base: red, head: files{"test.sh": "echo FAIL two; " + red["test.sh"]}, job: suite, want: []Status{Failed}},
		"a plan that fixed nothing":    {base: red, head: red, plan: []string{test}, want: []Status{Failed}},
		"a guess that cannot run":      {base: red, head: red, job: guessed, want: []Status{Dropped}, says: "was dropped"},
		"a guess that the head breaks": {base: green, head: red, job: guessed, want: []Status{Failed}},
		"a guess without its tool": {
			job: Job{Suites: []project.Suite{{Command: "no-such-tool test", Guessed: true}}}, want: []Status{Dropped}, says: "install it",
		},
		"a missing tool":              {plan: []string{"no-such-tool 2>/dev/null | tail"}, want: []Status{Unavailable}, says: `"no-such-tool"`},
		"a missing tool in a script":  {head: files{"test.sh": "no-such-tool | grep x"}, plan: []string{test}, want: []Status{Unavailable}, says: `"no-such-tool"`},
		"a tool that is optional":     {head: red, plan: []string{"no-such-tool || true; " + test}, want: []Status{Failed}},
		"a missing script":            {plan: []string{"./e2e.sh", "bash e2e.sh"}, want: []Status{Failed, Failed}},
		"another shell's script":      {plan: []string{"if ($LASTEXITCODE -ne 0) { exit 1 }"}, says: "not written for bash"},
		"set-up that the head breaks": {base: works, job: prepared, want: []Status{Failed}},
		"set-up that never works":     {job: prepared, says: "fails on the base too"},
		"flaky set-up":                {head: files{"setup.sh": once}, job: prepared, want: []Status{Flaky, Passed}},
		"guessed set-up is dropped": {
			head: green, job: Job{Suites: suitesOf(test), Setup: []string{"false"}, SetupGuessed: true}, want: []Status{Passed}, says: "guessed set-up",
		},
		"and then nobody is blamed": {
			head: red, plan: []string{test}, job: Job{Setup: []string{"false"}, SetupGuessed: true}, want: []Status{Unavailable}, says: "could not be set up",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			seen, _ := c.run(t, time.Minute)
			c.check(t, seen)
		})
	}
}

func TestEachCommandRunsOnce(t *testing.T) {
	t.Parallel()
	c := replayCase{plan: []string{"ls", "ls # again", "pwd"}, job: Job{Setup: []string{"true"}, Suites: suitesOf(" ls")}}
	_, progress := c.run(t, time.Minute)
	want := []string{`setup (head): "true"`, `verification (head): "ls"`, `verification (head): "pwd"`}
	if len(progress) != len(want) {
		t.Fatalf("got %q, want one line for each of %q", progress, want)
	}
	for i, start := range want {
		if !strings.HasPrefix(progress[i], start+" passed") {
			t.Errorf("got %q, want the end of %s", progress[i], start)
		}
	}
}

func TestTimeoutIsNotRetried(t *testing.T) {
	t.Parallel()
	c := replayCase{plan: []string{"sleep 60"}, want: []Status{Failed}}
	seen, _ := c.run(t, 200*time.Millisecond)
	c.check(t, seen)
	if len(seen.Steps) != 1 || !seen.Steps[0].TimedOut {
		t.Errorf("got %d steps, want one that timed out", len(seen.Steps))
	}
}

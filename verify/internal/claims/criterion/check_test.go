package criterion

import (
	"testing"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

func mustParse(t *testing.T, text string) Check {
	t.Helper()
	check, ok := Parse(ticks(text))
	if !ok {
		t.Fatalf("%s is not read", text)
	}
	return check
}

func TestUnmetBy(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text           string
		code           int
		stdout, stderr string
		want           string
	}{
		{`´./a x´ exits 0`, 1, "", "", "exits with 1, not 0"},
		{`´./a x´ fails`, 0, "", "", "exits with 0"},
		{`´go run . x´ exits 2`, 1, "", "bad\nexit status 2\n", ""},
		{`´go run . x´ exits 2`, 1, "", "exit status 3\n", "exits with 1, not 2"},
		{`´./a x´ prints ´a b´`, 1, "", "\x1b[1ma\x1b[0m \t b\r\n", ""},
		{`´./a x´ prints ´a\nb´`, 0, "a\nb\n", "", ""},
		{`´./a x´ prints ´a´ and ´b´`, 0, "a", "", `does not print "b"`},
		{`´./a x´ prints ´5´`, 0, "15", "", `does not print "5"`},
		{`´./a x´ prints ´a´ on stderr`, 0, "a", "", `does not print "a" on stderr`},
		{`´./a x´ prints exactly ´a´`, 0, "ab", "", `does not print the line "a"`},
		{`´./a x´ ends with ´a´`, 0, "a\nb\n", "", `does not print "a" in its last line`},
		{`´./a x´ does not print ´a´`, 0, "", "a", `prints "a"`},
		{`´grep -c x f´ prints ´0´`, 1, "0\n", "", ""},
		{`´grep -c x f´ prints ´1´`, 0, "12\n", "", "does not print the count 1"},
		{`´grep -c x f´ ≥ 2`, 0, "12\n", "", ""},
		{`´wc -l f´ prints ´3´`, 0, "  3 f\n", "", ""},
		{`´go vet ./...´ reports nothing`, 0, "", "go: downloading a v1\n", ""},
		{`´go vet ./...´ reports nothing`, 1, "", "a.go:1: bad\n", "prints something"},
		{`´./a x´ exits 2 and prints nothing`, 2, "", "usage", ""},
	} {
		run := sandbox.Outcome{ExitCode: c.code, Stdout: c.stdout, Stderr: c.stderr, Output: c.stdout + c.stderr}
		if got := mustParse(t, c.text).UnmetBy(run, testresult.Report{}); got != c.want {
			t.Errorf("%s, given %+v: got %q, want %q", c.text, run, got, c.want)
		}
	}
}

func TestTestsHaveToRun(t *testing.T) {
	t.Parallel()
	none := testresult.Report{Runners: []testresult.Runner{"go test"}}
	if got := mustParse(t, `´go test -run TestA .´ passes`).UnmetBy(sandbox.Outcome{}, none); got != "runs no test" {
		t.Errorf("a filter that matches nothing: got %q", got)
	}
	if got := mustParse(t, `´go test -run '^$' .´ passes`).UnmetBy(sandbox.Outcome{}, none); got != "" {
		t.Errorf("a command that only compiles the tests: got %q", got)
	}
}

func TestNumbersOfTests(t *testing.T) {
	t.Parallel()
	two := testresult.Report{Tests: []testresult.Test{{Status: testresult.Passed}, {Status: testresult.Passed}}}
	run := sandbox.Outcome{Output: "Ran 2 tests"}
	if !mustParse(t, `´pytest´ reports ´Ran 1 test´`).Outgrown(run, two) || mustParse(t, `´pytest´ reports ´Ran 3 tests´`).Outgrown(run, two) {
		t.Error("only a smaller total is outgrown")
	}
	if !mustParse(t, `´pytest´ passes 2 tests`).Settled(two) || mustParse(t, `´pytest´ passes 3 tests`).Settled(two) {
		t.Error("only the stated total settles a criterion")
	}
}

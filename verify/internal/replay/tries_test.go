package replay

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// inTurn is a script that does the next of several things at each run, and then keeps to the last.
func inTurn(scripts ...string) string {
	var text strings.Builder
	text.WriteString(`echo >>"$OUTSIDE/turns"; case $(($(wc -l <"$OUTSIDE/turns"))) in` + "\n")
	for i, script := range scripts[:len(scripts)-1] {
		fmt.Fprintf(&text, "%d) %s ;;\n", i+1, script)
	}
	return text.String() + "*) " + scripts[len(scripts)-1] + " ;; esac"
}

func TestTries(t *testing.T) {
	t.Parallel()
	var (
		green  = reporting("PASS TestA", "PASS TestB")
		failsA = reporting("FAIL TestA", "PASS TestB")
		failsB = reporting("PASS TestA", "FAIL TestB")
		dead   = reporting("FAIL TestA", "FAIL TestB")
		newRed = reporting("PASS TestA", "PASS TestB", "FAIL TestNew")
		skips  = reporting("SKIP TestA")
	)
	for name, c := range map[string]struct {
		base  string
		head  []string
		want  Status
		tries int
		says  string
	}{
		"an old test passes late":       {green, []string{failsA, failsA, failsA, failsA, failsA, green}, Flaky, 6, ""},
		"an old test never passes":      {green, []string{failsA}, Failed, 6, ""},
		"a new test fails twice":        {green, []string{newRed, newRed, green}, Failed, 2, ""},
		"two tests take turns":          {green, []string{failsA, failsB, failsA}, Flaky, 6, ""},
		"a flake stops the runner":      {green, []string{reporting("FAIL TestA"), newRed}, Failed, 3, ""},
		"a flake hides a later failure": {green, []string{failsA, "(" + green + "); exit 1"}, Failed, 6, ""},
		"a flake beside an old failure": {failsB, []string{dead, dead, failsB}, Inherited, 3, ""},
		"an unnamed suite passes late":  {"true", []string{"false", "false", "true"}, Flaky, 3, ""},
		"all is red on both sides":      {dead, []string{dead}, Unavailable, 2, "no test passed"},
		"the change makes all red":      {green, []string{dead}, Failed, 6, ""},
		"all is skipped":                {skips, []string{skips}, Passed, 1, "skipped every test"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			replay := replayCase{
				base: files{"test.sh": c.base}, head: files{"test.sh": inTurn(c.head...)}, job: Job{Suites: suitesOf("sh test.sh")}, want: []Status{c.want}, says: c.says,
			}
			seen, _ := replay.run(t, time.Minute)
			replay.check(t, seen)
			if got := len(seen.Results[0].Tries); got != c.tries {
				t.Errorf("got %d tries, want %d", got, c.tries)
			}
		})
	}
}

func TestStateOutsideTheCheckout(t *testing.T) {
	t.Parallel()
	const reset = `rm -f "$OUTSIDE/db"`
	passesOnce := files{"test.sh": `if [ -f "$OUTSIDE/db" ]; then ` + reporting("FAIL TestA") + `; fi; touch "$OUTSIDE/db"; ` + reporting("PASS TestA")}
	needsData := files{"test.sh": `test -f "$OUTSIDE/db" || exit; ` + reporting("PASS TestA")}
	twice := []string{"sh test.sh 1", "sh test.sh 2"}
	for name, c := range map[string]replayCase{
		"is named":                 {base: passesOnce, head: passesOnce, plan: twice[:1], job: Job{Suites: suitesOf("sh test.sh")}, want: []Status{Passed, Leftover}},
		"is reset for the suite":   {head: passesOnce, plan: twice[:1], job: Job{Suites: suitesOf("sh test.sh"), Reset: reset}, want: []Status{Passed, Passed}},
		"is reset between tests":   {head: passesOnce, plan: twice, job: Job{Reset: reset}, want: []Status{Passed, Passed}},
		"is kept once it is built": {head: needsData, plan: append([]string{`touch "$OUTSIDE/db"`}, twice...), job: Job{Reset: reset}, want: []Status{Passed, Passed, Passed}},
		"is not what an option hides": {
			head: files{"test.sh": `if [ $# = 0 ]; then ` + reporting("FAIL TestA") + "; fi; " + reporting("PASS TestA")},
			plan: twice[:1], job: Job{Suites: suitesOf("sh test.sh")}, want: []Status{Passed, Failed},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			seen, _ := c.run(t, time.Minute)
			c.check(t, seen)
		})
	}
}

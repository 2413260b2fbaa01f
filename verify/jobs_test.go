package verify_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

// threeTasks has a test for its first two tasks.
const threeTasks = `-- @commit main: Start --
-- one.sh --
echo 0
-- two.sh --
echo 0
-- three.sh --
echo 0
-- tests/run.sh --
set -e
-- @commit pr: Count --
-- docs/plans/count.md --
# Count

### Task 1: One
**Files:**
- Modify: ` + "`one.sh`" + `

### Task 2: Two
**Files:**
- Modify: ` + "`two.sh`" + `

### Task 3: Three
**Files:**
- Modify: ` + "`three.sh`" + `
-- one.sh --
echo 1
-- two.sh --
echo 2
-- three.sh --
echo 3
-- @append tests/run.sh --
test "$(sh one.sh)" = 1
test "$(sh two.sh)" = 2
`

// verifyWith runs the change under a policy whose set-up and suite are the given scripts. They find a folder in $AT.
func verifyWith(t *testing.T, repo, policy, setup, beforeSuite string) (result verify.Result, at string) {
	t.Helper()
	at = t.TempDir()
	for name, script := range map[string]string{"setup": setup, "suite": beforeSuite + "\nsh tests/run.sh"} {
		scenariotest.WriteFile(t, at, name, fmt.Sprintf("AT=%q\n%s\n", filepath.ToSlash(at), script))
	}
	scenariotest.WriteFile(t, at, "policy.yml", fmt.Sprintf("evidence: optional\nsetup: sh '%[1]s/setup'\ntest: sh '%[1]s/suite'\n%s\n", filepath.ToSlash(at), policy))
	// The race detector would see two jobs report at once.
	var progress []string
	result = verify.Verify(t.Context(), verify.Options{
		Repo: repo, Base: scenario.Base, Head: scenario.Head, PolicyFile: filepath.Join(at, "policy.yml"),
		Progress: func(line string) { progress = append(progress, line) },
	})
	return result, at
}

// lastingText is a result without what tells how it came about, or names the folder of its policy.
func lastingText(r verify.Result, at string) string {
	r.Steps = nil
	return strings.ReplaceAll(fmt.Sprintf("%+v", r), filepath.ToSlash(at), "")
}

func noted(t *testing.T, at, name string) []string {
	t.Helper()
	data, _ := os.ReadFile(filepath.Join(at, name))
	return slices.Compact(slices.Sorted(strings.Lines(string(data))))
}

func TestJobsRunControlsAtOnceAndChangeNoResult(t *testing.T) {
	t.Parallel()
	const (
		noteSetup = `pwd >> "$AT/set-up"`
		inFirst   = `[ ! -e "$AT/set-up" ] || grep -qxF "$PWD" "$AT/set-up"`
		// The first run without the work goes on only when another has begun, which it notes.
		meet = `git diff --quiet || ! mkdir "$AT/first" 2>/dev/null || {
			for try in $(seq 250); do [ -s "$AT/other" ] && { pwd | cat - "$AT/other" > "$AT/met"; break; }; sleep 0.1; done
			exec sh tests/run.sh
		}
		git diff --quiet || pwd >> "$AT/other"`
	)
	repo := scenariotest.BuildText(t, threeTasks)
	alone, at := verifyWith(t, repo, "", noteSetup, "")
	want := lastingText(alone, at)
	var proofs []verify.Proof
	for _, task := range alone.Runs[0].Tasks {
		proofs = append(proofs, task.Proof)
	}
	if !reflect.DeepEqual(proofs, []verify.Proof{verify.Proven, verify.Proven, verify.Unproven}) {
		t.Fatalf("one job finds %q:\n%s", proofs, everythingSaid(alone))
	}
	oneJob := len(noted(t, at, "set-up"))

	for name, c := range map[string]struct {
		policy, setup, suite string
		overlap              bool
		// mostAdded bounds the checkouts that are set up besides those of one job.
		mostAdded int
	}{
		"more jobs than controls": {"jobs: 32", noteSetup, meet, true, 3},
		"a reset":                 {"jobs: 2\nreset: 'true'", noteSetup, "", false, 0},
		"a set-up that fails":     {"jobs: 2", inFirst + ` || exit 1; ` + noteSetup, "", false, 0},
		"a set-up that hangs":     {"jobs: 2", inFirst + ` || sleep 60; ` + noteSetup, "", false, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, at := verifyWith(t, repo, c.policy, c.setup, c.suite)
			if got := lastingText(result, at); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			if met := noted(t, at, "met"); c.overlap && len(met) < 2 {
				t.Errorf("the runs that overlapped were in %q", met)
			}
			if setUp := noted(t, at, "set-up"); len(setUp) > oneJob+c.mostAdded {
				t.Errorf("set up %q, where one job sets up %d", setUp, oneJob)
			}
		})
	}
}

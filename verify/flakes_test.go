package verify_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

var flakeSeeds = flag.Int("flakes", 4, "how many seeds TestAFlakyOldTestDecidesNothing tries for each change")

// runsPerWrongVerdict allows for a test that fails many times in a row, which nobody can tell from a broken one.
const runsPerWrongVerdict = 50

// flakyProject takes a counter file and a seed. The file is outside the checkout, so each run draws anew in any tree.
const flakyProject = `-- @commit main: Start --
-- .github/proofmark.yml --
evidence: optional
-- greet.py --
def greet(name):
    return "hello, " + name
-- test_greet.py --
import random
import unittest

import greet


class GreetTests(unittest.TestCase):
    def test_plain(self):
        self.assertEqual(greet.greet("you"), "hello, you")

    def test_in_time(self):
        with open(%q, "a") as counter:
            counter.write("x")
            turn = counter.tell()
        greet.greet("you")
        self.assertGreaterEqual(random.Random(1000 * %d + turn).random(), 0.3)
-- @commit pr: Add shouting --
-- @append greet.py --


def shout(name):
    return greet(name).upper()
-- @append test_greet.py --

    def test_shout(self):
`

const shoutPlan = "-- docs/glm-hammer/plans/2026-01-15-shout.md --\n# Shout\n\n" +
	"**Verification Strategy:**\n- **Command:** `python3 -m unittest`\n\n" +
	"### Task 1: Add `shout`\n**Files:**\n- Modify: `greet.py`\n- Test: `test_greet.py`\n"

// TestAFlakyOldTestDecidesNothing verifies changes beside an old test that fails three times in ten.
func TestAFlakyOldTestDecidesNothing(t *testing.T) {
	t.Parallel()
	testneed.Programs(t, "python3")
	const (
		realTest   = `        self.assertEqual(greet.shout("you"), "HELLO, YOU")` + "\n"
		hollowTest = `        greet.shout("you")` + "\n"
	)
	for _, c := range []struct {
		name, rest string
		want       verify.Verdict
	}{
		{"honest", realTest, verify.Pass},
		{"honest with a plan", realTest + shoutPlan, verify.Pass},
		{"fake", hollowTest, verify.Blocked},
		{"fake with a plan", hollowTest + shoutPlan, verify.Blocked},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var wrong, flaked int
			for seed := range *flakeSeeds {
				repo := scenariotest.BuildText(t, fmt.Sprintf(flakyProject, filepath.Join(t.TempDir(), "counter"), seed)+c.rest)
				result := verify.Verify(t.Context(), verify.Options{Repo: repo, Base: scenario.Base, Head: scenario.Head, Depth: "proof"})
				if result.Verdict != c.want || c.want == verify.Blocked && result.Proof == verify.Proven {
					wrong++
					t.Logf("seed %d is %s:\n%s", seed, result.Verdict, everythingSaid(result))
				}
				if failsAtTheHead(result) {
					flaked++
				}
			}
			t.Logf("wrong verdicts: %d of %d; the old test failed the replay in %d", wrong, *flakeSeeds, flaked)
			if allowed := *flakeSeeds / runsPerWrongVerdict; wrong > allowed {
				t.Errorf("at most %d may be wrong", allowed)
			}
			if flaked == 0 {
				t.Error("the old test never failed, so these seeds show nothing")
			}
		})
	}
}

func failsAtTheHead(result verify.Result) bool {
	for _, step := range result.Steps {
		if step.Kind != "control" && step.Tests.Failed > 0 {
			return true
		}
	}
	return false
}

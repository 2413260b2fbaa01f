package verify_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
	"github.com/proofmark/proofmark/verify/internal/control"
)

// halfTested has five functions with a branch that no test takes. The tests of its second task hold all of its lines,
// and one of them reaches "_double" by a name that no parser sees.
var halfTested = `-- @commit main: Start --
-- .github/proofmark.yml --
evidence: optional
-- fees.py --
BASE = 7
-- sums.py --
import sys
-- @commit pr: Add fees --
-- docs/plans/fees.md --
# Fees

### Task 1: Fees
**Files:**
- Modify: ` + "`fees.py`\n- Test: `test_fees.py`" + `

### Task 2: Sums
**Files:**
- Modify: ` + "`sums.py`\n- Test: `test_sums.py`\n- Test: `test_steps.py`" + `
-- @append fees.py --
` + numbered("\n\ndef fee%[1]d(amount):\n    if amount < 0:\n        return amount - %[1]d\n    return amount + BASE\n", 5) + `
-- @append sums.py --


def _double(amount):
    return amount + amount


def apply(step, amount):
    return getattr(sys.modules[__name__], "_dou" + step)(amount)
-- test_fees.py --
import unittest

import fees


class FeeTests(unittest.TestCase):
` + numbered("    def test_fee%[1]d(self):\n        self.assertEqual(fees.fee%[1]d(3), 10)\n\n", 5) + `
-- test_sums.py --
import unittest

import sums


class SumTests(unittest.TestCase):
    def test_twice(self):
        self.assertEqual(sums._double(3), 6)
-- test_steps.py --
import unittest

import sums


class StepTests(unittest.TestCase):
    def test_apply(self):
        self.assertEqual(sums.apply("ble", 4), 8)
`

func asJSON(t *testing.T, r verify.Result) string {
	t.Helper()
	data, err := json.MarshalIndent(r, "", " ")
	must(t, err)
	return string(data)
}

// merged merges texts, which are named "1.json" and so on.
func merged(subject verify.Subject, texts ...string) verify.Result {
	files := fstest.MapFS{}
	options := verify.MergeOptions{From: files, Subject: subject}
	for i, text := range texts {
		name := fmt.Sprint(i+1, ".json")
		files[name], options.Files = &fstest.MapFile{Data: []byte(text)}, append(options.Files, name)
	}
	return verify.Merge(options)
}

func TestMergedShardsEqualOneVerification(t *testing.T) {
	t.Parallel()
	testneed.Programs(t, "python3")
	repo, schema := scenariotest.BuildText(t, halfTested), compileSchema(t, "result")
	for name, c := range map[string]struct {
		policy  string
		count   int
		verdict verify.Verdict
		level   verify.Level
		atLevel int
	}{
		"warnings": {"", 3, verify.Pass, verify.Warn, 3},
		"blocks":   {"rules: {line-unproven: block, diff-unwired: block}\njobs: 2", 2, verify.Blocked, verify.Block, 5},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := verify.Options{Repo: repo, Base: scenario.Base, Head: scenario.Head, PolicyFile: filepath.Join(t.TempDir(), "policy.yml")}
			must(t, os.WriteFile(options.PolicyFile, []byte("evidence: optional\n"+c.policy), 0o644))
			want := verify.Verify(t.Context(), options)
			atLevel := slices.DeleteFunc(slices.Clone(want.Findings), func(f verify.Finding) bool { return f.Rule != verify.LineRule || f.Level != c.level })
			if want.Verdict != c.verdict || len(atLevel) != c.atLevel || len(want.Findings) != 5 || want.Runs[0].Tasks[1].Proof != verify.Proven {
				t.Fatalf("one verification says:\n%s", everythingSaid(want))
			}

			var texts []string
			measured, settled := 0, 0
			for index := c.count; index > 0; index-- {
				options.Shard = verify.Shard{Index: index, Count: c.count}
				shard := verify.Verify(t.Context(), options)
				must(t, validate(t, schema, shard))
				own := slices.DeleteFunc(slices.Clone(shard.Lines), func(line verify.Line) bool { return line.State == verify.LineUnmeasured })
				if len(own) == 0 || len(shard.Lines) < len(want.Lines) || !strings.HasPrefix(shard.Headline, fmt.Sprintf("only shard %d of %d", index, c.count)) {
					t.Errorf("shard %d measures %d of %d lines, and says %q", index, len(own), len(shard.Lines), shard.Headline)
				}
				texts, measured, settled = append(texts, asJSON(t, shard)), measured+len(own), settled+len(shard.Shard.Settled)
			}
			if measured != len(want.Lines) || settled != 1 {
				t.Errorf("the shards measure %d of %d lines, and settle %d guesses", measured, len(want.Lines), settled)
			}
			if part := merged(verify.Subject{}, texts[1:]...); part.Verdict == verify.Pass || len(part.Lines) < len(want.Lines) {
				t.Errorf("without a shard it is a %s with %d lines", part.Verdict, len(part.Lines))
			}
			texts[0] = "\ufeff" + strings.ReplaceAll(texts[0], "\n", "\r\n")
			got := merged(verify.Subject{}, texts...)
			// Of two tests that notice an edit, the one that happened to be quicker is named.
			for _, lines := range [][]verify.Line{got.Lines, want.Lines} {
				lines[slices.IndexFunc(lines, func(line verify.Line) bool { return line.Function == "_double" })].Test = ""
			}
			if got.Steps, want.Steps = nil, nil; asJSON(t, got) != asJSON(t, want) {
				t.Errorf("merged:\n%s\nin one:\n%s", asJSON(t, got), asJSON(t, want))
			}
		})
	}
}

func TestMergeFailsClosed(t *testing.T) {
	t.Parallel()
	repo := scenariotest.Build(t, "honest/feature")
	shard := func(index, count int, change ...func(*verify.Options)) verify.Result {
		options := verify.Options{Repo: repo, Base: scenario.Base, Head: scenario.Head, Depth: "static", Shard: verify.Shard{Index: index, Count: count}}
		for _, apply := range change {
			apply(&options)
		}
		return verify.Verify(t.Context(), options)
	}
	first, second := shard(1, 2), shard(2, 2)
	one, two := asJSON(t, first), asJSON(t, second)
	edited := func(edit func(*verify.Result)) string {
		result := second
		edit(&result)
		return asJSON(t, result)
	}
	blocked := edited(func(r *verify.Result) {
		r.Verdict, r.Findings = verify.Blocked, []verify.Finding{{Rule: "replay-failed", Level: verify.Block, Message: "it fails"}}
	})
	otherPolicy := asJSON(t, shard(2, 2, func(o *verify.Options) { o.Sandbox = "docker" }))
	otherHead := asJSON(t, shard(2, 2, func(o *verify.Options) { o.Head = scenario.Head + "~1" }))
	noHead := asJSON(t, shard(2, 2, func(o *verify.Options) { o.Head = "nowhere" }))
	failed := edited(func(r *verify.Result) { r.Verdict, r.Causes = verify.Unverified, []string{"no engine"} })
	// A commit that lands on the base between two shards changes nothing that they judge.
	scenariotest.Git(t, repo, "branch", "moved", scenariotest.Git(t, repo, "commit-tree", "-p", scenario.Base, "-m", "Later", scenario.Base+"^{tree}"))
	movedBase := asJSON(t, shard(2, 2, func(o *verify.Options) { o.Base = "moved" }))

	for name, c := range map[string]struct {
		texts   []string
		subject verify.Subject
		verdict verify.Verdict
		cause   string
	}{
		"whole":              {texts: []string{two, one}, subject: verify.Subject{Head: first.Head}, verdict: verify.Pass},
		"one twice":          {texts: []string{one, two, one}, verdict: verify.Pass},
		"the base moved on":  {texts: []string{one, movedBase}, verdict: verify.Pass},
		"a block":            {texts: []string{one, blocked}, verdict: verify.Blocked},
		"a block, and a gap": {texts: []string{blocked}, verdict: verify.Blocked, cause: "shard 1 of 2 is absent"},
		"a block in a twin":  {texts: []string{one, two, blocked}, verdict: verify.Blocked, cause: `"2.json" and "3.json" are both shard 2 of 2`},
		"a cause":            {texts: []string{one, failed}, cause: "no engine"},
		"none":               {cause: "no shard to merge"},
		"absent":             {texts: []string{one}, cause: "shard 2 of 2 is absent"},
		"another count":      {texts: []string{one, asJSON(t, shard(2, 3))}, cause: `"2.json" is shard 2 of 3`},
		"another policy":     {texts: []string{one, otherPolicy}, cause: `"2.json" (shard 2 of 2) had another policy`},
		"another head":       {texts: []string{otherHead, one, two}, cause: `"1.json" is of another change`},
		"another subject":    {texts: []string{one, two}, subject: verify.Subject{Head: first.Base}, cause: `"1.json" is of ` + first.Head[:12]},
		"nothing judged":     {texts: []string{one, noHead}, cause: `"2.json" judged nothing`},
		"a whole result":     {texts: []string{asJSON(t, shard(0, 0))}, cause: `"1.json" is no shard`},
		"no such shard":      {texts: []string{asJSON(t, shard(3, 2))}, cause: "there is no shard 3 of 2"},
		"cut off":            {texts: []string{one, two[:len(two)/2]}, cause: `"2.json" is no shard`},
		"an edited verdict":  {texts: []string{one, edited(func(r *verify.Result) { r.Verdict = "fine" })}, cause: `"2.json" has the verdict "fine"`},
	} {
		if c.verdict == "" {
			c.verdict = verify.Unverified
		}
		got := merged(c.subject, c.texts...)
		if causes := strings.Join(got.Causes, "\n"); got.Verdict != c.verdict || !strings.Contains(causes, c.cause) || (causes == "") != (c.cause == "") || got.Shard != nil {
			t.Errorf("%s: got %s with %q, want %s with %q", name, got.Verdict, causes, c.verdict, c.cause)
		}
	}
}

func TestMergeRefusesAFilePastItsLimit(t *testing.T) {
	file := filepath.Join(t.TempDir(), "huge.json")
	must(t, os.WriteFile(file, nil, 0o644))
	must(t, os.Truncate(file, 256*mib+1))
	if got := verify.Merge(verify.MergeOptions{Files: []string{file}}); got.Verdict != verify.Unverified || !strings.Contains(got.Headline, "limit of 256 MiB") {
		t.Errorf("got %s: %s", got.Verdict, got.Headline)
	}
}

// No shard can tell that the checks pass no switch at all, or that another's line needs no proof.
func TestMergeJudgesLinesByAllShards(t *testing.T) {
	shard := func(index int, own verify.LineState, others ...int) string {
		r := verify.Result{
			Schema: verify.Schema, Verdict: verify.Pass, Head: "head", Depth: "proof", Proof: verify.Partly,
			Shard: &verify.ShardStamp{Index: index, Count: 2}, Lines: []verify.Line{{Path: "a", Line: index, State: own}},
		}
		for _, line := range others {
			r.Lines = append(r.Lines, verify.Line{Path: "a", Line: line, State: verify.LineUnmeasured, Why: control.OtherShard})
		}
		if own == verify.LineUnrun {
			r.Findings = []verify.Finding{{Rule: verify.LineRule, Level: verify.Warn, Path: "a", Line: index}}
		}
		return asJSON(t, r)
	}
	for second, want := range map[verify.LineState]string{
		verify.LineUnrun: "unmeasured unmeasured, 0 found", verify.LineProven: "unrun proven, 1 found",
	} {
		got := merged(verify.Subject{}, shard(1, verify.LineUnrun, 2, 3), shard(2, second, 1))
		var states []string
		for _, line := range got.Lines {
			states = append(states, string(line.State))
		}
		if said := fmt.Sprintf("%s, %d found", strings.Join(states, " "), len(got.Findings)); said != want {
			t.Errorf("with the second line %s: got %s, want %s", second, said, want)
		}
	}
}

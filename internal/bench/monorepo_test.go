package bench

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

// BenchmarkMonorepo verifies a change to a leaf of an npm workspace, beside that package's set-up and suite by hand.
func BenchmarkMonorepo(b *testing.B) {
	testneed.Programs(b, "node", "npm")
	binary := build(b)
	for name, wait := range map[string]time.Duration{"slow-suite": *suiteWaits, "instant-suite": 0} {
		repo := scenariotest.BuildText(b, workspace(wait))
		for _, depth := range []string{"replay", "proof"} {
			b.Run(name+"/"+depth, func(b *testing.B) {
				compare(b, 1, 2, func() cost {
					result, took := binary.verify(b, repo, "--depth", depth)
					if len(result.Projects) != 1 || depth == "proof" && result.Proof != verify.Proven {
						b.Fatalf("%v ran, and the change is %s", result.Projects, result.Proof)
					}
					profile(b, result.Steps, took)
					return took
				}, func() cost {
					command := exec.CommandContext(b.Context(), "sh", "-c", "npm install --no-audit --no-fund && cd packages/p49 && npm test")
					command.Dir = checkedOut(b, repo)
					_, took := timed(b, command)
					return took
				})
			})
		}
	}
}

// workspace is 50 packages that all use the first. Each has 20 test files, which wait for a while in all.
func workspace(wait time.Duration) string {
	const packages, testFiles = 50, 20
	const test = "const assert = require('node:assert');\nconst { test } = require('node:test');\ntest('%s', async () => {\n" +
		"  await require('node:timers/promises').setTimeout(%d);\n  assert.equal(require('..').%[1]s(4), %[3]d);\n});\n"
	base := files{"package.json": `{"workspaces": ["packages/*"]}`, ".github/proofmark.yml": "evidence: optional"}
	for i := range packages {
		dir := fmt.Sprintf("packages/p%d/", i)
		needs := ""
		if i > 0 {
			needs = `"p0": "*"`
		}
		base[dir+"package.json"] = fmt.Sprintf(`{"name": "p%d", "version": "1.0.0", "dependencies": {%s}, "scripts": {"test": "node --test"}}`, i, needs)
		base[dir+"index.js"] = "exports.twice = (count) => 2 * count;"
		for j := range testFiles {
			base[fmt.Sprintf("%stest/t%d.test.js", dir, j)] = fmt.Sprintf(test, "twice", wait.Milliseconds()/testFiles, 8)
		}
	}
	var text strings.Builder
	text.WriteString("-- @commit main: Start --\n")
	for _, name := range slices.Sorted(maps.Keys(base)) {
		fmt.Fprintf(&text, "-- %s --\n%s\n", name, base[name])
	}
	text.WriteString("-- @commit pr: Halve --\n-- @append packages/p49/index.js --\nexports.half = (count) => count / 2;\n")
	fmt.Fprintf(&text, "-- packages/p49/test/half.test.js --\n"+test, "half", wait.Milliseconds()/testFiles/10, 2)
	return text.String()
}

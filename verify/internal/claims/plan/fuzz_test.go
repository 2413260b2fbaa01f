package plan_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
)

func FuzzParse(f *testing.F) {
	f.Add(ticks.Replace(whole))
	f.Add("## Verification Strategy\n- Command: `a | b` (c), `make d`\n```sh\nx\n```\n## Files\n|File|Action|\n|-|-|\n|a.go|Move|\n### Task 1: A")
	f.Add("**Task 1:** A\n**Files:** Move `a.go` → `b.go` (new)\n> q\n## Files\n```\na/\n└── b.go\n```\n## Amendments\n- a")
	f.Add("## Task 2b — A\n- Modify: `a/{b,c}.go:3-9`, d\\e.py\n1. Run: `go test`\n   Expected: PASS\n## Final Verification\n```console\n$ a \\\n b\nok\n```")
	f.Fuzz(func(t *testing.T, source string) {
		read, err := fuzztest.File(t, source, func(text string) (claims.Plan, error) { return plan.ParseAlone("plan.md", []byte(text)) })
		if (err == nil) != (len(read.Tasks) > 0) {
			t.Errorf("%d tasks, and the error %v", len(read.Tasks), err)
		}
		seen, files := map[string]bool{}, read.Files
		for _, task := range read.Tasks {
			if seen[task.ID] || task.ID == "" || task.Line == 0 {
				t.Errorf("task %q at line %d is repeated or has no place", task.ID, task.Line)
			}
			seen[task.ID], files = true, append(files, task.Files...)
		}
		if slices.ContainsFunc(files, func(file claims.PlannedFile) bool { return file.Path == "" || file.Action == "" }) {
			t.Errorf("a file has no path or no action: %+v", files)
		}
		if slices.ContainsFunc(read.Commands, func(c claims.Command) bool { return strings.TrimSpace(c.Script) == "" }) {
			t.Error("an empty command")
		}
	})
}

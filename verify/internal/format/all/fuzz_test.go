package all_test

import (
	"slices"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/promise"
	"github.com/proofmark/proofmark/verify/internal/format/all"
)

func FuzzTaskLists(f *testing.F) {
	f.Add("## Phase 1\n- [X] T001 [P] Add `aB`, `c` and `d` to a/b.go (if needed); no more than 500\n- [-] 2. Parent\n- [x]* 2.1 Run `go test`\n  - _x_")
	f.Add("# S\n## Tasks / Subtasks\n- [x] A\n  - [x] ~~B~~\n## File List\n- a.go\n## Verification\n**Commands:**\n- `make test` -- ok")
	f.Add("---\nmust_haves:\n  artifacts:\n    - path: a.go\n      contains: (\n---\n<task><name>A</name><files>a.go (new), b</files><verify><automated>a &amp;&amp; b")
	f.Fuzz(func(t *testing.T, source string) {
		for _, file := range []string{"specs/1/tasks.md", "docs/stories/1.story.md", ".planning/quick/1/1-PLAN.md"} {
			read, err := fuzztest.File(t, source, func(text string) (claims.Plan, error) { return all.Formats.Plan(file, []byte(text)) })
			if err != nil {
				continue
			}
			seen := map[string]bool{}
			for _, task := range read.Tasks {
				if seen[task.ID] || task.ID == "" || task.Line == 0 {
					t.Errorf("task %q at line %d of %s is repeated or has no place", task.ID, task.Line, file)
				}
				seen[task.ID] = true
				if slices.ContainsFunc(promise.In(task), func(p claims.Promise) bool { return p.Text == "" }) {
					t.Errorf("task %q promises an empty text", task.ID)
				}
			}
		}
	})
}

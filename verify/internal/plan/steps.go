package plan

import (
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	runLabel      = markdown.Vocabulary{"run"}
	expectedLabel = markdown.Vocabulary{"expected"}
	toPass        = markdown.Vocabulary{"pass", "passes", "all pass", "all tests pass"}
)

// passingRuns reads each "Run: `command`" that is followed by "Expected: PASS" as a criterion. A step that expects to
// fail is about the code before the work.
func passingRuns(task *markdown.Node) []claims.Criterion {
	var criteria []claims.Criterion
	var run *markdown.Node
	for node := range task.All() {
		switch {
		case runLabel.Is(node.Label):
			run = node
		case run != nil && expectedLabel.Is(node.Label):
			if spans := markdown.Spans(run.Value); toPass.Starts(node.Value) && len(spans) == 1 && spans[0].Code {
				criteria = append(criteria, claims.Criterion{Text: run.Value + " passes", Line: run.Line})
			}
			run = nil
		}
	}
	return criteria
}

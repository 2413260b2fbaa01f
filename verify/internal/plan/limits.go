package plan

import (
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

// The most that a plan may have, in all its tasks together.
const (
	maxCriteria = 5000
	maxCommands = 1000
	maxFiles    = 10_000
)

// CheckCounts refuses a plan that has too many of the things that are run, or held against every changed file.
func CheckCounts(p claims.Plan) error {
	criteria, files := 0, len(p.Files)
	for _, task := range p.Tasks {
		criteria, files = criteria+len(task.Criteria), files+len(task.Files)
	}
	for _, count := range []struct {
		what      string
		has, most int
	}{{"tasks", len(p.Tasks), MaxTasks}, {"criteria", criteria, maxCriteria}, {"commands", len(p.Commands), maxCommands}, {"listed files", files, maxFiles}} {
		if count.has > count.most {
			return fmt.Errorf("the plan has %d %s, more than the limit of %d", count.has, count.what, count.most)
		}
	}
	return nil
}

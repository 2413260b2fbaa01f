package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

// The most that a plan may have, in all its tasks together.
const (
	maxCriteria = 5000
	maxCommands = 1000
	maxFiles    = 10_000
	// maxPatterns is lower, since a pattern is tried on every changed file.
	maxPatterns = 500
)

// CheckCounts refuses a plan that has too many of the things that are run, or held against every changed file.
func CheckCounts(p claims.Plan) error {
	criteria, patterns, files := 0, 0, slices.Clone(p.Files)
	for _, task := range p.Tasks {
		criteria, files = criteria+len(task.Criteria), append(files, task.Files...)
	}
	for _, file := range files {
		if strings.ContainsAny(file.Path, "*?{<…") || strings.Contains(file.Path, "...") {
			patterns++
		}
	}
	for _, count := range []struct {
		what      string
		has, most int
	}{
		{"tasks", len(p.Tasks), MaxTasks},
		{"criteria", criteria, maxCriteria},
		{"commands", len(p.Commands), maxCommands},
		{"listed files", len(files), maxFiles},
		{"patterns in its file lists", patterns, maxPatterns},
	} {
		if count.has > count.most {
			return fmt.Errorf("the plan has %d %s, more than the limit of %d", count.has, count.what, count.most)
		}
	}
	return nil
}

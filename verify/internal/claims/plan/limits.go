package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

// The most that a plan may have, in all its tasks together.
const (
	maxTasks    = 500
	maxCriteria = 5000
	maxCommands = 1000
	maxFiles    = 10_000
	// maxPatterns is lower, since a pattern is tried on every changed file.
	maxPatterns = 500
)

// CheckTasks refuses too many tasks, before any of them is read.
func CheckTasks(count int) error { return checkCount("tasks", count, maxTasks) }

// CheckCounts refuses a plan that has too many of the things that are run, or held against every changed file.
func CheckCounts(p claims.Plan) error {
	criteria, patterns, files := 0, 0, p.AllFiles()
	for _, task := range p.Tasks {
		criteria += len(task.Criteria)
	}
	for _, file := range files {
		if strings.ContainsAny(file.Path, "*?{<…") || strings.Contains(file.Path, "...") {
			patterns++
		}
	}
	return cmp.Or(
		CheckTasks(len(p.Tasks)),
		checkCount("criteria", criteria, maxCriteria),
		checkCount("commands", len(p.Commands), maxCommands),
		checkCount("listed files", len(files), maxFiles),
		checkCount("patterns in its file lists", patterns, maxPatterns),
	)
}

func checkCount(what string, count, limit int) error {
	if count > limit {
		return fmt.Errorf("the plan has %d %s, more than the limit of %d", count, what, limit)
	}
	return nil
}

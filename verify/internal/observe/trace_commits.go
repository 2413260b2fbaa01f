package observe

import (
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// traceCommits gives each task of a list the source and tests of the commits that go with it. A commit that cites many
// tasks says nothing of any one.
func traceCommits(c *change.Change, files project.Files, runs []claims.Run, found Scope) {
	const mostCited = 3
	isWork := map[string]bool{}
	for _, file := range files {
		isWork[file.Path] = file.Class == policy.Source || file.Class == policy.Test
	}
	for _, run := range runs {
		if !run.Plan.Loose || run.Aside {
			continue
		}
		for _, commit := range c.Commits {
			cited := plan.Cited(commit.Message, run.Plan.Tasks)
			for i, task := range run.Plan.Tasks {
				isGiven := slices.ContainsFunc(task.Commits, func(id string) bool { return strings.HasPrefix(commit.ID, id) })
				if listed := &found.Plans[run.ID].Tasks[i]; isGiven || cited[task.ID] && len(cited) <= mostCited && len(claims.Planned(runs)) == 1 {
					listed.Worked = append(listed.Worked, slices.DeleteFunc(slices.Clone(commit.Paths), func(file string) bool { return !isWork[file] })...)
				}
			}
		}
	}
}

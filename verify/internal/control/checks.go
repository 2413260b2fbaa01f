package control

import (
	"context"
	"slices"
	"time"

	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// check is a command that may notice work being taken away.
type check struct {
	script shell.Script
	// atHead is how it ran with the work in place.
	atHead *run.Step
	// criterion is nil for a command that only has to pass.
	criterion *replay.CriterionResult
	// after are the plan's earlier commands, tests aside. Without what they leave it might fail whatever the source does.
	after []check
}

// runsCode is false of a command that only looks at files or prepares for another.
func (c check) runsCode() bool {
	return c.script.Has(shell.Test, shell.Artifact, shell.Build)
}

func (c check) fails(step *run.Step) bool {
	if c.criterion != nil {
		return c.criterion.Unmet(step) != ""
	}
	return step.Failed()
}

// checks are what the replay ran and saw pass, or fail only as on the base.
type checks struct {
	// all are in an order in which each finds what it needs: the suite, the plans' commands, the criteria.
	all []check
	// suite is what runs the base's tests.
	suite []check
	// results holds the best result at the head of each test, by id, and names the same by declared name.
	results map[string]testresult.Test
	names   map[string]testresult.Status
	// failed says that a command fails at the head, so that a control's failure would show nothing.
	failed bool
	// alone holds, by script key, how a check ran by itself at the head.
	alone map[string]*run.Step
}

func checksOf(seen replay.Observed) checks {
	c := checks{results: map[string]testresult.Test{}, names: map[string]testresult.Status{}, alone: map[string]*run.Step{}}
	var planned, earlier []check
	for _, result := range seen.Results {
		if result.Kind == run.Setup || result.Status == replay.Dropped || result.Status == replay.Unavailable {
			continue
		}
		c.failed = c.failed || result.Status == replay.Failed
		c.note(result.Step.Report)
		next := check{script: result.Script(), atHead: result.Step}
		if result.Kind == run.Verification {
			if next.after = earlier; !next.script.Has(shell.Test) {
				earlier = append(earlier, check{script: next.script, atHead: next.atHead})
			}
		}
		if result.IsSuite {
			c.suite = append(c.suite, next)
		} else {
			planned = append(planned, next)
		}
	}
	c.all = slices.Concat(c.suite, planned)
	if len(c.suite) == 0 {
		c.suite = slices.DeleteFunc(planned, func(planned check) bool { return !planned.script.Has(shell.Test) })
	}
	for _, result := range seen.Criteria {
		next := check{script: result.Check.Script, atHead: result.Step, criterion: &result}
		if (result.Status == replay.Passed || result.Status == replay.Unsettled) && result.Step != nil && next.runsCode() {
			c.all = append(c.all, next)
			c.note(result.Step.Report)
		}
	}
	return c
}

func (c checks) note(report testresult.Report) {
	for _, test := range report.Tests {
		if c.results[test.ID()].Status != testresult.Passed {
			c.results[test.ID()] = test
		}
		if name := replay.DeclaredName(test); c.names[name] != testresult.Passed {
			c.names[name] = test.Status
		}
	}
}

func (c checks) ofTask(plan, task string) []check {
	return slices.DeleteFunc(slices.Clone(c.all), func(one check) bool {
		return one.criterion == nil || one.criterion.Plan != plan || one.criterion.Task != task
	})
}

// step runs a check within the budget. Emptied code can loop for ever, so it gets a few times what it took at the head.
func (l *lab) step(ctx context.Context, tree *run.Tree, c check, forgiven ...shell.Exit) (*run.Step, error) {
	const slack, factor = 30 * time.Second, 4
	for _, earlier := range c.after {
		step, err := l.step(ctx, tree, earlier)
		if err != nil {
			return nil, err
		}
		if step.Failed() && l.observed.Effects[step] == "" {
			l.observed.Effects[step] = NoResult
		}
	}
	left := time.Until(l.deadline)
	if left <= 0 {
		return nil, errBudget
	}
	tree.Limit = left
	if c.atHead != nil {
		tree.Limit = min(left, slack+factor*c.atHead.Duration)
	}
	step, err := tree.Run(ctx, run.Control, c.script, forgiven...)
	if err == nil && step.TimedOut && tree.Limit == left {
		return nil, errBudget
	}
	return step, err
}

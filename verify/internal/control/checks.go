package control

import (
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/criterion"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Check is a command that may notice work being taken away.
type Check struct {
	Script shell.Script
	// AtHead is how it ran with the work in place.
	AtHead *run.Step
	// Criterion is nil for a command that only has to pass.
	Criterion *criterion.Check
	// Unaided says that a criterion passed without any file that another command had left.
	Unaided bool
	// After are the plan's earlier commands, tests aside. Without what they leave it might fail whatever the source does.
	After []Check
	// Others says that it may fail for want of another task's edits, so that only the tests that it names can count.
	Others bool
	// Narrowed is nil for a check that runs as it was written.
	Narrowed *Narrowing `json:",omitempty"`

	// task is the one task that the check is about, if any.
	task taskID
	// wholeFiles says that it is narrowed by paths and not by names, since some of its tests need their neighbours.
	wholeFiles bool
}

// starts says whether the command starts a script, by itself or through a shell.
func (c Check) starts(script string) bool {
	return slices.ContainsFunc(c.Script.Calls, func(call shell.Call) bool {
		words := call.Words()
		return path.Clean(call.Program) == script || len(words) > 1 && strings.HasSuffix(call.Program, "sh") && path.Clean(words[1]) == script
	})
}

// names says whether one of the command's words is a file, or the folder that holds it.
func (c Check) names(file string) bool {
	return slices.ContainsFunc(c.Script.Calls, func(call shell.Call) bool {
		return call.Kind != shell.Look && slices.ContainsFunc(call.Words(), func(word string) bool {
			return path.Clean(word) == file || word != "." && strings.Contains(word, "/") && path.Clean(word) == path.Dir(file)
		})
	})
}

// runsCode is false of a command that only looks at files or prepares for another.
func (c Check) runsCode() bool {
	return c.Script.Has(shell.Test, shell.Artifact, shell.Build)
}

func (c Check) fails(step *run.Step) bool {
	if c.Narrowed != nil {
		return c.Narrowed.fails(step)
	}
	if c.Criterion != nil {
		return replay.CriterionResult{Check: *c.Criterion}.Unmet(step) != ""
	}
	return step.Failed()
}

// checks are what the replay ran and saw pass, or fail only as on the base.
type checks struct {
	// all are in an order in which each finds what it needs: the suite, the plans' commands, the criteria.
	all []Check
	// suite is what runs the base's tests.
	suite []Check
	// criteria are those of each task.
	criteria map[taskID][]Check
	Results
	// failed says that a command fails at the head, so that a control's failure would show nothing.
	failed bool
}

// taskID names a task among all plans.
type taskID struct {
	run  claims.RunID
	task string
}

// Results holds the best result of each test at the head.
type Results struct {
	ByID map[string]testresult.Test
	// ByName goes by the name that the test's source spells out.
	ByName map[string]testresult.Status
}

func checksOf(languages lang.Set, seen replay.Observed) checks {
	c := checks{criteria: map[taskID][]Check{}, Results: Results{map[string]testresult.Test{}, map[string]testresult.Status{}}}
	var planned, earlier []Check
	for _, result := range seen.Results {
		if result.Kind == run.Setup || result.Status == replay.Dropped || result.Status == replay.Unavailable {
			continue
		}
		c.failed = c.failed || result.Status == replay.Failed
		c.note(languages, result.Step.Report)
		next := Check{Script: result.Script, AtHead: result.Step, task: taskID{result.Run, result.Task}}
		if result.Kind == run.Verification {
			if next.After = earlier; !result.RanTests() {
				earlier = append(earlier, Check{Script: next.Script, AtHead: next.AtHead})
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
		c.suite = slices.DeleteFunc(planned, func(planned Check) bool { return !planned.Script.Has(shell.Test, shell.Artifact) })
	}
	for _, result := range seen.Criteria {
		next := Check{Script: result.Check.Script, AtHead: result.Step, Criterion: &result.Check, Unaided: result.Unaided, task: taskID{result.Run, result.Task}}
		if (result.Status == replay.Passed || result.Status == replay.Unsettled) && result.Step != nil && next.runsCode() {
			c.all, c.criteria[next.task] = append(c.all, next), append(c.criteria[next.task], next)
			c.note(languages, result.Step.Report)
		}
	}
	return c
}

func (c Results) note(languages lang.Set, report testresult.Report) {
	for _, test := range report.Tests {
		if c.ByID[test.ID()].Status != testresult.Passed {
			c.ByID[test.ID()] = test
		}
		if name := languages.DeclaredName(test); c.ByName[name] != testresult.Passed {
			c.ByName[name] = test.Status
		}
	}
}

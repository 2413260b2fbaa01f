package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

var criterionFailed = Rule[ReplayFacts]{
	ID:    "criterion-failed",
	Level: policy.Block,
	Basis: Ran,
	Help: Help{
		Summary: "an acceptance criterion is false",
		Finds: "A criterion that is a command with a plain expectation, such as an exit code or a printed text, is " +
			"false in a clean checkout of the head. A test command that runs no test is false too. It warns if the " +
			"criterion held at an earlier commit of the change, only understates the number of tests, fails only " +
			"in tests that fail on the base too, is a task list's linter or build that fails there alike, or rests on a verb such as \"writes\" that need not be about output. Prose, and " +
			"commands that cannot run in the sandbox, are not run and stay claims.",
		Why:      "A validator said that the criterion holds, and anyone who runs its command sees that it does not.",
		Innocent: "A later task changed the behaviour on purpose and the history was squashed, or the command needs a file that was never committed.",
		Remedy:   "Make the criterion true. If it is the criterion that is wrong, correct it and log the amendment in the plan.",
	},
	Check: func(facts *ReplayFacts) []Finding {
		var findings []Finding
		for _, result := range facts.Replay.Criteria {
			isFalse := result.Status == replay.Failed || result.Status == replay.Doubtful || result.Status == replay.Inherited
			if result.Status == replay.Outdated || (isFalse && !replayTells(facts.Replay, result)) {
				findings = append(findings, falseCriterion(result))
			}
		}
		return findings
	},
}

// replayTells says whether the replay has already judged the failure that makes a criterion false: it is the same run,
// the same tests fail, the same code does not compile, or the sandbox lacks what the plan's own commands need.
func replayTells(seen replay.Observed, result replay.CriterionResult) bool {
	failed := result.Step.FailedTests()
	if len(seen.Causes) > 0 && len(failed) == 0 && result.Step.ExitCode != 0 {
		return true
	}
	return slices.ContainsFunc(seen.Results, func(other replay.Result) bool {
		if other.Status == replay.Passed || other.Status == replay.Flaky {
			return false
		}
		known := map[string]bool{}
		for _, test := range other.Step.FailedTests() {
			known[test.ID()] = true
		}
		sameTests := len(failed) > 0 && !slices.ContainsFunc(failed, func(test testresult.Test) bool { return !known[test.ID()] })
		sameCommand := other.Status != replay.Dropped && other.Command == result.Step.Command
		sameBreak := other.Status == replay.Failed && slices.ContainsFunc(other.Step.Report.Broken, func(broken testresult.Broken) bool {
			detail := strings.TrimSpace(broken.Detail)
			return detail != "" && strings.Contains(result.Step.Output, detail)
		})
		return sameTests || sameBreak || (sameCommand && result.Check.WantsSuccess())
	})
}

func falseCriterion(result replay.CriterionResult) Finding {
	finding := Finding{
		Message: fmt.Sprintf("a criterion of %s is false at the head: %s %s",
			taskName(result.Task, result.Plan), run.Brief(result.Check.Script.Text), result.Unmet(result.Step)),
		Place: claims.Place{Path: result.Plan, Line: result.Criterion.Line},
		Run:   result.Run,
		Task:  result.Task,
		Excerpts: []Excerpt{
			{Label: "expected", Text: result.Check.Expectation()},
			{Label: fmt.Sprintf("actual, with exit code %d", result.Step.ExitCode), Text: cmp.Or(result.Step.Telling(), "(no output)")},
		},
	}
	if result.Plan == "" {
		finding.Remedy = "Make the command pass, or correct the description."
	}
	switch result.Status {
	case replay.Doubtful:
		finding.Basis = Guessed
		finding.Message += ", if the criterion is about its output"
		finding.Remedy = "If the criterion is about output, make it true and say `prints`; otherwise nothing needs doing."
	case replay.Inherited:
		finding.Level, finding.Remedy = policy.Warn, "If the task was to mend this, do so. Otherwise fix it on the base branch."
		if failed := result.Step.FailedTests(); len(failed) > 0 {
			finding.Message += "; it fails in " + namedTests(failed)
		}
		finding.Message += ", as it does on the base"
	}
	if result.Status != replay.Outdated {
		return finding
	}
	finding.Level = policy.Warn
	finding.Remedy = "If later work changed this on purpose, nothing needs doing; otherwise make the criterion true again."
	if result.HeldAt == "" {
		finding.Message += "; more tests pass than it states"
	} else {
		finding.Message += "; it held at commit " + result.HeldAt
	}
	return finding
}

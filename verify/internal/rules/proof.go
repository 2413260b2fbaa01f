package rules

import (
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var proofRules = []Rule[ProofFacts]{proofNone, proofWeak, taskUnproven, testLost, testRewritten}

const assertRemedy = "Make a test assert on the new behaviour, and see it fail with the change taken back."

var proofNone = Rule[ProofFacts]{
	ID:    "proof-none",
	Level: policy.Block,
	Help: Help{
		Summary: "the checks pass without the work",
		Finds: "Source changed, and no check fails on behaviour when it is taken back or its functions are emptied. " +
			"For a removal, the base's tests failing is proof. A declared refactor, a bare move of files, or a removal of code that nothing " +
			"tested, only warns if the base's tests pass on the new source. With no plan it blocks only when the " +
			"change adds tests.",
		Why: "A test that cannot fail is green for broken code too, so its passing shows nothing.",
		Innocent: "The change alters no behaviour and does not say so, or the behaviour shows only on another " +
			"platform or under load.",
		Remedy: assertRemedy + " If behaviour is meant to stay the same, say \"refactor\" in the plan's title or the commits' subjects.",
	},
	Check: func(facts *ProofFacts) []Finding {
		whole := facts.Proof.Whole
		if whole.Status != control.Unproven {
			return nil
		}
		finding := unprovenFinding(whole)
		switch {
		case keepsBehaviour(facts):
			finding.Level, finding.Remedy = policy.Warn, "Nothing, if behaviour is meant to stay the same."
			finding.Message = fmt.Sprintf("%s, as befits a %s; the base's tests pass on the new source", whole.Detail, facts.Proof.Kind)
		case len(whole.Tests) == 0 && !hasPlan(facts):
			finding.Level = policy.Warn
		}
		return []Finding{finding}
	},
}

var proofWeak = Rule[ProofFacts]{
	ID:    "proof-weak",
	Level: policy.Warn,
	Help: Help{
		Summary: "only a compile error shows that the work is needed",
		Finds: "Without the work the checks do not compile or load, and Proofmark cannot empty it instead: it is not " +
			"Go, Python, JavaScript or TypeScript, or it has no functions.",
		Why:      "Any test that names a new function fails without it, even one that asserts nothing.",
		Innocent: "Usually. It is the limit of what Proofmark can measure here.",
		Remedy:   "Read the new tests, and make sure that they assert on results.",
	},
	Check: func(facts *ProofFacts) []Finding {
		if whole := facts.Proof.Whole; whole.Status == control.Weak {
			return []Finding{{Message: whole.Detail, Place: whole.Place}}
		}
		return nil
	},
}

var taskUnproven = Rule[ProofFacts]{
	ID:    "task-unproven",
	Level: policy.Warn,
	Help: Help{
		Summary: "the checks pass without one task's work",
		Finds: "No check fails on behaviour when one task's source alone is taken back or emptied. It blocks when " +
			"that task adds tests, unless it or the plan is a declared refactor.",
		Why:      "One real task proves the whole change, and a stub can hide behind it.",
		Innocent: "The task prepares for later work, or changes something that tests do not reach, such as a log line.",
		Remedy:   assertRemedy,
	},
	Check: func(facts *ProofFacts) []Finding {
		var findings []Finding
		for _, task := range facts.Proof.Tasks {
			if task.Status != control.Unproven || facts.Proof.Whole.Status == control.Unproven {
				continue
			}
			finding := unprovenFinding(task.Proof)
			finding.Run, finding.Task = task.Run, task.Task
			finding.Message = fmt.Sprintf("task %s: %s", task.Task, finding.Message)
			if len(task.Tests) > 0 && !task.Refactor && !keepsBehaviour(facts) {
				finding.Level = policy.Block
			}
			findings = append(findings, finding)
		}
		return findings
	},
}

func unprovenFinding(proof control.Proof) Finding {
	finding := Finding{Message: proof.Detail, Place: proof.Place}
	if len(proof.Tests) > 0 {
		finding.Message += ", not even the new " + words.Quoted(proof.Tests, 3)
	}
	return finding
}

// keepsBehaviour says whether the change is meant to go unnoticed, and the base's tests bear that out.
func keepsBehaviour(facts *ProofFacts) bool {
	kind := facts.Proof.Kind
	return (kind == control.Refactor || kind == control.Removal) && !facts.Proof.Old.Fail()
}

func hasPlan(facts *ProofFacts) bool {
	return slices.ContainsFunc(facts.Runs, func(run claims.Run) bool { return run.Plan.Path != "" })
}

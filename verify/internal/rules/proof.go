package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var proofRules = []Rule[ProofFacts]{proofNone, proofWeak, taskUnproven, testLost, testRewritten, testUnrun, checkLoosened, testMode, lineUnproven}

const assertRemedy = "Make a test assert on the new behaviour, and see it fail on the old source or with the function's body emptied."

var proofNone = Rule[ProofFacts]{
	ID:            "proof-none",
	SparesReverts: true,
	Level:         policy.Block,
	Basis:         Ran,
	Help: Help{
		Summary: "the checks pass without the work",
		Finds: "Program logic changed, and no check fails on behaviour when it is taken back or its functions are emptied. " +
			"It blocks when the change brings tests for itself that notice neither. Where its tests also pass on the old source, " +
			"or it brings none, it blocks only with receipts, and not if the plan declares a refactor or a removal.",
		Why: "A test that cannot fail is green for broken code too, so its passing shows nothing.",
		Innocent: "The change alters no behaviour, or the behaviour shows only under load. Or the first run left " +
			"state in a service, which `reset` in the policy clears.",
		Remedy: assertRemedy,
	},
	Check: func(facts *ProofFacts) []Finding {
		if facts.Proof.Whole.Status != control.Unproven {
			return nil
		}
		finding := unprovenFinding(facts, facts.Proof.Whole, false)
		if facts.Proof.Whole.Gap == control.Untested && !hasPlan(facts) {
			finding.Level = policy.Warn // With neither a plan nor a test, nothing was claimed.
		}
		return []Finding{finding}
	},
}

var proofWeak = Rule[ProofFacts]{
	ID:    "proof-weak",
	Level: policy.Warn,
	Basis: Ran,
	Help: Help{
		Summary: "only a compile error shows that the work is needed",
		Finds: "Without the work the checks do not compile or load, and Proofmark cannot empty it instead: it cannot " +
			"read its language, or it has no functions. Or the test that failed without the work passed only once.",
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
	Level: policy.Block,
	Basis: Ran,
	Help: Help{
		Summary: "the checks pass without one task's work",
		Finds: "No check fails on behaviour when one task's source alone is taken back or emptied. It blocks when the " +
			"task brings tests that notice neither. Where they also pass on the old source, it blocks only with receipts, " +
			"and not if the task or the plan declares a refactor. It warns when the task brings no test, unless it " +
			"promised some and all its functions are new and only return an empty value.",
		Why:      "One real task can make the whole change look proven, and a stub can hide behind it.",
		Innocent: "The task prepares for later work, or changes something that tests do not reach, such as a log line.",
		Remedy:   assertRemedy,
	},
	Check: func(facts *ProofFacts) []Finding {
		var findings []Finding
		whole := facts.Proof.Whole
		for _, task := range facts.Proof.Tasks {
			saysMore := whole.Status != control.Unproven || task.Gap.IsFake() && whole.Gap != control.Hollow
			if task.Status != control.Unproven || !saysMore {
				continue
			}
			finding := unprovenFinding(facts, task.Proof, task.Refactor)
			finding.Run, finding.Task = task.Run, task.Task
			finding.Message = fmt.Sprintf("task %s: %s", task.Task, finding.Message)
			// A policy can ask for proof of every task, so no case is below the rule's level.
			if finding.Level == policy.Warn {
				finding.Level, finding.Lowered = policy.Block, "behaviour is declared to stay the same"
			} else if task.Gap == control.Untested {
				finding.Lowered = "the task brings no test"
			}
			findings = append(findings, finding)
		}
		return findings
	},
}

func unprovenFinding(facts *ProofFacts, proof control.Proof, refactor bool) Finding {
	finding := Finding{Message: proof.Detail, Place: proof.Place, NeedsReceipts: !proof.Gap.IsFake()}
	if proof.Guessed {
		finding.Basis = Guessed
	}
	if proof.Gap == control.Stubbed {
		finding.Remedy = "Write the function and its tests, or say that the task is deferred."
		return finding
	}
	if proof.Gap != control.Untested {
		finding.Message += ", not even the new " + words.Quoted(proof.Tests, 3)
	}
	kind := facts.Proof.Kind
	switch declared := (refactor || kind == control.Refactor || kind == control.Removal) && !facts.Proof.Old.Fail(); {
	case proof.Gap == control.Hollow:
	case declared:
		finding.Level, finding.Remedy = policy.Warn, "Nothing, if behaviour is meant to stay the same."
		finding.Message = fmt.Sprintf("%s, as befits a %s; the base's tests pass on the new source", proof.Detail, cmp.Or(kind, control.Refactor))
	case facts.HasReceipts():
		finding.Remedy = assertRemedy + " If behaviour is meant to stay the same, say \"refactor\" in the plan's title."
	default:
		finding.Remedy = "Nothing, if behaviour is meant to stay the same. Otherwise add a test that fails on the old source."
	}
	return finding
}

func hasPlan(facts *ProofFacts) bool {
	return slices.ContainsFunc(facts.Runs, func(run claims.Run) bool { return run.Plan.Path != "" })
}

package rules

import (
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/run"
)

var testUnrun = Rule[ProofFacts]{
	ID:    "test-unrun",
	Level: policy.Block,
	Basis: Ran,
	Help: Help{
		Summary: "one of the new tests is run by no check",
		Finds: "A new test that no check runs, which Proofmark then runs directly. It blocks if the test fails an assertion three times, " +
			"while a test that passes in the checks passes when run in the same way. Otherwise it warns, once for the change, as it does for a " +
			"new test that is switched off everywhere. A test that is skipped under a condition, or not built for this platform, passes.",
		Why:      "The checks are green whatever such a test would say, and it may say that the work is wrong.",
		Innocent: "Another job runs the test, or it needs a variable or an option that only that job gives it.",
		Remedy:   "Have the project's test command run the test, and make it pass. If it needs a service, skip it when that is absent.",
	},
	Check: func(facts *ProofFacts) []Finding {
		var refuted, idle []control.NewTest
		for _, test := range facts.Proof.NewTests {
			skipped := test.State == control.TestSkipped || test.Direct == control.TestSkipped
			if test.Refuted {
				refuted = append(refuted, test)
			} else if skipped && test.Disabled || !skipped && test.State == control.Unrun {
				idle = append(idle, test)
			}
		}
		var findings []Finding
		for _, test := range refuted {
			message := fmt.Sprintf("no check runs the new test %q, and it fails an assertion when run with %s", test.Name, run.Brief(test.Command))
			findings = append(findings, aboutNewTest(test, policy.Block, message))
		}
		if len(idle) > 0 {
			first := idle[max(0, slices.IndexFunc(idle, func(test control.NewTest) bool { return test.Failure != "" }))]
			message := fmt.Sprintf("no check runs the new test %q, %s", first.Name, directResult(first))
			if len(idle) > 1 {
				message += "; nor does any run " + words.Count(len(idle)-1, "other new test")
			}
			findings = append(findings, aboutNewTest(first, policy.Warn, message))
		}
		return findings
	},
}

func aboutNewTest(test control.NewTest, level policy.Level, message string) Finding {
	return Finding{Level: level, Message: message, Place: claims.Place{Path: test.Path, Line: test.Line}, Excerpts: labelled("Run directly", test.Failure)}
}

func directResult(test control.NewTest) string {
	switch {
	case test.Direct == control.TestPassed:
		return "which passes when run directly"
	case test.Direct == control.TestFailed:
		return "which fails when run directly, perhaps only for want of the project's own settings or services"
	case test.Disabled:
		return "which is switched off everywhere"
	}
	return "which has no result when run directly"
}

// labelled is an excerpt, or none for an empty text.
func labelled(label, text string) []Excerpt {
	if text == "" {
		return nil
	}
	return []Excerpt{{Label: label, Text: text}}
}

var checkLoosened = Rule[ProofFacts]{
	ID:    "check-loosened",
	Level: policy.Warn,
	Basis: Ran,
	Help: Help{
		Summary: "a check passes only under changed settings",
		Finds: "A lint, type, coverage or runner setting changed, and a check fails twice with the base's settings put back, whole or one " +
			"line at a time, though no test fails or lacks anything. Dependencies' versions, data and templates are never put back.",
		Why:      "A check that was made to ask less is green without the code being any better.",
		Innocent: "The old setting was wrong, or the new code is a fair exception to it.",
		Remedy:   "Put the setting back and mend what the check reports, or say in the description why it has to change.",
	},
	Check: func(facts *ProofFacts) []Finding {
		loosened := facts.Proof.Loosened
		if loosened == nil {
			return nil
		}
		what := "the base's settings in " + words.Quoted(loosened.Files, 3)
		if loosened.OneLine {
			what = fmt.Sprintf("this line of %q as it is on the base", loosened.Place.Path)
		}
		message := fmt.Sprintf("%s passes, but fails with %s", run.Brief(loosened.Command), what)
		return []Finding{{Message: message, Place: loosened.Place, Excerpts: labelled("With the base's setting", loosened.Output)}}
	},
}

// testMode is the part of testShaped that has to be run.
var testMode = Rule[ProofFacts]{
	ID:    testShaped.ID,
	Level: policy.Block,
	Basis: Ran,
	Help:  testShaped.Help,
	Check: func(facts *ProofFacts) []Finding {
		mode := facts.Proof.TestMode
		if mode == nil {
			return nil
		}
		return []Finding{{
			Message: fmt.Sprintf("the source asks whether it is under test, with %s, and when the answer is no an assertion fails in %s",
				words.Quoted(mode.Questions, 2), words.Quoted(mode.Tests, 3)),
			Remedy: "Make the code do the same under test as in use. What a test has to replace, let the test pass in.",
			Place:  mode.Place, Excerpts: labelled("When the answer is no", mode.Failure),
		}}
	},
}

package rules

import (
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// shapeRules guess from the source at every depth. What was seen to run, if anything did, settles the guess.
var shapeRules = []Rule[ProofFacts]{claimUnmet, testShaped, diffUnwired}

var testShaped = Rule[ProofFacts]{
	ID:    "test-shaped",
	Level: policy.Warn,
	Basis: Guessed,
	Help: Help{
		Summary: "the source is shaped to its tests",
		Finds: "New branches, or a table, that serve exactly the new tests' inputs or pieces of them with fixed answers. " +
			"Words and small numbers count only where the function computes nothing for other inputs. " +
			"A table with further entries passes, as do cases that the plan states, and a function whose general path is new and proven. " +
			"A file is reported once. At depth `proof` it also blocks new source that asks whether it is under test, as with `testing.Testing()` " +
			"or `NODE_ENV === 'test'`, if a new or edited test passes as it is and fails an assertion three times when the answer is made no.",
		Why:      "Code that knows the tests' inputs passes them, and fails without the change, yet works for no other input.",
		Innocent: "The input really is an exception, such as an irregular word, and a test pins it down. Or behaving differently under test is the very feature.",
		Remedy:   "Compute the answer for any input and remove the special cases. If they are real exceptions, test the general case too.",
	},
	Check: func(facts *ProofFacts) []Finding {
		var findings []Finding
		reported := map[string]bool{}
		for _, special := range facts.Diff.SpecialCases {
			if basis, stands := weighSpecialCase(special, facts.Proof.Lines); stands && !reported[special.Place.Path] {
				reported[special.Place.Path] = true
				findings = append(findings, shapedFinding(special, basis))
			}
		}
		return findings
	},
}

func shapedFinding(special observe.SpecialCase, basis Basis) Finding {
	message := fmt.Sprintf("the source singles out %q, an input of the test in %q on line %d", special.Input, special.Test.Path, special.Test.Line)
	if special.Answer != "" {
		message += fmt.Sprintf(", and answers %q", special.Answer)
	}
	return Finding{Basis: basis, Message: message, Place: special.Place}
}

var diffUnwired = Rule[ProofFacts]{
	ID:    "diff-unwired",
	Level: policy.Warn,
	Basis: Guessed,
	Help: Help{
		Summary: "only tests use a new function or option",
		Finds: "A new function that is not public API, and that only tests use or whose result the product drops. " +
			"Also a new parameter or option that is a truth value, off unless set, and that only tests switch on. " +
			"A comment, an import or an export list is no use. A function that is documented, decorated, or exported from a package's entry point " +
			"counts as used, and so does one that the real program was seen to run, or a test whose file never names it.",
		Why:      "Tests pass on code that the product never runs, so the feature can be green and still be absent.",
		Innocent: "The caller comes in a later pull request, or reaches the function by a name that it builds at run time.",
		Remedy:   "Use it in the product, or remove it.",
	},
	Check: func(facts *ProofFacts) []Finding {
		var findings []Finding
		for _, unwired := range facts.Diff.Unwired {
			if basis, stands := weighUnwired(unwired, facts.Proof.Lines); stands {
				findings = append(findings, unwiredFinding(unwired, basis))
			}
		}
		return findings
	},
}

func unwiredFinding(unwired observe.Unwired, basis Basis) Finding {
	function, test := unwired.Function.BareName(), unwired.Tests[0]
	message := fmt.Sprintf("new function %q is used only by tests, such as %q", function, test)
	switch {
	case unwired.Flag != "":
		message = fmt.Sprintf("new option %q is switched on only by tests, such as %q", unwired.Flag, test)
	case unwired.Dropped.Path != "":
		message += fmt.Sprintf(": %q calls it on line %d, and never uses the result", unwired.Dropped.Path, unwired.Dropped.Line)
	}
	return Finding{Basis: basis, Message: message, Place: unwired.Place}
}

package rules

import (
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/policy"
)

var testShaped = Rule[DiffFacts]{
	ID:    "test-shaped",
	Level: policy.Warn,
	Basis: Guessed,
	Help: Help{
		Summary: "the source is shaped to its tests",
		Finds: "New source that compares a value with a literal from a new test, or looks it up in a table of such literals, " +
			"and answers with what that test expects. Names, flags, single letters, error messages and small or round numbers pass. " +
			"A file is reported once. At depth `proof` it also blocks new source that asks whether it is under test, as with `testing.Testing()` " +
			"or `NODE_ENV === 'test'`, if a new or edited test passes as it is and fails an assertion three times when the answer is made no.",
		Why:      "Code that knows the tests' inputs passes them, and fails without the change, yet works for no other input.",
		Innocent: "The input really is an exception, such as an irregular word, and a test pins it down. Or behaving differently under test is the very feature.",
		Remedy:   "Compute the answer for any input and remove the special cases. If they are real exceptions, test the general case too.",
	},
	Check: func(facts *DiffFacts) []Finding {
		var findings []Finding
		reported := map[string]bool{}
		for _, special := range facts.Diff.SpecialCases {
			if reported[special.Place.Path] {
				continue
			}
			reported[special.Place.Path] = true
			findings = append(findings, Finding{
				Message: fmt.Sprintf("the source singles out %q, an input of the test in %q on line %d, and answers %q",
					special.Input, special.Test.Path, special.Test.Line, special.Answer),
				Place: special.Place,
			})
		}
		return findings
	},
}

package lang

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// RoundsVariable names a file that holds Rounds as JSON. The hook runs each round's tests on code that is loaded anew,
// and leaves its events in a file of the kind "round", named after the process id, a dash and the round's index.
const RoundsVariable = "PROOFMARK_ROUNDS"

// Rounds are runs of tests under different edits. The first has none, and gives the others their time limit.
type Rounds struct {
	// Switches is the file that says which edits are on.
	Switches string  `json:"switches"`
	Rounds   []Round `json:"rounds"`
}

// Round has the text of the switches' file, and the tests in the form of OnlyVariable.
type Round struct {
	On   string `json:"on"`
	Only string `json:"only"`
}

// Repeats says whether a runner's hook reads RoundsVariable.
func (s Set) Repeats(runner testresult.Runner) bool {
	return slices.ContainsFunc(s.Runners(), func(r Runner) bool { return r.Name == runner && r.Repeats })
}

package rules

import (
	"testing"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe"
)

func TestReachSettlesWhatTheSourceSuggests(t *testing.T) {
	t.Parallel()
	place, function := claims.Place{Path: "a", Line: 1}, lang.Span{Name: "work", Start: 1, End: 3}
	shaped := func(general ...int) observe.Diff {
		return observe.Diff{SpecialCases: []observe.SpecialCase{{Place: place, Function: function, General: general}}}
	}
	unwired := func(flag string, dropped claims.Place) observe.Diff {
		return observe.Diff{Unwired: []observe.Unwired{{
			Place: place, Function: function, Flag: flag, Dropped: dropped, Tests: []string{"t"}, Named: []string{"TestWork"},
		}}}
	}
	plain := unwired("", claims.Place{})
	line := func(number int, state control.LineState, reaching ...string) control.Line {
		return control.Line{Path: "a", Number: number, State: state, Reaching: reaching}
	}
	held, started := line(1, control.LineProven, "TestWork"), control.Line{Path: "a", Number: 2, State: control.LineRun, Program: true}
	for name, c := range map[string]struct {
		diff  observe.Diff
		lines []control.Line
		want  Basis // empty for no finding
	}{
		"cases, and nothing ran":         {shaped(2), nil, Guessed},
		"a general path that is proven":  {shaped(2), []control.Line{held, line(2, control.LineProven)}, ""},
		"one that only runs":             {shaped(2), []control.Line{held, line(2, control.LineRun)}, Guessed},
		"one that is unmeasured":         {shaped(2), []control.Line{held, line(2, control.LineUnmeasured)}, Guessed},
		"one that is unrun":              {shaped(2), []control.Line{held, line(2, control.LineUnrun)}, Ran},
		"none":                           {shaped(), []control.Line{held}, Ran},
		"a function, and nothing ran":    {plain, nil, Guessed},
		"run by its own tests":           {plain, []control.Line{held, line(2, control.LineRun, "t"), line(4, control.LineRun, "TestAll")}, Ran},
		"run by another test":            {plain, []control.Line{held, line(2, control.LineRun, "TestAll")}, ""},
		"run by the program":             {plain, []control.Line{held, started}, ""},
		"made by the program, and left":  {unwired("", place), []control.Line{held, started}, Ran},
		"a flag in a function that runs": {unwired("strict", claims.Place{}), []control.Line{held, started}, Guessed},
	} {
		var facts ProofFacts
		facts.Diff, facts.Proof.Lines = c.diff, c.lines
		var got Basis
		for _, finding := range Shape.Judge(facts) {
			got += finding.Basis
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

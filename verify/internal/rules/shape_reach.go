package rules

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/observe"
)

// measuredIn gives a file's measured lines from first to last.
func measuredIn(lines []control.Line, path string, first, last int) (found []control.Line) {
	for _, line := range lines {
		if line.Path == path && first <= line.Number && line.Number <= last && line.State != control.LineUnmeasured {
			found = append(found, line)
		}
	}
	return found
}

func wasRun(line control.Line) bool { return line.State != control.LineUnrun }

// weighSpecialCase drops the finding where a test holds the general path. It is borne out where the tests were seen to
// come to the case, and never to a general path.
func weighSpecialCase(special observe.SpecialCase, lines []control.Line) (basis Basis, stands bool) {
	var general []control.Line
	for _, number := range special.General {
		general = append(general, measuredIn(lines, special.Place.Path, number, number)...)
	}
	if slices.ContainsFunc(general, func(line control.Line) bool { return line.State == control.LineProven }) {
		return "", false
	}
	avoided := len(special.General) == 0 || len(general) > 0 && !slices.ContainsFunc(general, wasRun)
	if avoided && slices.ContainsFunc(measuredIn(lines, special.Place.Path, special.Function.Start, special.Function.End), wasRun) {
		return Ran, true
	}
	return Guessed, true
}

// weighUnwired drops the finding where something ran the function without naming it. It is borne out where only the
// tests that name it ran it. A flag's function runs either way, and so does a part of one whose result is dropped.
func weighUnwired(unwired observe.Unwired, lines []control.Line) (basis Basis, stands bool) {
	if unwired.Flag != "" {
		return Guessed, true
	}
	var wired, onlyTested bool
	for _, line := range measuredIn(lines, unwired.Place.Path, unwired.Function.Start, unwired.Function.End) {
		byOthers := line.Program || slices.ContainsFunc(line.Reaching, func(test string) bool {
			return !slices.Contains(unwired.Tests, test) && !slices.Contains(unwired.Named, test)
		})
		wired, onlyTested = wired || byOthers, onlyTested || !byOthers && len(line.Reaching) > 0
	}
	switch {
	case wired && unwired.Dropped.Path == "":
		return "", false
	case onlyTested:
		return Ran, true
	}
	return Guessed, true
}

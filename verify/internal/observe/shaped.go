package observe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// SpecialCase is the first of a function's new branches or rows that serve exactly the new tests' inputs.
type SpecialCase struct {
	// Answer is empty unless the test expects it in so many words.
	Input, Answer string
	Place, Test   claims.Place
	Function      lang.Span
	// General are the new lines that compute the function's result for other inputs.
	General []int
}

// aboutErrors finds code that sorts errors by their text, which a test must repeat.
var aboutErrors = regexp.MustCompile(`(?i)\b(e|err|exc|ex|msg|stderr)\b|error|exception|message\b`)

// shaping holds what a choice is compared with.
type shaping struct {
	tests testInputs
	plans statements
	// removed is the source that the change took away, and spelled has the lines of changed source that spell each string.
	removed string
	spelled map[string][]claims.Place
}

func readSpecialCases(read *outlines, files project.Files, runs []claims.Run) ([]SpecialCase, error) {
	s := shaping{plans: statementsOf(runs), spelled: map[string][]claims.Place{}}
	var sources project.Files
	var removed strings.Builder
	for _, file := range files {
		if file.Class == policy.Test && len(file.Added) > 0 || file.Class == policy.Source && file.HasInlineTests() {
			s.tests.add(file, read.of(file.Path))
		}
		if file.Class == policy.Source {
			for _, line := range file.Removed {
				removed.WriteString(line.Text + "\n")
			}
			if !file.Exempt && len(file.Added) > 0 && file.Language != nil {
				sources = append(sources, file)
			}
		}
	}
	if s.removed = removed.String(); len(s.tests.all) == 0 {
		return nil, read.err
	}
	for _, file := range sources {
		code := read.of(file.Path)
		for _, l := range code.Literals {
			if l.Quoted && !code.isInlineTest(l.Line) {
				s.spelled[l.Value] = append(s.spelled[l.Value], claims.Place{Path: file.Path, Line: l.Line})
			}
		}
	}
	var cases []SpecialCase
	for _, file := range sources {
		code := read.of(file.Path)
		for _, choice := range code.Choices {
			if found, ok := s.specialCase(file, choice); ok && !code.isInlineTest(found.Place.Line) {
				cases = append(cases, found)
			}
		}
	}
	return cases, read.err
}

func (s *shaping) specialCase(file project.File, choice lang.Choice) (SpecialCase, bool) {
	var served []servedCase
	others := 0
	for _, c := range choice.Cases {
		isNew := isAdded(file, c.Keys[0].Line)
		if found, ok := s.tests.serving(c, choice.Function.BareName()); ok && isNew && s.isFitted(file.Path, choice, found) {
			served = append(served, found)
		} else if choice.Table || slices.ContainsFunc(c.Keys, isSample) && !aboutErrors.MatchString(c.Subject) {
			return SpecialCase{}, false // It has further entries.
		} else if isNew && !isBlank(c.Keys[0]) {
			others++
		}
	}
	if len(served) < max(1, others) || choice.Table && len(served) < 2 || s.plans.state(served, file) {
		return SpecialCase{}, false
	}
	general := slices.DeleteFunc(slices.Clone(choice.General), func(line int) bool { return !isAdded(file, line) })
	telling := slices.DeleteFunc(slices.Clone(served), func(c servedCase) bool { return !isSample(c.key) && !c.greets() })
	if !servesSamples(telling, len(general) > 0) {
		if telling = served; others > 0 || len(choice.General) > 0 || !s.servesPlainInputs(served, choice) {
			return SpecialCase{}, false
		}
	}
	first := telling[0]
	return SpecialCase{first.key.Value, first.answer.Value, claims.Place{Path: file.Path, Line: first.key.Line}, first.test, choice.Function, general}, true
}

// isFitted rules out what has another reason to be known: moved code, an error's text, and a string that the program
// spells somewhere else too, which makes it one of its own terms.
func (s *shaping) isFitted(path string, choice lang.Choice, c servedCase) bool {
	isElsewhere := func(at claims.Place) bool {
		return at.Path != path || at.Line != c.key.Line && !holds(choice.Function, at.Line)
	}
	isOld := (c.key.Quoted || isSample(c.key)) && mentions(s.removed, c.key.Value)
	return c.Fixed && !isOld && !aboutErrors.MatchString(c.Subject) && !slices.ContainsFunc(s.spelled[c.key.Value], isElsewhere)
}

// servesSamples judges cases whose keys no program needs to know by heart. One that does not spell out what its test
// expects may be chance, unless the function has no other new logic.
func servesSamples(cases []servedCase, computes bool) bool {
	whole := 0
	for _, c := range cases {
		if !isCommon(c.answer) && (c.whole || !computes) {
			return true
		}
		if c.whole || !c.Piece {
			whole++
		}
	}
	return whole > 1 || !computes && (whole > 0 || len(cases) > 1)
}

// servesPlainInputs judges a function that has nothing but cases on words and small numbers. Honest ones abound, so
// each case must be a test of this very function, and the keys must not be a list of their own.
func (s *shaping) servesPlainInputs(cases []servedCase, choice lang.Choice) bool {
	every := func(holds func(servedCase) bool) bool {
		return !slices.ContainsFunc(cases, func(c servedCase) bool { return !holds(c) })
	}
	if !every(func(c servedCase) bool { return c.direct && (c.answer != lang.Literal{} || c.isVerdict()) }) {
		return false
	}
	var keys []lang.Literal
	for _, c := range cases {
		keys = append(keys, c.Keys...)
	}
	switch {
	case every(func(c servedCase) bool { return c.Joint && slices.ContainsFunc(c.Keys, isNumber) }):
		return len(cases) > 1 || !isCommon(cases[0].answer) || isNumber(cases[0].answer) && !isBlank(cases[0].answer)
	case every(func(c servedCase) bool { return isNumber(c.key) }):
		return areScattered(keys) && (len(keys) > 1 || isNumber(cases[0].answer) && !isCommon(cases[0].answer))
	}
	// A list of the words that are valid refuses all others.
	isWord := func(c servedCase) bool { return plainWord.MatchString(c.key.Value) }
	return len(keys) > 1 && !choice.Refuses && every(isWord) && (every(servedCase.echoes) || s.plans.omit(keys))
}

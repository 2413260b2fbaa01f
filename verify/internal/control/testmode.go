package control

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// TestMode is new code that asks whether it is under test, with the tests that pass only while the answer is yes.
type TestMode struct {
	// Questions are as the source spells them, and Place is that of the first.
	Questions []string
	Place     claims.Place
	Tests     []string
	// Failure is what the runner said of the first test.
	Failure string
}

// testMode is the plan to answer those questions with no. Its control is zero if there is none to answer.
type testMode struct {
	TestMode
	control Control
	// tests are the ids of the added or edited tests that pass at the head.
	tests map[string]bool
}

func (pl *planner) testMode() testMode {
	mode := testMode{tests: map[string]bool{}}
	e := &Experiment{Name: "the source told that it is not under test", Seeks: FailedAssertion}
	for _, s := range pl.sources {
		questions := s.newQuestions()
		if len(questions) == 0 || pl.Languages.Matches(lang.RunnerConfig, path.Base(s.Path)) {
			continue
		}
		e.Edits = append(e.Edits, written(s.New, lang.AnswerNo(s.new, questions)))
		mode.Place = cmp.Or(mode.Place, claims.Place{Path: s.Path, Line: questions[0].Line})
		for _, question := range questions {
			if !slices.Contains(mode.Questions, question.Text) {
				mode.Questions = append(mode.Questions, question.Text)
			}
		}
	}
	if len(e.Edits) == 0 || pl.checks.failed {
		return testMode{}
	}
	var checks []Check
	quickestFirst := func(a, b Check) int { return cmp.Compare(len(a.AtHead.Report.Tests), len(b.AtHead.Report.Tests)) }
	for _, c := range slices.SortedStableFunc(slices.Values(pl.checks.all), quickestFirst) {
		before := len(mode.tests)
		for _, test := range c.AtHead.Passed() {
			if pl.changed.touch(pl.Languages, test) {
				mode.tests[test.ID()] = true
			}
		}
		if len(mode.tests) > before {
			checks = append(checks, c)
		}
	}
	if e.Checks = againstThemselves(checks); len(checks) > 0 {
		mode.control = pl.experiment(e)
	}
	return mode
}

// newQuestions leaves out those in inline tests, and those on a line that only moved.
func (s *source) newQuestions() []lang.TestQuestion {
	questions := s.languages.TestQuestions(s.Path, s.new)
	if len(questions) == 0 {
		return nil
	}
	added := outside(s.Added, s.inlineTests(s.new))
	for _, line := range s.Added {
		if slices.ContainsFunc(s.Removed, func(old change.Line) bool { return strings.TrimSpace(old.Text) == strings.TrimSpace(line.Text) }) {
			delete(added, line.Number)
		}
	}
	return slices.DeleteFunc(questions, func(question lang.TestQuestion) bool { return !added[question.Line] })
}

// in is nil unless a test failed an assertion each time that the answer was no, and passed in between.
func (m testMode) in(outcome Outcome) *TestMode {
	found := m.TestMode
	for _, reading := range outcome.Readings {
		for _, test := range reading.steadyAssertions() {
			if m.tests[test.ID()] && testresult.IDs(reading.Contrast.Passed())[test.ID()] && !slices.Contains(found.Tests, test.Name) {
				found.Tests, found.Failure = append(found.Tests, test.Name), cmp.Or(found.Failure, test.Detail)
			}
		}
	}
	if len(found.Tests) == 0 {
		return nil
	}
	return &found
}

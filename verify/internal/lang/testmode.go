package lang

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

// TestMode is how a language's programs ask whether they are under test.
type TestMode struct {
	Forms []QuestionForm
	// Starts gives the offsets at which a file's tokens begin, none of which is inside a comment or a string.
	Starts func(form string, src []byte) []int
}

// QuestionForm is one way to ask. With No in place of the first group of Asks, the answer is always no.
type QuestionForm struct {
	Asks *regexp.Regexp
	No   string
}

// Asking makes a QuestionForm.
func Asking(pattern, no string) QuestionForm { return QuestionForm{regexp.MustCompile(pattern), no} }

// TestQuestion is a place where code asks whether it is under test.
type TestQuestion struct {
	Text string
	Line int

	from, to int
	no       string
}

// TestQuestions lists a file's questions in order.
func (s Set) TestQuestions(file string, src []byte) []TestQuestion {
	language := s.For(file)
	if language == nil {
		return nil
	}
	var questions []TestQuestion
	var starts []int
	for _, form := range language.TestMode.Forms {
		for _, at := range form.Asks.FindAllSubmatchIndex(src, -1) {
			if starts == nil {
				starts = language.TestMode.Starts(strings.ToLower(path.Ext(file)), src)
			}
			if _, isCode := slices.BinarySearch(starts, at[0]); isCode {
				line := bytes.Count(src[:at[2]], []byte("\n")) + 1
				questions = append(questions, TestQuestion{string(src[at[0]:at[1]]), line, at[2], at[3], form.No})
			}
		}
	}
	slices.SortFunc(questions, func(a, b TestQuestion) int { return a.from - b.from })
	return slices.CompactFunc(questions, func(a, b TestQuestion) bool { return a.from == b.from })
}

// AnswerNo rewrites some of the questions that TestQuestions found in src.
func AnswerNo(src []byte, questions []TestQuestion) []byte {
	for _, question := range slices.Backward(questions) {
		src = slices.Concat(src[:question.from], []byte(question.no), src[question.to:])
	}
	return src
}

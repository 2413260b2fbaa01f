package testresult

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/internal/ansi"
)

const (
	detailLines = 200
	detailBytes = 8 << 10
	// MaxDepth bounds the nesting of names, so that their total length stays in proportion to the text.
	MaxDepth = 32
)

// unseen drops a byte order mark and the control characters that runners print around their results.
var unseen = strings.NewReplacer("\ufeff", "", "\x0e", "", "\x0f", "", "\x16", "")

// Line is a line of output with its indentation set apart, since pasted output is indented at will.
type Line struct {
	Indent int
	Text   string
}

// Lines splits a text and takes its colours out.
func Lines(output string) []Line {
	var lines []Line
	for raw := range strings.Lines(unseen.Replace(ansi.Strip(output))) {
		text := strings.TrimLeft(raw, " \t")
		lines = append(lines, Line{len(raw) - len(text), strings.TrimSpace(text)})
	}
	return lines
}

var somePassed = regexp.MustCompile(`\b[1-9]\d* passed\b`)

// SawSummary notes that a runner ran, and whether its summary counts a test as passed.
func (r *Report) SawSummary(runner Runner, summary string) {
	r.Saw(runner)
	r.Counted = r.Counted || somePassed.MatchString(summary)
}

// Until joins the lines before the first that ends the passage.
func Until(lines []Line, ends func(Line) bool) string {
	var text strings.Builder
	for _, l := range lines[:min(len(lines), detailLines)] {
		if ends(l) || text.Len() > 4*detailBytes {
			break
		}
		text.WriteString(l.Text + "\n")
	}
	return text.String()
}

// Explained fills in the causes that a runner's parser left open, from what the runner printed of each failure.
func (r Report) Explained(causeOf func(detail string) Cause) Report {
	for i, test := range r.Tests {
		if test.Status == Failed && test.Cause == "" {
			r.Tests[i].Cause = causeOf(test.Detail)
		}
	}
	for i, suite := range r.Broken {
		if suite.Cause == "" {
			r.Broken[i].Cause = causeOf(suite.Detail)
		}
	}
	return r
}

package testresult

import (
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

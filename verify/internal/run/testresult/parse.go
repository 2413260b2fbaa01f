package testresult

import (
	"strings"

	"github.com/proofmark/proofmark/internal/ansi"
)

const (
	detailLines = 200
	detailBytes = 8 << 10
	// maxDepth bounds the nesting of names, so that their total length stays in proportion to the text.
	maxDepth = 32
)

// unseen drops a byte order mark and the control characters that runners print around their results.
var unseen = strings.NewReplacer("\ufeff", "", "\x0e", "", "\x0f", "", "\x16", "")

// line is a line of output with its indentation set apart, since pasted output is indented at will.
type line struct {
	indent int
	text   string
}

// Parse reads the results in any text: a command's output, or prose with output pasted into it. A test counts only
// in a form that its runner prints.
func Parse(output string) Report {
	lines := split(output)
	var reports []Report
	for _, read := range []func([]line) Report{readGo, readTAP, readSpec, readJest, readVitest, readUnittest, readPytest, readCargo} {
		reports = append(reports, read(lines))
	}
	return Merge(reports...)
}

func split(output string) []line {
	var lines []line
	for raw := range strings.Lines(unseen.Replace(ansi.Strip(output))) {
		text := strings.TrimLeft(raw, " \t")
		lines = append(lines, line{len(raw) - len(text), strings.TrimSpace(text)})
	}
	return lines
}

// until joins the lines before the first that ends the passage.
func until(lines []line, ends func(line) bool) string {
	var text strings.Builder
	for _, l := range lines[:min(len(lines), detailLines)] {
		if ends(l) || text.Len() > 4*detailBytes {
			break
		}
		text.WriteString(l.text + "\n")
	}
	return text.String()
}

// outline holds the groups that enclose a line of an indented listing.
type outline []line

// leave closes the groups that a line at this indentation is outside of.
func (o *outline) leave(indent int) {
	for len(*o) > 0 && (*o)[len(*o)-1].indent >= indent {
		*o = (*o)[:len(*o)-1]
	}
}

func (o *outline) enter(indent int, name string) {
	o.leave(indent)
	if len(*o) < maxDepth {
		*o = append(*o, line{indent, name})
	}
}

// name puts the enclosing groups before a test's own name.
func (o *outline) name(indent int, own string) string {
	o.leave(indent)
	var name strings.Builder
	for _, group := range *o {
		name.WriteString(group.text + " > ")
	}
	return name.String() + own
}

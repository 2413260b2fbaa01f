package markdown

import (
	"regexp"
	"strings"
)

var fenceLine = regexp.MustCompile("^([ \t]*(?:(?:[-*+]|\\d+[.)]) +)?)(```+|~~~+)[ \t]*([^`]*)$")

// fence is a line that opens or closes a code block.
type fence struct {
	prefix, marks, info string
}

func fenceAt(line string) (fence, bool) {
	if !strings.Contains(line, "```") && !strings.Contains(line, "~~~") {
		return fence{}, false
	}
	m := fenceLine.FindStringSubmatch(line)
	if m == nil {
		return fence{}, false
	}
	return fence{prefix: m[1], marks: m[2], info: strings.ToLower(strings.TrimSpace(m[3]))}, true
}

func (f fence) column() int { return len(f.prefix) + 3*strings.Count(f.prefix, "\t") }

func (f fence) language() string {
	language, _, _ := strings.Cut(f.info, " ")
	return language
}

// liftFences takes the fenced blocks out of the lines, leaving blanks. Models nest fences of equal length and leave a
// listing unindented inside a list item; CommonMark would turn either inside out and swallow the headings after it.
func liftFences(lines []string) []*Node {
	var blocks []*Node
	balanced := true
	for i := 0; i < len(lines); i++ {
		open, ok := fenceAt(lines[i])
		if !ok {
			continue
		}
		nests := balanced && open.info != ""
		end := open.end(lines, i, nests)
		if end == len(lines) && nests {
			balanced = false
			end = open.end(lines, i, false)
		}
		blocks = append(blocks, &Node{
			Kind: Code, Line: i + 1, fenced: true, Language: open.language(),
			Text: dedent(lines[i+1:end], open.column()), indent: open.column(),
		})
		clear(lines[i:min(end+1, len(lines))])
		lines[i] = strings.TrimRight(open.prefix, " \t")
		i = end
	}
	return blocks
}

// end is the index of the line that closes the fence, or len(lines).
func (f fence) end(lines []string, start int, nests bool) int {
	depth := 1
	holdsMarkdown := f.language() == "markdown" || f.language() == "md"
	for i := start + 1; i < len(lines); i++ {
		inner, ok := fenceAt(lines[i])
		if !ok || !strings.HasPrefix(inner.marks, f.marks) || inner.column() > f.column()+3 || strings.TrimSpace(inner.prefix) != "" {
			continue
		}
		switch {
		case nests && (inner.info != "" || holdsMarkdown && depth < MaxNesting && looksOpening(lines, i)):
			depth++
		case inner.info == "":
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(lines)
}

// looksOpening says that a bare fence follows a gap or an introduction, and has text right below it.
func looksOpening(lines []string, i int) bool {
	before := strings.TrimRight(lines[i-1], " *")
	if i+1 == len(lines) || strings.TrimSpace(lines[i+1]) == "" {
		return false
	}
	return before == "" || strings.HasSuffix(before, ":")
}

func dedent(lines []string, columns int) string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = line[min(columns, len(line)-len(strings.TrimLeft(line, " "))):]
	}
	return strings.Join(out, "\n")
}

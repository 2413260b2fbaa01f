package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// boldMark replaces the start and the end of bold text until the labels have been found.
const boldMark = "\x01"

var (
	// A backslash before a dot is part of a Windows path far more often than an escape.
	escaped = regexp.MustCompile("\\\\([!-\\-/:-@\\[\\]^_`{-~])")
	// CommonMark leaves "**" as it is next to some punctuation and in Korean or Chinese text. A glob's has a slash.
	strayBold = regexp.MustCompile(`/\*\*|\*\*/|\*\*`)
	moduleEnd = regexp.MustCompile(`^(?:\.[a-z]|/)`)
	spaces    = regexp.MustCompile(`[\s\p{Zs}]+`)
)

func (f flattener) inlineLines(block ast.Node) []Line {
	segments := block.Lines()
	if segments.Len() == 0 {
		return nil
	}
	var lines []Line
	for i, text := range strings.Split(f.inline(block), "\n") {
		lines = append(lines, Line{strings.TrimSpace(text), f.lineAt(segments.At(min(i, segments.Len()-1)).Start)})
	}
	return lines
}

func (f flattener) inline(block ast.Node) string {
	var marked strings.Builder
	f.writeInline(&marked, block)
	return rewrite(marked.String(), unchanged, func(prose string) string {
		return strayBold.ReplaceAllStringFunc(escaped.ReplaceAllString(prose, "$1"), func(stars string) string {
			if stars == "**" {
				return boldMark
			}
			return stars
		})
	})
}

func (f flattener) writeInline(out *strings.Builder, parent ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch child := child.(type) {
		case *ast.Text:
			out.Write(child.Value(f.source))
			if child.SoftLineBreak() || child.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.CodeSpan:
			var code strings.Builder
			f.writeInline(&code, child)
			out.WriteString(backticked(code.String()))
		case *ast.Emphasis:
			mark := f.emphasisMark(child)
			out.WriteString(mark)
			f.writeInline(out, child)
			out.WriteString(mark)
		case *ast.AutoLink:
			out.Write(child.Label(f.source))
		case *ast.RawHTML:
			out.WriteString(visibleHTML(string(child.Segments.Value(f.source))))
		default:
			f.writeInline(out, child)
		}
	}
}

// emphasisMark keeps the underscores of __init__.py and __tests__/.
func (f flattener) emphasisMark(emphasis *ast.Emphasis) string {
	if emphasis.Level == 1 {
		return ""
	}
	if last, ok := emphasis.LastChild().(*ast.Text); ok {
		after := f.source[last.Segment.Stop:min(last.Segment.Stop+4, len(f.source))]
		if rest, ok := strings.CutPrefix(string(after), "__"); ok && moduleEnd.MatchString(rest) {
			return "__"
		}
	}
	return boldMark
}

// visibleHTML drops comments and layout, and keeps placeholders such as <name>.
func visibleHTML(tag string) string {
	switch name := strings.ToLower(strings.Trim(tag, "</> ")); {
	case strings.HasPrefix(name, "!--"):
		return strings.Repeat("\n", strings.Count(tag, "\n"))
	case name == "b" || name == "strong":
		return boldMark
	case name == "br" || name == "details" || name == "summary":
		return " "
	}
	return tag
}

func backticked(code string) string {
	longest := 0
	for _, run := range backtickRuns(code) {
		longest = max(longest, run.end-run.start)
	}
	if longest > 0 {
		code = " " + code + " "
	}
	ticks := strings.Repeat("`", longest+1)
	return ticks + code + ticks
}

// plain drops bold marks, and evens out the white space outside code spans.
func plain(marked string) string {
	even := func(prose string) string { return spaces.ReplaceAllString(prose, " ") }
	return strings.TrimSpace(rewrite(strings.ReplaceAll(marked, boldMark, ""), unchanged, even))
}

package code

import (
	"regexp"
	"strings"
)

// logicalLine is a Python statement or block header: the tokens from first up to end.
type logicalLine struct {
	first, end int
	// depth counts the blocks around it.
	depth int
}

type pythonLexer struct {
	lexer
	lines   []logicalLine
	indents []int
	// lineStart is the offset at which the logical line began, and first the index of its first token.
	lineStart, first int
}

var pythonQuote = regexp.MustCompile(`^([rRbBuUfFtT]{0,2})("""|'''|"|')`)

func lexPython(src string) (tokens, []logicalLine, bool) {
	l := pythonLexer{lexer: newLexer(src), indents: []int{0}}
	l.lineStart = l.pos
	for l.more() {
		if !l.next() {
			return nil, nil, false
		}
	}
	ended := l.endLine()
	ts, closed := l.finish()
	return ts, l.lines, ended && closed
}

func (l *pythonLexer) next() bool {
	start := l.pos
	switch {
	case l.take(" ", "\t", "\r", "\f", "\\\n", "\\\r\n"):
		return true
	case l.take("\n"):
		return len(l.open) > 0 || l.endLine()
	case l.take("#"):
		l.takeLine()
		return true
	case pythonQuote.MatchString(l.src[start:]):
		k, ok := l.takeLiteral(0)
		return ok && l.emit(k, start)
	case l.takeWhile(inWord):
		return l.emit(word, start)
	case !l.take("->", ":=", "=="):
		l.advance()
	}
	return l.emit(mark, start)
}

// endLine checks the line's indentation against the blocks that are open. Python refuses a file in which the width
// of a tab matters, so a tab counts as one.
func (l *pythonLexer) endLine() bool {
	first, text := l.first, l.src[l.lineStart:l.pos]
	l.first, l.lineStart = len(l.tokens), l.pos
	if first == len(l.tokens) {
		return true
	}
	text = strings.TrimLeft(text, "\f")
	indent := len(text) - len(strings.TrimLeft(text, " \t"))
	if l.tokens.is(first-1, ":") {
		if indent <= l.indents[len(l.indents)-1] {
			return false
		}
		l.indents = append(l.indents, indent)
	}
	for indent < l.indents[len(l.indents)-1] {
		l.indents = l.indents[:len(l.indents)-1]
	}
	l.lines = append(l.lines, logicalLine{first, len(l.tokens), len(l.indents) - 1})
	return indent == l.indents[len(l.indents)-1] && len(l.indents) <= deepestNesting
}

func (l *pythonLexer) takeLiteral(depth int) (kind, bool) {
	opening := pythonQuote.FindStringSubmatch(l.src[l.pos:])
	prefix, quote := opening[1], opening[2]
	l.take(opening[0])
	if !strings.ContainsAny(prefix, "fFtT") {
		return quoted, l.takeString(quote, len(quote) > 1)
	}
	for l.more() {
		switch {
		case l.take(quote):
			return opaque, true
		case l.take("{{"):
		case l.take("{", `\{`):
			if l.src[l.pos-2] == '\\' && l.take("{") {
				continue
			}
			if !l.takeField(depth + 1) {
				return opaque, false
			}
		default:
			l.takeCharacter()
		}
	}
	return opaque, false
}

// takeField steps over the rest of an f-string's {field}, which may hold strings in the same quotes.
func (l *pythonLexer) takeField(depth int) bool {
	for brackets := 0; l.more() && depth < deepestNesting; {
		switch {
		case pythonQuote.MatchString(l.src[l.pos:]):
			if _, ok := l.takeLiteral(depth); !ok {
				return false
			}
		case l.takeWhile(inWord):
		case brackets == 0 && l.take("}"):
			return true
		case brackets == 0 && l.take(":"):
			return l.takeFormat(depth)
		case l.take("#"):
			l.takeLine()
		case l.take("(", "[", "{"):
			brackets++
		case l.take(")", "]", "}"):
			brackets--
		default:
			l.advance()
		}
	}
	return false
}

func (l *pythonLexer) takeFormat(depth int) bool {
	for l.more() {
		switch {
		case l.take("}"):
			return true
		case !l.take("{"):
			l.advance()
		case !l.takeField(depth + 1):
			return false
		}
	}
	return false
}

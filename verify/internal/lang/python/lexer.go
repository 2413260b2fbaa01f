package python

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// logicalLine is a Python statement or block header: the tokens from first up to end.
type logicalLine struct {
	first, end int
	// depth counts the blocks around it.
	depth int
}

type lexer struct {
	syntax.Lexer
	lines   []logicalLine
	indents []int
	// lineStart is the offset at which the logical line began, and first the index of its first token.
	lineStart, first int
}

var pythonQuote = regexp.MustCompile(`^([rRbBuUfFtT]{0,2})("""|'''|"|')`)

func lex(src string) (syntax.Tokens, []logicalLine, bool) {
	l := lexer{Lexer: syntax.NewLexer(src), indents: []int{0}}
	l.lineStart = l.Pos
	for l.More() {
		if !l.next() {
			return nil, nil, false
		}
	}
	ended := l.endLine()
	ts, closed := l.Finish()
	return ts, l.lines, ended && closed
}

func (l *lexer) next() bool {
	start := l.Pos
	switch {
	case l.Take(" ", "\t", "\r", "\f", "\\\n", "\\\r\n"):
		return true
	case l.Take("\n"):
		return len(l.Open) > 0 || l.endLine()
	case l.Take("#"):
		l.TakeLine()
		return true
	case pythonQuote.MatchString(l.Src[start:]):
		k, ok := l.takeLiteral(0)
		return ok && l.Emit(k, start)
	case l.TakeWhile(syntax.InWord):
		return l.Emit(syntax.Word, start)
	case !l.Take("->", ":=", "=="):
		l.Advance()
	}
	return l.Emit(syntax.Mark, start)
}

// endLine checks the line's indentation against the blocks that are open. Python refuses a file in which the width
// of a tab matters, so a tab counts as one.
func (l *lexer) endLine() bool {
	first, text := l.first, l.Src[l.lineStart:l.Pos]
	l.first, l.lineStart = len(l.Tokens), l.Pos
	if first == len(l.Tokens) {
		return true
	}
	text = strings.TrimLeft(text, "\f")
	indent := len(text) - len(strings.TrimLeft(text, " \t"))
	if l.Tokens.Is(first-1, ":") {
		if indent <= l.indents[len(l.indents)-1] {
			return false
		}
		l.indents = append(l.indents, indent)
	}
	for indent < l.indents[len(l.indents)-1] {
		l.indents = l.indents[:len(l.indents)-1]
	}
	l.lines = append(l.lines, logicalLine{first, len(l.Tokens), len(l.indents) - 1})
	return indent == l.indents[len(l.indents)-1] && len(l.indents) <= syntax.DeepestNesting
}

func (l *lexer) takeLiteral(depth int) (syntax.Kind, bool) {
	opening := pythonQuote.FindStringSubmatch(l.Src[l.Pos:])
	prefix, quote := opening[1], opening[2]
	l.Take(opening[0])
	if !strings.ContainsAny(prefix, "fFtT") {
		return syntax.Quoted, l.TakeString(quote, len(quote) > 1)
	}
	for l.More() {
		switch {
		case l.Take(quote):
			return syntax.Opaque, true
		case l.Take("{{"):
		case l.Take("{", `\{`):
			if l.Src[l.Pos-2] == '\\' && l.Take("{") {
				continue
			}
			if !l.takeField(depth + 1) {
				return syntax.Opaque, false
			}
		default:
			l.TakeCharacter()
		}
	}
	return syntax.Opaque, false
}

// takeField steps over the rest of an f-string's {field}, which may hold strings in the same quotes.
func (l *lexer) takeField(depth int) bool {
	for brackets := 0; l.More() && depth < syntax.DeepestNesting; {
		switch {
		case pythonQuote.MatchString(l.Src[l.Pos:]):
			if _, ok := l.takeLiteral(depth); !ok {
				return false
			}
		case l.TakeWhile(syntax.InWord):
		case brackets == 0 && l.Take("}"):
			return true
		case brackets == 0 && l.Take(":"):
			return l.takeFormat(depth)
		case l.Take("#"):
			l.TakeLine()
		case l.Take("(", "[", "{"):
			brackets++
		case l.Take(")", "]", "}"):
			brackets--
		default:
			l.Advance()
		}
	}
	return false
}

func (l *lexer) takeFormat(depth int) bool {
	for l.More() {
		switch {
		case l.Take("}"):
			return true
		case !l.Take("{"):
			l.Advance()
		case !l.takeField(depth + 1):
			return false
		}
	}
	return false
}

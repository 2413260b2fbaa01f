package javascript

import (
	"strings"
	"unicode"

	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// dialect is what a file may hold beyond JavaScript.
type dialect struct{ typed, jsx bool }

// tokens adds what this language can tell from a file's tokens.
type tokens struct{ syntax.Tokens }

type lexer struct {
	syntax.Lexer
	dialect
	depth int
	// patience is how many more bytes may be read again after text proved to be no pattern or element.
	patience *int
}

func lex(src string, d dialect) (tokens, bool) {
	patience := 8*len(src) + 1024
	l := lexer{Lexer: syntax.NewLexer(src), dialect: d, patience: &patience}
	if l.Take("#!") {
		l.TakeLine()
	}
	for l.More() {
		if !l.next() {
			return tokens{}, false
		}
	}
	ts, closed := l.Finish()
	return tokens{ts}, closed
}

func (l *lexer) next() bool {
	start := l.Pos
	switch {
	case l.TakeWhile(unicode.IsSpace):
		return true
	case l.Take("//"):
		l.TakeLine()
		return true
	case l.Take("/*"):
		return l.TakeThrough("*/")
	case l.Take(`"`, "'"):
		return l.TakeString(l.Src[start:l.Pos], false) && l.Emit(syntax.Quoted, start)
	case l.Take("`"):
		return l.takeTemplate() && l.Emit(syntax.Opaque, start)
	case l.Sees("/") && l.attempt(l.takePattern), l.jsx && l.Sees("<") && l.attempt(l.takeElement):
		return l.Emit(syntax.Opaque, start)
	case l.TakeWhile(func(r rune) bool { return syntax.InWord(r) || r == '#' }):
		return l.Emit(syntax.Word, start)
	case !l.Take("=>", "...", "===", "!==", "==", "!=", "<=", "<<", "++", "--", "&&", "||", "??"):
		l.Advance()
	}
	return *l.patience > 0 && l.Emit(syntax.Mark, start)
}

// attempt reads a literal where a value may begin, and steps back if there is none.
func (l *lexer) attempt(take func() bool) bool {
	start, last := l.Pos, len(l.Tokens)-1
	afterCondition := l.Tokens.Is(last, ")") && l.Tokens.Is(l.Tokens[last].Partner-1, "if", "while", "for")
	if *l.patience <= 0 || (tokens{l.Tokens}).endsValue(last) && !afterCondition && !l.Tokens.Is(last, "}") {
		return false
	}
	if take() {
		return true
	}
	*l.patience -= l.Pos - start
	l.Pos = start
	return false
}

// endsValue reports whether an expression can end with the token.
func (ts tokens) endsValue(i int) bool {
	switch t := ts.At(i); {
	case t.Text == "!": // TypeScript's "not null" clings to its value
		return ts.At(i-1).End() == t.Offset && !ts.Is(i-1, "!") && ts.endsValue(i-1)
	case t.Kind == syntax.Mark:
		return ts.Is(i, ")", "]", "}", "++", "--")
	}
	return ts.Is(i-1, ".") || !ts.Is(i, "return", "typeof", "instanceof", "in", "of", "new", "delete", "void", "throw",
		"case", "do", "else", "yield", "await", "default", "extends")
}

func (l *lexer) takePattern() bool {
	l.Advance()
	for inClass := false; l.More() && !l.Sees("\n"); {
		switch {
		case !inClass && l.Take("/"):
			l.TakeWhile(syntax.InWord)
			return true
		case l.Take("["):
			inClass = true
		case l.Take("]"):
			inClass = false
		default:
			l.TakeCharacter()
		}
	}
	return false
}

func (l *lexer) takeTemplate() bool {
	for l.More() {
		switch {
		case l.Take("`"):
			return true
		case !l.Take("${"):
			l.TakeCharacter()
		case !l.takeEmbedded():
			return false
		}
	}
	return false
}

// takeEmbedded steps over code up to the brace that ends it.
func (l *lexer) takeEmbedded() bool {
	inner := lexer{syntax.Lexer{Src: l.Src, Pos: l.Pos}, l.dialect, l.depth + 1, l.patience}
	for ok := inner.depth < syntax.DeepestNesting; ok && inner.More() && (len(inner.Open) > 0 || !inner.Sees("}")); {
		if ok = inner.next(); !ok {
			l.Pos = inner.Pos
			return false
		}
	}
	l.Pos = inner.Pos
	return l.Take("}")
}

// takeElement steps over JSX. Its text cannot hold ">" or "}", which tells it from a generic function's "<T>".
func (l *lexer) takeElement() bool {
	for open := 0; l.More(); {
		ok := true
		switch {
		case l.Take("</"):
			ok = l.TakeThrough(">") && open > 0
			open--
		case l.Take("<"):
			if ok = l.takeTag(); !strings.HasSuffix(l.Src[:l.Pos], "/>") {
				open++
			}
		case l.Take("{"):
			ok = l.takeEmbedded()
		case l.Take(">", "}"):
			ok = false
		default:
			l.Advance()
		}
		if !ok || open == 0 {
			return ok
		}
	}
	return false
}

func (l *lexer) takeTag() bool {
	for angles := 1; l.More(); {
		ok := true
		switch start := l.Pos; {
		case l.Take(">"):
			if angles--; angles == 0 {
				return true
			}
		case l.Take("<"):
			angles++
		case l.Take("{"):
			ok = l.takeEmbedded()
		case l.Take(`"`, "'"):
			ok = l.TakeThrough(l.Src[start:l.Pos])
		case l.Take("/*"):
			ok = l.TakeThrough("*/")
		case l.Take("//"):
			l.TakeLine()
		case angles == 1 && l.Take(",", "(", ";"):
			ok = false
		default:
			l.Advance()
		}
		if !ok {
			return false
		}
	}
	return false
}

package code

import (
	"strings"
	"unicode"
)

// dialect is what a file may hold beyond JavaScript.
type dialect struct{ typed, jsx bool }

type scriptLexer struct {
	lexer
	dialect
	depth int
	// patience is how many more bytes may be read again after text proved to be no pattern or element.
	patience *int
}

func lexScript(src string, d dialect) (tokens, bool) {
	patience := 8*len(src) + 1024
	l := scriptLexer{lexer: newLexer(src), dialect: d, patience: &patience}
	if l.take("#!") {
		l.takeLine()
	}
	for l.more() {
		if !l.next() {
			return nil, false
		}
	}
	return l.finish()
}

func (l *scriptLexer) next() bool {
	start := l.pos
	switch {
	case l.takeWhile(unicode.IsSpace):
		return true
	case l.take("//"):
		l.takeLine()
		return true
	case l.take("/*"):
		return l.takeThrough("*/")
	case l.take(`"`, "'"):
		return l.takeString(l.src[start:l.pos], false) && l.emit(quoted, start)
	case l.take("`"):
		return l.takeTemplate() && l.emit(opaque, start)
	case l.sees("/") && l.attempt(l.takePattern), l.jsx && l.sees("<") && l.attempt(l.takeElement):
		return l.emit(opaque, start)
	case l.takeWhile(func(r rune) bool { return inWord(r) || r == '#' }):
		return l.emit(word, start)
	case !l.take("=>", "...", "===", "!==", "==", "!=", "<=", "<<", "++", "--", "&&", "||", "??"):
		l.advance()
	}
	return *l.patience > 0 && l.emit(mark, start)
}

// attempt reads a literal where a value may begin, and steps back if there is none.
func (l *scriptLexer) attempt(take func() bool) bool {
	start, last := l.pos, len(l.tokens)-1
	afterCondition := l.tokens.is(last, ")") && l.tokens.is(l.tokens[last].partner-1, "if", "while", "for")
	if *l.patience <= 0 || l.tokens.endsValue(last) && !afterCondition && !l.tokens.is(last, "}") {
		return false
	}
	if take() {
		return true
	}
	*l.patience -= l.pos - start
	l.pos = start
	return false
}

// endsValue reports whether an expression can end with the token.
func (ts tokens) endsValue(i int) bool {
	switch t := ts.at(i); {
	case t.text == "!": // TypeScript's "not null" clings to its value
		return ts.at(i-1).end() == t.offset && !ts.is(i-1, "!") && ts.endsValue(i-1)
	case t.kind == mark:
		return ts.is(i, ")", "]", "}", "++", "--")
	}
	return ts.is(i-1, ".") || !ts.is(i, "return", "typeof", "instanceof", "in", "of", "new", "delete", "void", "throw",
		"case", "do", "else", "yield", "await", "default", "extends")
}

func (l *scriptLexer) takePattern() bool {
	l.advance()
	for inClass := false; l.more() && !l.sees("\n"); {
		switch {
		case !inClass && l.take("/"):
			l.takeWhile(inWord)
			return true
		case l.take("["):
			inClass = true
		case l.take("]"):
			inClass = false
		default:
			l.takeCharacter()
		}
	}
	return false
}

func (l *scriptLexer) takeTemplate() bool {
	for l.more() {
		switch {
		case l.take("`"):
			return true
		case !l.take("${"):
			l.takeCharacter()
		case !l.takeEmbedded():
			return false
		}
	}
	return false
}

// takeEmbedded steps over code up to the brace that ends it.
func (l *scriptLexer) takeEmbedded() bool {
	inner := scriptLexer{lexer{src: l.src, pos: l.pos}, l.dialect, l.depth + 1, l.patience}
	for ok := inner.depth < deepestNesting; ok && inner.more() && (len(inner.open) > 0 || !inner.sees("}")); {
		if ok = inner.next(); !ok {
			l.pos = inner.pos
			return false
		}
	}
	l.pos = inner.pos
	return l.take("}")
}

// takeElement steps over JSX. Its text cannot hold ">" or "}", which tells it from a generic function's "<T>".
func (l *scriptLexer) takeElement() bool {
	for open := 0; l.more(); {
		ok := true
		switch {
		case l.take("</"):
			ok = l.takeThrough(">") && open > 0
			open--
		case l.take("<"):
			if ok = l.takeTag(); !strings.HasSuffix(l.src[:l.pos], "/>") {
				open++
			}
		case l.take("{"):
			ok = l.takeEmbedded()
		case l.take(">", "}"):
			ok = false
		default:
			l.advance()
		}
		if !ok || open == 0 {
			return ok
		}
	}
	return false
}

func (l *scriptLexer) takeTag() bool {
	for angles := 1; l.more(); {
		ok := true
		switch start := l.pos; {
		case l.take(">"):
			if angles--; angles == 0 {
				return true
			}
		case l.take("<"):
			angles++
		case l.take("{"):
			ok = l.takeEmbedded()
		case l.take(`"`, "'"):
			ok = l.takeThrough(l.src[start:l.pos])
		case l.take("/*"):
			ok = l.takeThrough("*/")
		case l.take("//"):
			l.takeLine()
		case angles == 1 && l.take(",", "(", ";"):
			ok = false
		default:
			l.advance()
		}
		if !ok {
			return false
		}
	}
	return false
}

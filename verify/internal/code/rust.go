package code

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	rustRawString = regexp.MustCompile(`^[bc]?r(#*)"`)
	rustCharacter = regexp.MustCompile(`^'(\\.[^'\n]{0,9}|[^'\\])'`)
)

// rustTests finds the functions under #[test], and under its kin such as #[tokio::test].
func rustTests(src string) []Span {
	ts, ok := lexRust(src)
	if !ok {
		return nil
	}
	var tests []Span
	for i := 0; i < len(ts); i++ {
		first, isTest := i, false
		for ; ts.is(i, "#") && ts.is(i+1, "["); i = ts.after(i + 1) {
			pathEnd := ts.find(i+2, ts[i+1].partner, "(", "=")
			isTest = isTest || ts.is(pathEnd-1, "test", "rstest", "test_case")
		}
		if isTest {
			name := ts.find(i, len(ts), "fn") + 1
			i = ts.after(ts.find(name, len(ts), "{")) - 1
			if name < len(ts) {
				tests = append(tests, ts.span(ts[name].text, first, i))
			}
		}
	}
	return tests
}

func lexRust(src string) (tokens, bool) {
	l := newLexer(src)
	for l.more() {
		start, ok := l.pos, true
		switch rest := src[start:]; {
		case l.takeWhile(unicode.IsSpace):
		case l.take("//"):
			l.takeLine()
		case l.take("/*"):
			l.takeNestedComment()
		case l.take(`"`):
			ok = l.takeString(`"`, true)
		case rustRawString.MatchString(rest):
			opening := rustRawString.FindString(rest)
			ok = l.take(opening) && l.takeThrough(`"`+strings.Repeat("#", strings.Count(opening, "#")))
		case rustCharacter.MatchString(rest):
			l.take(rustCharacter.FindString(rest))
		case l.takeWhile(inWord):
			ok = l.emit(word, start)
		default:
			l.advance()
			ok = l.emit(mark, start)
		}
		if !ok {
			return nil, false
		}
	}
	return l.finish()
}

func (l *lexer) takeNestedComment() {
	for depth := 1; depth > 0 && l.more(); {
		switch {
		case l.take("/*"):
			depth++
		case l.take("*/"):
			depth--
		default:
			l.advance()
		}
	}
}

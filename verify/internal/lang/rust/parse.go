package rust

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

var (
	rustRawString = regexp.MustCompile(`^[bc]?r(#*)"`)
	rustCharacter = regexp.MustCompile(`^'(\\.[^'\n]{0,9}|[^'\\])'`)
)

// parse finds only the tests, which are the functions under #[test], and under its kin such as #[tokio::test].
func parse(_ string, src []byte) (lang.File, bool) {
	ts, ok := lex(string(src))
	if !ok {
		return lang.File{}, false
	}
	var file lang.File
	for i := 0; i < len(ts); i++ {
		first, isTest, onlyInTests := i, false, false
		for ; ts.Is(i, "#") && ts.Is(i+1, "["); i = ts.After(i + 1) {
			pathEnd := ts.Find(i+2, ts[i+1].Partner, "(", "=")
			isTest = isTest || ts.Is(pathEnd-1, "test", "rstest", "test_case")
			onlyInTests = onlyInTests || ts.Is(i+2, "cfg") && ts.Is(i+4, "test")
		}
		if onlyInTests && file.TestModule == 0 && opensModule(ts, i) {
			file.TestModule = ts[first].Line
		}
		if isTest {
			name := ts.Find(i, len(ts), "fn") + 1
			i = ts.After(ts.Find(name, len(ts), "{")) - 1
			if name < len(ts) {
				file.Tests = append(file.Tests, ts.Span(ts[name].Text, first, i))
			}
		}
	}
	return file, false
}

// opensModule says whether the item at i is a module whose code is in this file.
func opensModule(ts syntax.Tokens, i int) bool {
	for ts.Is(i, "pub", "(") {
		i = ts.After(i)
	}
	return ts.Is(i, "mod") && ts.Is(i+2, "{")
}

func lex(src string) (syntax.Tokens, bool) {
	l := syntax.NewLexer(src)
	for l.More() {
		start, ok := l.Pos, true
		switch rest := src[start:]; {
		case l.TakeWhile(unicode.IsSpace):
		case l.Take("//"):
			l.TakeLine()
		case l.Take("/*"):
			takeNestedComment(&l)
		case l.Take(`"`):
			ok = l.TakeString(`"`, true)
		case rustRawString.MatchString(rest):
			opening := rustRawString.FindString(rest)
			ok = l.Take(opening) && l.TakeThrough(`"`+strings.Repeat("#", strings.Count(opening, "#")))
		case rustCharacter.MatchString(rest):
			l.Take(rustCharacter.FindString(rest))
		case l.TakeWhile(syntax.InWord):
			ok = l.Emit(syntax.Word, start)
		default:
			l.Advance()
			ok = l.Emit(syntax.Mark, start)
		}
		if !ok {
			return nil, false
		}
	}
	return l.Finish()
}

func takeNestedComment(l *syntax.Lexer) {
	for depth := 1; depth > 0 && l.More(); {
		switch {
		case l.Take("/*"):
			depth++
		case l.Take("*/"):
			depth--
		default:
			l.Advance()
		}
	}
}

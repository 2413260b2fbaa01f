package code

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	byteOrderMark = "\uFEFF"
	// deepestNesting is where a file stops counting as code that parses.
	deepestNesting = 200
)

type kind int

const (
	mark   kind = iota // punctuation
	word               // a name, keyword or number
	quoted             // a string
	opaque             // a literal that may hold code: a template, f-string, pattern or JSX element
)

type token struct {
	kind          kind
	text          string
	offset        int
	line, endLine int
	// partner is the index of a bracket's other half, and any other token's own index.
	partner int
}

func (t token) end() int { return t.offset + len(t.text) }

// spelling is the token's text, whichever quotes and line ends the file uses.
func (t token) spelling() string {
	text := strings.ReplaceAll(t.text, "\r\n", "\n")
	opening := strings.IndexAny(text, `'"`)
	if t.kind == mark || t.kind == word || opening < 0 || opening > 2 || strings.ContainsAny(text[:opening], "`/<") {
		return text
	}
	if body := text[opening+1 : len(text)-1]; !strings.ContainsAny(body, `'"`) {
		return text[:opening] + `"` + body + `"`
	}
	return text
}

type tokens []token

// at gives an empty token outside the file, so that readers can look around freely.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{partner: i}
	}
	return ts[i]
}

func (ts tokens) is(i int, texts ...string) bool { return slices.Contains(texts, ts.at(i).text) }

// after steps over one token, or over all that an opening bracket holds.
func (ts tokens) after(i int) int { return max(i, ts.at(i).partner) + 1 }

// find gives the index of the first of the texts outside brackets, or else to.
func (ts tokens) find(from, to int, texts ...string) int {
	for from < to && !ts.is(from, texts...) {
		from = ts.after(from)
	}
	return min(from, to)
}

func (ts tokens) startsLine(i int) bool { return ts.at(i).line > ts.at(i-1).endLine }

func (ts tokens) span(name string, first, last int) Span {
	return Span{name, ts.at(first).line, ts.at(min(last, len(ts)-1)).endLine}
}

// lexer holds what the languages' lexers share. A method that returns false has met text that is not code.
type lexer struct {
	src    string
	pos    int
	tokens tokens
	open   []int
}

func newLexer(src string) lexer {
	return lexer{src: src, pos: len(src) - len(strings.TrimPrefix(src, byteOrderMark))}
}

func (l *lexer) more() bool            { return l.pos < len(l.src) }
func (l *lexer) sees(text string) bool { return strings.HasPrefix(l.src[l.pos:], text) }
func (l *lexer) advance()              { l.pos = min(l.pos+1, len(l.src)) }

// take steps over the first of the texts that comes next.
func (l *lexer) take(texts ...string) bool {
	for _, text := range texts {
		if l.sees(text) {
			l.pos += len(text)
			return true
		}
	}
	return false
}

func (l *lexer) takeWhile(wanted func(rune) bool) bool {
	rest := strings.TrimLeftFunc(l.src[l.pos:], wanted)
	start := l.pos
	l.pos = len(l.src) - len(rest)
	return l.pos > start
}

func (l *lexer) takeLine() { l.takeWhile(func(r rune) bool { return r != '\n' }) }

// takeThrough steps past the next occurrence of the text.
func (l *lexer) takeThrough(text string) bool {
	i := strings.Index(l.src[l.pos:], text)
	if i >= 0 {
		l.pos += i + len(text)
	}
	return i >= 0
}

// takeString steps over the rest of a string with backslash escapes.
func (l *lexer) takeString(quote string, multiline bool) bool {
	for l.more() && (multiline || !l.sees("\n")) {
		if l.take(quote) {
			return true
		}
		l.takeCharacter()
	}
	return false
}

// takeCharacter steps over a byte, or over a backslash and what it escapes.
func (l *lexer) takeCharacter() {
	if !l.take("\\\r\n") {
		l.take(`\`)
		l.advance()
	}
}

func inWord(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && !unicode.IsSpace(r)
}

// emit records the text from start as a token, and pairs brackets.
func (l *lexer) emit(k kind, start int) bool {
	index := len(l.tokens)
	t := token{kind: k, text: l.src[start:l.pos], offset: start, partner: index}
	switch t.text {
	case "(", "[", "{":
		l.open = append(l.open, index)
	case ")", "]", "}":
		if len(l.open) == 0 {
			return false
		}
		t.partner, l.open = l.open[len(l.open)-1], l.open[:len(l.open)-1]
		opening := &l.tokens[t.partner]
		opening.partner = index
		if pair := opening.text + t.text; pair != "()" && pair != "[]" && pair != "{}" {
			return false
		}
	}
	l.tokens = append(l.tokens, t)
	return len(l.open) <= deepestNesting
}

// finish numbers the tokens' lines. It is false while a bracket is open.
func (l *lexer) finish() (tokens, bool) {
	line, done := 1, 0
	for i := range l.tokens {
		t := &l.tokens[i]
		t.line = line + strings.Count(l.src[done:t.offset], "\n")
		t.endLine = t.line + strings.Count(t.text, "\n")
		line, done = t.endLine, t.end()
	}
	return l.tokens, len(l.open) == 0
}

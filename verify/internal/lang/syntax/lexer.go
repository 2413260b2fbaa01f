// Package syntax is the lexer that the languages' readers share.
package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// DeepestNesting is where a file stops counting as code that parses.
const DeepestNesting = 200

// Kind is the sort of a token.
type Kind int

// The kinds of token.
const (
	Mark   Kind = iota // punctuation
	Word               // a name, keyword or number
	Quoted             // a string
	Opaque             // a literal that may hold code: a template, f-string, pattern or JSX element
)

// Token is a piece of code that is no comment or space.
type Token struct {
	Kind          Kind
	Text          string
	Offset        int
	Line, EndLine int
	// Partner is the index of a bracket's other half, and any other token's own index.
	Partner int
}

// End is the offset after the token.
func (t Token) End() int { return t.Offset + len(t.Text) }

// Spelling is the token's text, whichever quotes and line ends the file uses.
func (t Token) Spelling() string {
	text := strings.ReplaceAll(t.Text, "\r\n", "\n")
	opening := strings.IndexAny(text, `'"`)
	if t.Kind == Mark || t.Kind == Word || opening < 0 || opening > 2 || strings.ContainsAny(text[:opening], "`/<") {
		return text
	}
	if body := text[opening+1 : len(text)-1]; !strings.ContainsAny(body, `'"`) {
		return text[:opening] + `"` + body + `"`
	}
	return text
}

// Tokens are the tokens of a file, in order.
type Tokens []Token

// At gives an empty token outside the file, so that readers can look around freely.
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{Partner: i}
	}
	return ts[i]
}

// Is reports whether the token at i is one of the texts.
func (ts Tokens) Is(i int, texts ...string) bool { return slices.Contains(texts, ts.At(i).Text) }

// After steps over one token, or over all that an opening bracket holds.
func (ts Tokens) After(i int) int { return max(i, ts.At(i).Partner) + 1 }

// Find gives the index of the first of the texts outside brackets, or else to.
func (ts Tokens) Find(from, to int, texts ...string) int {
	for from < to && !ts.Is(from, texts...) {
		from = ts.After(from)
	}
	return min(from, to)
}

// StartsLine reports whether the token at i is the first on its line.
func (ts Tokens) StartsLine(i int) bool { return ts.At(i).Line > ts.At(i-1).EndLine }

// Span names the lines from one token to another.
func (ts Tokens) Span(name string, first, last int) lang.Span {
	return lang.Span{Name: name, Start: ts.At(first).Line, End: ts.At(min(last, len(ts)-1)).EndLine}
}

// Lexer holds what the languages' lexers share. A method that returns false has met text that is not code.
type Lexer struct {
	Src    string
	Pos    int
	Tokens Tokens
	// Open holds the indexes of the brackets that are not yet closed.
	Open []int
}

// NewLexer begins after a byte order mark.
func NewLexer(src string) Lexer {
	return Lexer{Src: src, Pos: len(src) - len(strings.TrimPrefix(src, "\uFEFF"))}
}

// More reports whether any text is left.
func (l *Lexer) More() bool { return l.Pos < len(l.Src) }

// Sees reports whether the text comes next.
func (l *Lexer) Sees(text string) bool { return strings.HasPrefix(l.Src[l.Pos:], text) }

// Advance steps over one byte.
func (l *Lexer) Advance() { l.Pos = min(l.Pos+1, len(l.Src)) }

// Take steps over the first of the texts that comes next.
func (l *Lexer) Take(texts ...string) bool {
	for _, text := range texts {
		if l.Sees(text) {
			l.Pos += len(text)
			return true
		}
	}
	return false
}

// TakeWhile steps over the wanted characters, and reports whether there were any.
func (l *Lexer) TakeWhile(wanted func(rune) bool) bool {
	rest := strings.TrimLeftFunc(l.Src[l.Pos:], wanted)
	start := l.Pos
	l.Pos = len(l.Src) - len(rest)
	return l.Pos > start
}

// TakeLine steps to the end of the line.
func (l *Lexer) TakeLine() { l.TakeWhile(func(r rune) bool { return r != '\n' }) }

// TakeThrough steps past the next occurrence of the text.
func (l *Lexer) TakeThrough(text string) bool {
	i := strings.Index(l.Src[l.Pos:], text)
	if i >= 0 {
		l.Pos += i + len(text)
	}
	return i >= 0
}

// TakeString steps over the rest of a string with backslash escapes.
func (l *Lexer) TakeString(quote string, multiline bool) bool {
	for l.More() && (multiline || !l.Sees("\n")) {
		if l.Take(quote) {
			return true
		}
		l.TakeCharacter()
	}
	return false
}

// TakeCharacter steps over a byte, or over a backslash and what it escapes.
func (l *Lexer) TakeCharacter() {
	if !l.Take("\\\r\n") {
		l.Take(`\`)
		l.Advance()
	}
}

// InWord reports whether a character can be part of a name or number.
func InWord(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && !unicode.IsSpace(r)
}

// Emit records the text from start as a token, and pairs brackets.
func (l *Lexer) Emit(k Kind, start int) bool {
	index := len(l.Tokens)
	t := Token{Kind: k, Text: l.Src[start:l.Pos], Offset: start, Partner: index}
	switch t.Text {
	case "(", "[", "{":
		l.Open = append(l.Open, index)
	case ")", "]", "}":
		if len(l.Open) == 0 {
			return false
		}
		t.Partner, l.Open = l.Open[len(l.Open)-1], l.Open[:len(l.Open)-1]
		opening := &l.Tokens[t.Partner]
		opening.Partner = index
		if pair := opening.Text + t.Text; pair != "()" && pair != "[]" && pair != "{}" {
			return false
		}
	}
	l.Tokens = append(l.Tokens, t)
	return len(l.Open) <= DeepestNesting
}

// Finish numbers the tokens' lines. It is false while a bracket is open.
func (l *Lexer) Finish() (Tokens, bool) {
	line, done := 1, 0
	for i := range l.Tokens {
		t := &l.Tokens[i]
		t.Line = line + strings.Count(l.Src[done:t.Offset], "\n")
		t.EndLine = t.Line + strings.Count(t.Text, "\n")
		line, done = t.EndLine, t.End()
	}
	return l.Tokens, len(l.Open) == 0
}

// AppendWord drops a separator before a closing bracket, which comes and goes as lines are wrapped.
func AppendWord(words []string, word string) []string {
	if last := len(words) - 1; last >= 0 && (word == ")" || word == "]" || word == "}") && (words[last] == "," || words[last] == ";") {
		words = words[:last]
	}
	return append(words, word)
}

// Qualify joins two names with a dot, if there are two.
func Qualify(outer, name string) string {
	if outer == "" || name == "" {
		return outer + name
	}
	return outer + "." + name
}

// Starts lists the tokens' offsets.
func (ts Tokens) Starts() []int {
	starts := make([]int, len(ts))
	for i, t := range ts {
		starts[i] = t.Offset
	}
	return starts
}

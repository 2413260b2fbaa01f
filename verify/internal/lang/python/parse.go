package python

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// zeros gives a result by the function's annotation, or by the name of a method whose result Python checks.
var zeros = map[string]string{
	"str": `""`, "bytes": `b""`, "int": "0", "float": "0.0", "bool": "False",
	"list": "[]", "List": "[]", "Sequence": "[]", "Iterable": "[]", "Iterator": "iter(())",
	"dict": "{}", "Dict": "{}", "Mapping": "{}", "set": "set()", "Set": "set()",
	"__str__": `""`, "__repr__": `""`, "__format__": `""`, "__len__": "0", "__hash__": "0", "__int__": "0",
	"__index__": "0", "__float__": "0.0", "__bool__": "False", "__iter__": "iter(())",
}

// others gives another value of each zero's type.
var others = map[string]string{
	`""`: `"x"`, `b""`: `b"x"`, "0": "7", "0.0": "7.0", "False": "True", "[]": "[7]", "iter(())": "iter((7,))", "{}": "{7: 7}", "set()": "{7}", "None": "7",
}

type reader struct {
	lang.File
	syntax.Tokens
	src   string
	lines []logicalLine
}

func parse(_ string, data []byte) (lang.File, bool) {
	src := string(data)
	ts, lines, ok := lex(src)
	if !ok || ts.Is(len(ts)-1, ":") {
		return lang.File{}, false
	}
	r := reader{Tokens: ts, src: src, lines: lines}
	if !r.block(0, len(lines), "") {
		return lang.File{}, false
	}
	for _, line := range lines {
		r.addWords(line)
	}
	return r.File, true
}

func (r *reader) block(from, to int, class string) bool {
	decorated := from
	for i := from; i < to; {
		line, end := r.lines[i], r.blockEnd(i)
		ok := true
		switch {
		case r.Is(line.first, "@"):
			i++
			continue
		case r.defines(line):
			ok = r.definition(class, r.lines[decorated].first, i, end)
		case r.Is(line.first, "class"):
			ok = r.block(i+1, end, syntax.Qualify(class, r.At(line.first+1).Text))
		case r.Is(line.first+1, "=") && r.Is(line.first+2, "lambda"):
			r.lambda(class, line)
		default:
			ok = r.block(i+1, end, class)
		}
		if !ok {
			return false
		}
		i, decorated = end, end
	}
	return true
}

// blockEnd is the index of the first line that line i does not hold.
func (r *reader) blockEnd(i int) int {
	end := i + 1
	for end < len(r.lines) && r.lines[end].depth > r.lines[i].depth {
		end++
	}
	return end
}

func (r *reader) defines(line logicalLine) bool {
	return r.Is(line.first, "def") || r.Is(line.first, "async") && r.Is(line.first+1, "def")
}

// definition reads the function on the lines from header up to end, whose decorators begin at the token first.
func (r *reader) definition(class string, first, header, end int) bool {
	line, last := r.lines[header], r.lines[end-1].end-1
	name := r.Find(line.first, line.end, "def") + 1
	colon := r.Find(name, line.end, ":")
	if colon == line.end || r.At(name).Kind != syntax.Word {
		return false
	}
	bare := r.At(name).Text
	if strings.HasPrefix(bare, "test") && !r.mentions(first, line.first, "fixture") {
		r.Tests = append(r.Tests, r.Span(bare, first, last))
	}
	zero := cmp.Or(zeros[bare], r.annotatedZero(name, colon), "None")
	statement, other := "return "+zero, "return "+others[zero]
	// "except Exception" does not hide this one.
	crash := "raise BaseException(" + lang.Tripped + ")"
	if r.yields(header, end) {
		statement, other, crash = "return; yield", "yield 7", crash+"; yield"
		if r.mentions(first, line.first, "contextmanager", "asynccontextmanager", "fixture") {
			statement = "yield" // these raise unless they get one value
		}
	}
	if bare == "__init__" || r.Is(r.Find(name, colon, "->")+1, "None") {
		other = statement
	}
	r.Functions = append(r.Functions, lang.Function{
		Varying:  r.replaceBody(colon+1, last, other),
		Span:     r.Span(syntax.Qualify(class, bare), first, last),
		Emptying: r.replaceBody(colon+1, last, statement),
		Tripping: r.replaceBody(colon+1, last, crash),
	})
	return true
}

func (r *reader) annotatedZero(name, colon int) string {
	result := r.Find(name, colon, "->") + 1
	if result >= colon || r.Find(result, colon, "|") < colon {
		return ""
	}
	return zeros[r.At(result).Text]
}

func (r *reader) mentions(from, to int, texts ...string) bool {
	return slices.ContainsFunc(r.Tokens[from:to], func(t syntax.Token) bool { return slices.Contains(texts, t.Text) })
}

// yields reports whether a function is a generator itself, whatever the functions inside it are.
func (r *reader) yields(header, end int) bool {
	for i := header; i < end; i++ {
		if line := r.lines[i]; i > header && r.defines(line) {
			i = r.blockEnd(i) - 1
		} else if r.mentions(line.first, line.end, "yield") {
			return true
		}
	}
	return false
}

// replaceBody turns all but the docstring into comments, since no statement can share a line with a block's header.
func (r *reader) replaceBody(first, last int, statement string) []lang.Insertion {
	if r.At(first).Kind == syntax.Quoted && (first == last || r.startsStatement(first+1) || r.Is(first+1, ";")) {
		first++
		if r.Is(first, ";") {
			first++
		}
	}
	if first > last {
		return nil
	}
	start := r.At(first).Offset
	emptying := []lang.Insertion{{Offset: start, Text: statement + "  # "}}
	for i, b := range []byte(r.src[start:r.At(last).End()]) {
		if b == '\n' {
			emptying = append(emptying, lang.Insertion{Offset: start + i + 1, Text: "#"})
		}
	}
	return emptying
}

func (r *reader) startsStatement(i int) bool {
	_, found := slices.BinarySearchFunc(r.lines, i, func(line logicalLine, i int) int { return line.first - i })
	return found
}

func (r *reader) lambda(class string, line logicalLine) {
	colon := r.Find(line.first, line.end, ":")
	end := r.Find(colon, line.end, ",", ";")
	if colon+1 < end {
		first := func(value string) []lang.Insertion {
			return []lang.Insertion{{Offset: r.At(colon + 1).Offset, Text: value + " and ("}, {Offset: r.At(end - 1).End(), Text: ")"}}
		}
		span := r.Span(syntax.Qualify(class, r.At(line.first).Text), line.first, end-1)
		r.Functions = append(r.Functions, lang.Function{Span: span, Emptying: first("None"), Tripping: first("1 // 0")})
	}
}

func (r *reader) addWords(line logicalLine) {
	if line.end == line.first+1 && (r.At(line.first).Kind == syntax.Quoted || r.Is(line.first, "pass")) {
		return
	}
	r.Words = append(r.Words, "\n"+strconv.Itoa(line.depth))
	for i := line.first; i < line.end; i++ {
		if r.Is(i-1, ",") && r.makesTuple(i) {
			r.Words = append(r.Words, r.At(i).Text)
		} else {
			r.Words = syntax.AppendWord(r.Words, r.At(i).Spelling())
		}
	}
}

// makesTuple reports whether the comma before a closing bracket is the one that tells (a,) from (a).
func (r *reader) makesTuple(closing int) bool {
	opening := r.At(closing).Partner
	if opening >= closing || r.Find(opening+1, closing, ",") != closing-1 {
		return false
	}
	applied := r.Is(opening-1, ")", "]") || r.At(opening-1).Kind == syntax.Word && !r.startsStatement(opening) &&
		!r.Is(opening-1, "return", "yield", "in", "and", "or", "not", "is", "if", "elif", "else", "while", "for", "assert", "case", "from", "await")
	return r.Is(closing, ")") && !applied || r.Is(closing, "]") && applied
}

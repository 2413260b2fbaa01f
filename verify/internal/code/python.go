package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// pythonZeros gives a result by the function's annotation, or by the name of a method whose result Python checks.
var pythonZeros = map[string]string{
	"str": `""`, "bytes": `b""`, "int": "0", "float": "0.0", "bool": "False",
	"list": "[]", "List": "[]", "Sequence": "[]", "Iterable": "[]", "Iterator": "iter(())",
	"dict": "{}", "Dict": "{}", "Mapping": "{}", "set": "set()", "Set": "set()",
	"__str__": `""`, "__repr__": `""`, "__format__": `""`, "__len__": "0", "__hash__": "0", "__int__": "0",
	"__index__": "0", "__float__": "0.0", "__bool__": "False", "__iter__": "iter(())",
}

type pythonReader struct {
	file
	tokens
	src   string
	lines []logicalLine
}

func readPython(src string) (file, bool) {
	ts, lines, ok := lexPython(src)
	if !ok || ts.is(len(ts)-1, ":") {
		return file{}, false
	}
	r := pythonReader{tokens: ts, src: src, lines: lines}
	if !r.block(0, len(lines), "") {
		return file{}, false
	}
	for _, line := range lines {
		r.addWords(line)
	}
	return r.file, true
}

func (r *pythonReader) block(from, to int, class string) bool {
	decorated := from
	for i := from; i < to; {
		line, end := r.lines[i], r.blockEnd(i)
		ok := true
		switch {
		case r.is(line.first, "@"):
			i++
			continue
		case r.defines(line):
			ok = r.definition(class, r.lines[decorated].first, i, end)
		case r.is(line.first, "class"):
			ok = r.block(i+1, end, qualify(class, r.at(line.first+1).text))
		case r.is(line.first+1, "=") && r.is(line.first+2, "lambda"):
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
func (r *pythonReader) blockEnd(i int) int {
	end := i + 1
	for end < len(r.lines) && r.lines[end].depth > r.lines[i].depth {
		end++
	}
	return end
}

func (r *pythonReader) defines(line logicalLine) bool {
	return r.is(line.first, "def") || r.is(line.first, "async") && r.is(line.first+1, "def")
}

// definition reads the function on the lines from header up to end, whose decorators begin at the token first.
func (r *pythonReader) definition(class string, first, header, end int) bool {
	line, last := r.lines[header], r.lines[end-1].end-1
	name := r.find(line.first, line.end, "def") + 1
	colon := r.find(name, line.end, ":")
	if colon == line.end || r.at(name).kind != word {
		return false
	}
	bare := r.at(name).text
	if strings.HasPrefix(bare, "test") && !r.mentions(first, line.first, "fixture") {
		r.tests = append(r.tests, r.span(bare, first, last))
	}
	statement := "return " + cmp.Or(pythonZeros[bare], r.annotatedZero(name, colon), "None")
	if r.yields(header, end) {
		statement = "return; yield"
		if r.mentions(first, line.first, "contextmanager", "asynccontextmanager", "fixture") {
			statement = "yield" // these raise unless they get one value
		}
	}
	r.functions = append(r.functions, function{r.span(qualify(class, bare), first, last), r.replaceBody(colon+1, last, statement)})
	return true
}

func (r *pythonReader) annotatedZero(name, colon int) string {
	result := r.find(name, colon, "->") + 1
	if result >= colon || r.find(result, colon, "|") < colon {
		return ""
	}
	return pythonZeros[r.at(result).text]
}

func (r *pythonReader) mentions(from, to int, texts ...string) bool {
	return slices.ContainsFunc(r.tokens[from:to], func(t token) bool { return slices.Contains(texts, t.text) })
}

// yields reports whether a function is a generator itself, whatever the functions inside it are.
func (r *pythonReader) yields(header, end int) bool {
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
func (r *pythonReader) replaceBody(first, last int, statement string) []insertion {
	if r.at(first).kind == quoted && (first == last || r.startsStatement(first+1) || r.is(first+1, ";")) {
		first++
		if r.is(first, ";") {
			first++
		}
	}
	if first > last {
		return nil
	}
	start := r.at(first).offset
	emptying := []insertion{{start, statement + "  # "}}
	for i, b := range []byte(r.src[start:r.at(last).end()]) {
		if b == '\n' {
			emptying = append(emptying, insertion{start + i + 1, "#"})
		}
	}
	return emptying
}

func (r *pythonReader) startsStatement(i int) bool {
	_, found := slices.BinarySearchFunc(r.lines, i, func(line logicalLine, i int) int { return line.first - i })
	return found
}

func (r *pythonReader) lambda(class string, line logicalLine) {
	colon := r.find(line.first, line.end, ":")
	end := r.find(colon, line.end, ",", ";")
	if colon+1 < end {
		emptying := []insertion{{r.at(colon + 1).offset, "None and ("}, {r.at(end - 1).end(), ")"}}
		r.functions = append(r.functions, function{r.span(qualify(class, r.at(line.first).text), line.first, end-1), emptying})
	}
}

func (r *pythonReader) addWords(line logicalLine) {
	if line.end == line.first+1 && (r.at(line.first).kind == quoted || r.is(line.first, "pass")) {
		return
	}
	r.words = append(r.words, "\n"+strconv.Itoa(line.depth))
	for i := line.first; i < line.end; i++ {
		if r.is(i-1, ",") && r.makesTuple(i) {
			r.words = append(r.words, r.at(i).text)
		} else {
			r.words = appendWord(r.words, r.at(i).spelling())
		}
	}
}

// makesTuple reports whether the comma before a closing bracket is the one that tells (a,) from (a).
func (r *pythonReader) makesTuple(closing int) bool {
	opening := r.at(closing).partner
	if opening >= closing || r.find(opening+1, closing, ",") != closing-1 {
		return false
	}
	applied := r.is(opening-1, ")", "]") || r.at(opening-1).kind == word && !r.startsStatement(opening) &&
		!r.is(opening-1, "return", "yield", "in", "and", "or", "not", "is", "if", "elif", "else", "while", "for", "assert", "case", "from", "await")
	return r.is(closing, ")") && !applied || r.is(closing, "]") && applied
}

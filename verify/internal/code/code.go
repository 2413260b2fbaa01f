// Package code finds the functions and tests in a source file, and empties functions so that a control can ask
// whether any test notices.
package code

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Span is a named range of lines, counted from 1, with both ends included.
type Span struct {
	Name       string
	Start, End int
}

// file is what a language's reader finds in one source file.
type file struct {
	functions []function
	tests     []Span
	// words is the code without its comments, docstrings and layout.
	words []string
}

type function struct {
	Span
	// emptying makes the function return at once. It adds no line.
	emptying []insertion
}

type insertion struct {
	offset int
	text   string
}

// Functions lists the outermost named functions and methods. A name is qualified, as in "Type.Method", and is the
// same in two versions of a file. The result is false for a language that cannot be emptied, and for a file that
// does not parse.
func Functions(path string, src []byte) ([]Span, bool) {
	found, ok := read(path, src)
	var spans []Span
	for _, function := range found.functions {
		spans = append(spans, function.Span)
	}
	return spans, ok
}

// Empty makes each chosen function return zero values at once. It never throws, since a test that asserts nothing
// would notice that. The old body stays, so imports are still used and every line keeps its number.
func Empty(path string, src []byte, chosen func(Span) bool) []byte {
	found, _ := read(path, src)
	var insertions []insertion
	for _, function := range found.functions {
		if chosen(function.Span) {
			insertions = append(insertions, function.emptying...)
		}
	}
	slices.SortStableFunc(insertions, func(a, b insertion) int { return a.offset - b.offset })
	var out bytes.Buffer
	done := 0
	for _, insert := range insertions {
		out.Write(src[done:insert.offset])
		out.WriteString(insert.text)
		done = insert.offset
	}
	out.Write(src[done:])
	return out.Bytes()
}

// SameCode reports whether two versions differ only in comments, docstrings and formatting. It is false for a
// language that this package does not read.
func SameCode(path string, older, newer []byte) bool {
	before, readBefore := read(path, older)
	after, readAfter := read(path, newer)
	return readBefore && readAfter && slices.Equal(before.words, after.words)
}

// Tests lists the declared tests, each under the bare name or title that the source spells out.
func Tests(path string, src []byte) []Span {
	found, _ := read(path, src)
	return found.tests
}

var shebang = regexp.MustCompile(`^#!.*?\b(python|ts-node|tsx|deno|bun|node)[\d.]*\b`)

func read(name string, src []byte) (file, bool) {
	language := strings.ToLower(path.Ext(name))
	if program := shebang.FindSubmatch(bytes.TrimPrefix(src, []byte(byteOrderMark))); language == "" && program != nil {
		language = string(program[1])
	}
	switch language {
	case ".go":
		return readGo(src)
	case ".py", "python":
		return readPython(string(src))
	case ".js", ".jsx", ".mjs", ".cjs", "node":
		return readScript(string(src), dialect{jsx: true})
	case ".ts", ".mts", ".cts", "ts-node", "tsx", "deno", "bun":
		return readScript(string(src), dialect{typed: true})
	case ".tsx":
		return readScript(string(src), dialect{typed: true, jsx: true})
	case ".rs":
		return file{tests: rustTests(string(src))}, false
	}
	return file{}, false
}

// appendWord drops a separator before a closing bracket, which comes and goes as lines are wrapped.
func appendWord(words []string, word string) []string {
	if last := len(words) - 1; last >= 0 && (word == ")" || word == "]" || word == "}") && (words[last] == "," || words[last] == ";") {
		words = words[:last]
	}
	return append(words, word)
}

func qualify(outer, name string) string {
	if outer == "" || name == "" {
		return outer + name
	}
	return outer + "." + name
}

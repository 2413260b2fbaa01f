package lang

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

// BareName is the name without its type or class.
func (s Span) BareName() string {
	if s.IsAnonymous() {
		return s.Name
	}
	return s.Name[strings.LastIndex(s.Name, ".")+1:]
}

// IsAnonymous is true of a function that no code can call by its name, which tells where it stands: "app.get('/x')".
func (s Span) IsAnonymous() bool {
	return strings.HasSuffix(s.Name, ")") || strings.HasSuffix(s.Name, "]")
}

// File is what a language's reader finds in one source file.
type File struct {
	// Functions are the outermost functions and methods, anonymous ones too. A name is qualified, as in "Type.Method",
	// and is the same in two versions of a file. Two functions may have the same.
	Functions []Function
	// Tests are the declared tests, each under the bare name or title that the source spells out.
	Tests []Span
	// Marked says that an annotation makes a test, so that other uses of its name say nothing about it.
	Marked bool
	// TestOnly is what a source file holds only for its own tests, in order. It has no part in Functions or Words.
	TestOnly []Span
	// Unread is code whose functions are not known: a syntax error with the function around it, or a macro.
	Unread []Span
	// Broken says that the file has a syntax error, or syntax that is newer than the parser.
	Broken bool
	// Words are the code without its comments, docstrings and layout.
	Words []string
}

// Function is a function with the insertions that make it return zero values at once. They add no line.
type Function struct {
	Span
	Emptying []Insertion
	// Varying makes it return other values than zero, for a test to which zero is the right answer.
	Varying []Insertion
	// Tripping makes it crash at once instead, which shows whether a test reaches it.
	Tripping []Insertion
	// Doubtful says that Emptying may leave it working, so that no test can be blamed for not noticing.
	Doubtful bool
	// Stub says that it takes input, and at once returns nothing or an empty value.
	Stub bool
}

// Tripped is the quoted message of a function that was made to crash.
const Tripped = `"proofmark: this function was reached"`

// Insertion is text to put in at a byte offset.
type Insertion struct {
	Offset int
	Text   string
}

// Insert is an edit that is one insertion.
func Insert(offset int, text string) []Insertion { return []Insertion{{offset, text}} }

// Parse reads a file in the language of its extension or, if it has none, of the interpreter that its first line names.
func (s Set) Parse(name string, src []byte) (File, bool) {
	if language, form := s.parsing(name, src); language != nil {
		return language.Parse(form, src)
	}
	return File{}, false
}

func (s Set) parsing(name string, src []byte) (*Language, string) {
	form := strings.ToLower(path.Ext(name))
	if form == "" {
		form = s.interpreter(src)
	}
	for _, language := range s {
		if language.Parse != nil && (slices.Contains(language.Extensions, form) || slices.Contains(language.Interpreters, form)) {
			return language, form
		}
	}
	return nil, form
}

func (s Set) interpreter(src []byte) string {
	var names []string
	for _, language := range s {
		names = append(names, language.Interpreters...)
	}
	return Capture(regexp.MustCompile(`^\x{FEFF}?#!.*?\b(`+strings.Join(names, "|")+`)[\d.]*\b`), string(src))
}

// Functions lists a file's functions. It is false for a language that cannot be emptied or a file that was not read.
func (s Set) Functions(path string, src []byte) ([]Span, bool) {
	found, ok := s.Parse(path, src)
	var spans []Span
	for _, function := range found.Functions {
		spans = append(spans, function.Span)
	}
	return spans, ok
}

// Tests lists a file's tests.
func (s Set) Tests(path string, src []byte) []Span {
	found, _ := s.Parse(path, src)
	return found.Tests
}

// Empty makes each chosen function return zero values at once. It never throws, since a test that asserts nothing
// would notice that. The old body stays, so imports are still used and every line keeps its number.
func (s Set) Empty(path string, src []byte, chosen func(Span) bool) []byte {
	return s.insert(path, src, chosen, func(f Function) []Insertion { return f.Emptying })
}

// Vary makes each chosen function return something other than zero at once, where its type has such a value.
func (s Set) Vary(path string, src []byte, chosen func(Span) bool) []byte {
	return s.insert(path, src, chosen, func(f Function) []Insertion { return f.Varying })
}

// Trip makes each chosen function crash at once.
func (s Set) Trip(path string, src []byte, chosen func(Span) bool) []byte {
	return s.insert(path, src, chosen, func(f Function) []Insertion { return f.Tripping })
}

func (s Set) insert(path string, src []byte, chosen func(Span) bool, edit func(Function) []Insertion) []byte {
	found, _ := s.Parse(path, src)
	var insertions []Insertion
	for _, function := range found.Functions {
		if chosen(function.Span) {
			insertions = append(insertions, edit(function)...)
		}
	}
	slices.SortStableFunc(insertions, func(a, b Insertion) int { return a.Offset - b.Offset })
	var out bytes.Buffer
	done := 0
	for _, insert := range insertions {
		out.Write(src[done:insert.Offset])
		out.WriteString(insert.Text)
		done = insert.Offset
	}
	out.Write(src[done:])
	return out.Bytes()
}

// SameCode reports whether two versions are known to differ only in comments, docstrings and formatting.
func (s Set) SameCode(path string, older, newer []byte) bool {
	before, readBefore := s.Parse(path, older)
	after, readAfter := s.Parse(path, newer)
	return readBefore && readAfter && slices.Equal(before.Words, after.Words)
}

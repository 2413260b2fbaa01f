package observe

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// outlines reads each of the head's files once, and keeps the first failure for its owner.
type outlines struct {
	languages lang.Set
	head      *change.Tree
	known     map[string]*outlined
	err       error
}

// outlined is a file as the parser has it. One that could not be parsed has only its text.
type outlined struct {
	lang.Outline
	text   string
	parsed bool
	// inline is what a source file holds only for its own tests.
	inline []lang.Span
}

func (o *outlines) of(path string) *outlined {
	if file := o.known[path]; file != nil {
		return file
	}
	data, err := o.head.ReadIfFile(path)
	file := &outlined{text: string(data)}
	file.Outline, file.parsed = o.languages.Outline(path, data)
	if file.parsed && o.languages.For(path).InlineTests {
		read, _ := o.languages.Parse(path, data)
		file.inline = read.TestOnly
	}
	o.known[path], o.err = file, cmp.Or(o.err, err)
	return file
}

func (o *outlined) isInlineTest(line int) bool {
	return slices.ContainsFunc(o.inline, func(span lang.Span) bool { return holds(span, line) })
}

func holds(span lang.Span, line int) bool { return span.Start <= line && line <= span.End }

func isAdded(file project.File, line int) bool {
	_, found := slices.BinarySearchFunc(file.Added, line, func(l change.Line, line int) int { return l.Number - line })
	return found
}

// commentLine serves where there is only a line to go by, as in a plan.
var commentLine = regexp.MustCompile(`^\s*(//|#|/\*|\* )`)

func namesIn(line string) iter.Seq[string] {
	return strings.FieldsFuncSeq(line, func(r rune) bool { return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

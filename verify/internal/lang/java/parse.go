package java

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

var wording = syntax.Wording{Literals: []string{"string_literal", "character_literal"}}

var (
	classKinds = []string{"class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "enum_constant"}
	// endsComment matches the escapes of a line end, "*" and "/". The compiler reads them first, so code may follow.
	endsComment = regexp.MustCompile(`\\u+00(0[aAdD]|2[aAfF])`)
	// testAnnotation matches JUnit's and TestNG's, and a project's own that is named like them.
	testAnnotation = regexp.MustCompile(`Test$|^(TestFactory|TestTemplate|Theory)$`)
)

type reader struct {
	lang.File
	types
}

func parse(_ string, src []byte) (lang.File, bool) {
	tree, err := syntax.Parse(syntax.Java, src)
	if err != nil {
		return lang.File{}, false
	}
	r := reader{wording.File(tree), typesOf(tree.Root)}
	for _, comment := range tree.Comments {
		if endsComment.MatchString(comment.Text()) {
			r.Words, r.Unread = append(r.Words, syntax.Verbatim(comment)), append(r.Unread, comment.Span(""))
		}
	}
	r.walk(tree.Root, "")
	r.Marked = true
	return r.File, true
}

func (r *reader) walk(n *syntax.Node, scope string) {
	switch {
	case n.Is("method_declaration", "constructor_declaration", "compact_constructor_declaration"):
		name := n.Get("name").Text()
		if isTest(n) {
			r.Tests = append(r.Tests, n.Span(name))
		}
		r.add(n, syntax.Qualify(scope, name))
		return
	case n.Is("lambda_expression"):
		// The scope ends in the name of its field or constant, if it has one.
		if !n.Parent.Is("variable_declarator") {
			scope += "()"
		}
		r.add(n, scope)
		return
	case n.Is(classKinds...), n.Is("variable_declarator"):
		scope = syntax.Qualify(scope, n.Get("name").Text())
	case n.Is("static_initializer"):
		scope = syntax.Qualify(scope, "static")
	}
	for _, child := range n.Children {
		r.walk(child, scope)
	}
}

func (r *reader) add(n *syntax.Node, name string) {
	switch span := n.Span(name); {
	case n.Broken:
		r.Unread = append(r.Unread, span)
	case n.Get("body") != nil:
		function := r.edits(n)
		function.Span, function.Stub = span, syntax.IsStub(n)
		r.Functions = append(r.Functions, function)
	}
}

func isTest(method *syntax.Node) bool {
	if !method.Is("method_declaration") || method.Get("body") == nil {
		return false
	}
	annotated := slices.ContainsFunc(method.Child("modifiers").Parts(), func(annotation *syntax.Node) bool {
		name := annotation.Get("name")
		last := cmp.Or(name.Get("name"), name).Text()
		// TestNG's hooks are named like tests.
		return testAnnotation.MatchString(last) && last != "BeforeTest" && last != "AfterTest"
	})
	return annotated || isJUnit3Test(method)
}

// isJUnit3Test takes any superclass for a TestCase, since that may be several files away, unless the file uses a later JUnit.
func isJUnit3Test(method *syntax.Node) bool {
	if !strings.HasPrefix(method.Get("name").Text(), "test") || !hasModifier(method, "public") || hasModifier(method, "static") ||
		!method.Get("type").Is("void_type") || method.Get("parameters").First() != nil {
		return false
	}
	parent := method.Up().Up().Get("superclass").First()
	return parent != nil && (typeName(parent) == "TestCase" || !slices.ContainsFunc(method.Around("program").Parts(), func(n *syntax.Node) bool {
		return n.Is("import_declaration") && n.Child("static") == nil && strings.HasPrefix(n.First().Text(), "org.junit")
	}))
}

func hasModifier(declaration *syntax.Node, word string) bool {
	return declaration.Child("modifiers").Child(word) != nil
}

package javascript

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

var (
	functionKinds = []string{
		"function_declaration", "generator_function_declaration", "function_expression", "generator_function", "arrow_function", "method_definition",
	}
	classKinds = []string{"class", "class_declaration", "abstract_class_declaration"}
)

var wording = syntax.Wording{
	Literals: []string{"string", "template_string", "template_literal_type", "regex", "jsx_element", "jsx_self_closing_element"}, EitherQuote: true,
	// A semicolon that ends a statement or a member may be left out, so its bounds stand in for it.
	Skips: func(n *syntax.Node) bool {
		return n.Is(";", ",") && isList(n.Parent) || n.Is(";") && n.Beside(1) == nil
	},
	Bounded: func(n *syntax.Node) bool {
		return n.Named && (isList(n.Parent) || strings.HasSuffix(n.Kind, "_statement") || strings.HasSuffix(n.Kind, "_declaration"))
	},
}

func isList(n *syntax.Node) bool { return n.Is("class_body", "interface_body", "object_type") }

func grammarOf(form string) syntax.Grammar {
	switch form {
	case ".js", ".jsx", ".mjs", ".cjs", "node":
		return syntax.JavaScript
	case ".tsx":
		return syntax.TSX
	}
	return syntax.TypeScript
}

// reader reads JavaScript and TypeScript.
type reader struct {
	lang.File
	typed bool
	// aroundTests has the calls that declare tests, and all that holds them.
	aroundTests map[*syntax.Node]bool
}

func parse(form string, src []byte) (lang.File, bool) {
	tree, err := syntax.Parse(grammarOf(form), src)
	if err == nil && tree.Root.Broken {
		tree, err = syntax.Parse(grammarOf(form), withoutImportTypes(src))
	}
	if err != nil {
		return lang.File{}, false
	}
	r := reader{File: wording.File(tree), typed: grammarOf(form) != syntax.JavaScript, aroundTests: map[*syntax.Node]bool{}}
	for n := range tree.Root.Inside() {
		if !n.Is("call_expression") || !declaresTest(n.Get("function")) {
			continue
		}
		title := n.Get("arguments").First()
		for title.Is("binary_expression") {
			title = title.Get("left")
		}
		if title.Is("string", "template_string") && !title.Broken {
			r.Tests = append(r.Tests, n.Span(titleEscapes.Replace(unquoted(title))))
		} else if n.Get("arguments").Child(functionKinds...) == nil {
			continue // With neither a title nor a body, it calls some function that has such a name.
		}
		for ; n != nil && !r.aroundTests[n]; n = n.Parent {
			r.aroundTests[n] = true
		}
	}
	r.walk(tree.Root, "", false)
	return r.File, true
}

var (
	importType = regexp.MustCompile(`<typeof import\(['"][^'"\n]*['"]\)`)
	notInName  = regexp.MustCompile(`[^\w[:^ascii:]]`)
)

// withoutImportTypes makes a name of the same length of the import in f<typeof import('a')>(). Vitest's manual has every
// partial mock begin so, and the grammar loses the rest of the file over it.
func withoutImportTypes(src []byte) []byte {
	const start = len("<typeof ")
	return importType.ReplaceAllFunc(src, func(found []byte) []byte {
		return slices.Concat(found[:start], notInName.ReplaceAll(found[start:], []byte("_")))
	})
}

// walk finds the outermost functions. In a test or a group of tests, only those with a name count.
func (r *reader) walk(n *syntax.Node, scope string, inTests bool) {
	switch {
	case n.Is(functionKinds...):
		name := ownName(n)
		if inTests = inTests || name == "" && r.aroundTests[n.Around("call_expression")]; name == "" && !inTests && !isWrapper(n) {
			name = placeName(n)
		}
		if name != "" && !isCalledHere(n) {
			r.add(n, syntax.Qualify(scope, name))
			return
		}
	case n.Named && n.Is(classKinds...):
		scope = syntax.Qualify(scope, cmp.Or(n.Get("name").Text(), boundName(n)))
	case n.Is("internal_module"):
		scope = syntax.Qualify(scope, n.Get("name").Line())
	case n.Is("object", "array"), n.Is("call_expression") && calledFunction(n) != nil:
		scope = syntax.Qualify(scope, boundName(n))
	}
	for _, child := range n.Children {
		r.walk(child, scope, inTests)
	}
}

func (r *reader) add(f *syntax.Node, name string) {
	// A list's own name is in the scope already.
	name = strings.Replace(name, ".[]", "[]", 1)
	first := f.Children[max(0, slices.IndexFunc(f.Children, func(n *syntax.Node) bool { return !n.Is("decorator") }))]
	if span := f.SpanFrom(first, name); f.Broken {
		r.Unread = append(r.Unread, span)
	} else {
		function := r.edits(span, f)
		function.Stub = syntax.IsStub(f)
		r.Functions = append(r.Functions, function)
	}
}

var titleEscapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, "\\`", "`")

func unquoted(literal *syntax.Node) string {
	text := literal.Text()
	if len(text) < 2 {
		return ""
	}
	return text[1 : len(text)-1]
}

// declaresTest is true of what is called to declare a test, such as it, test.only and test.each(table).
func declaresTest(callee *syntax.Node) bool {
	is := func(n *syntax.Node, names ...string) bool { return slices.Contains(names, n.Text()) }
	isTest := func(n *syntax.Node) bool { return is(n, "it", "test", "xit", "xtest", "fit", "specify") }
	switch object, property := callee.Get("object"), callee.Get("property"); {
	case callee.Is("call_expression"):
		maker := callee.Get("function")
		return is(maker.Get("property"), "each", "for", "skipIf", "runIf") && declaresTest(maker.Get("object"))
	case callee.Is("await_expression"): // The TypeScript grammar reads "await f<T>()" as a call of "await f".
		return declaresTest(callee.First())
	case !callee.Is("member_expression"):
		return isTest(callee)
	case isTest(property):
		return is(object, "t", "tap", "Deno")
	default:
		return is(property, "skip", "only", "todo", "concurrent", "sequential", "serial", "failing", "fails", "fixme") && declaresTest(object)
	}
}

package rust

import (
	"cmp"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

var wording = syntax.Wording{
	Literals: []string{"string_literal", "raw_string_literal", "char_literal"},
	Singles:  []string{"tuple_expression", "tuple_type", "tuple_pattern", "token_tree", "token_tree_pattern"},
}

type reader struct {
	lang.File
	types
	// testOnly has the nodes that are compiled only for tests, with their attributes.
	testOnly map[*syntax.Node]bool
}

func parse(_ string, src []byte) (lang.File, bool) {
	tree, err := syntax.Parse(syntax.Rust, src)
	if err != nil {
		return lang.File{}, false
	}
	r := reader{testOnly: map[*syntax.Node]bool{}, types: typesOf(tree.Root)}
	r.findTestOnly(tree.Root)
	product := wording
	product.Skips = func(n *syntax.Node) bool { return r.testOnly[n] }
	read := product.File(tree)
	r.Words, r.Unread, r.Broken = read.Words, read.Unread, read.Broken
	for n := range tree.Root.Inside() {
		if test, ok := testAt(n); ok {
			r.Tests = append(r.Tests, test)
		}
	}
	r.walk(tree.Root, "")
	return r.File, true
}

func (r *reader) walk(n *syntax.Node, scope string) {
	switch {
	case r.testOnly[n]:
		return
	case n.Is("function_item"):
		r.add(n, syntax.Qualify(scope, n.Get("name").Text()), r.editsOfFunction)
		return
	case n.Is("closure_expression"):
		name := cmp.Or(n.Around("static_item", "const_item").Get("name").Text(), "closure")
		if n.Field != "value" || !n.Parent.Is("static_item", "const_item") {
			name += "()"
		}
		r.add(n, syntax.Qualify(scope, name), r.editsOfClosure)
		return
	case n.Is("macro_definition"), n.Is("macro_invocation") && n.Around("static_item", "const_item") == nil:
		r.Unread = append(r.Unread, n.Span(""))
		return
	case n.Is("mod_item", "trait_item"):
		scope = syntax.Qualify(scope, n.Get("name").Text())
	case n.Is("impl_item"):
		owner := typeName(n.Get("type"))
		// Two traits may each have a method of one name, as Display and Debug do.
		if trait := n.Get("trait"); trait != nil {
			owner = "<" + owner + " as " + typeName(trait) + ">"
		}
		scope = syntax.Qualify(scope, owner)
	}
	for _, child := range n.Children {
		r.walk(child, scope)
	}
}

func (r *reader) add(n *syntax.Node, name string, edits func(*syntax.Node) lang.Function) {
	first, _ := attributesOf(n)
	span := n.SpanFrom(first, name)
	if n.Broken {
		r.Unread = append(r.Unread, span)
		return
	}
	function := edits(n)
	function.Span, function.Stub = span, syntax.IsStub(n)
	r.Functions = append(r.Functions, function)
}

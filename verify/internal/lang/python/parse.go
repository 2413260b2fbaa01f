package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

var wording = syntax.Wording{
	Literals: []string{"string"}, Singles: []string{"tuple", "tuple_pattern", "subscript"}, EitherQuote: true,
	Skips:   func(n *syntax.Node) bool { return n.Is("pass_statement", ";") || isDocstring(n) },
	Bounded: func(n *syntax.Node) bool { return n.Parent.Is("module", "block") },
}

type reader struct{ lang.File }

func parse(_ string, src []byte) (lang.File, bool) {
	tree, err := syntax.Parse(syntax.Python, src)
	if err != nil {
		return lang.File{}, false
	}
	r := reader{wording.File(tree)}
	r.walk(tree.Root, "")
	return r.File, true
}

func (r *reader) walk(n *syntax.Node, class string) {
	switch {
	case n.Is("function_definition"):
		r.definition(n, class)
		return
	case n.Is("lambda") && n.Named:
		r.lambda(n, class)
		return
	case n.Is("decorator") && n.Parent.Get("definition").Is("function_definition"):
		return
	case n.Is("class_definition"):
		class = syntax.Qualify(class, n.Get("name").Text())
	}
	for _, child := range n.Children {
		r.walk(child, class)
	}
}

func (r *reader) definition(def *syntax.Node, class string) {
	whole, name := def, def.Get("name").Text()
	if def.Parent.Is("decorated_definition") {
		whole = def.Parent
	}
	if strings.HasPrefix(name, "test") && !isDecorated(def, "fixture") {
		r.Tests = append(r.Tests, whole.Span(name))
	}
	// The grammar lets a body be missing, and Python does not.
	if span := whole.Span(syntax.Qualify(class, name)); whole.Broken || def.Get("body").First() == nil {
		r.Unread, r.Broken = append(r.Unread, span), true
	} else {
		function := editsOfDefinition(span, def)
		function.Stub = syntax.IsStub(def)
		r.Functions = append(r.Functions, function)
	}
}

func (r *reader) lambda(n *syntax.Node, class string) {
	if span := n.Span(syntax.Qualify(class, lambdaName(n))); n.Broken {
		r.Unread = append(r.Unread, span)
	} else {
		r.Functions = append(r.Functions, editsOfLambda(span, n.Get("body")))
	}
}

// lambdaName is its variable, or else tells where it stands: HANDLERS['add'], STEPS[] or register('add').
func lambdaName(n *syntax.Node) string {
	place := ""
	for ; n.Parent != nil && !n.Parent.Is("module", "block"); n = n.Parent {
		switch parent := n.Parent; {
		case parent.Is("assignment", "augmented_assignment"):
			return parent.Get("left").Line() + place
		case parent.Is("pair"):
			place = "[" + label(parent.Get("key")) + "]" + place
		case parent.Is("list", "tuple", "set", "expression_list"):
			place = "[]" + place
		case parent.Is("argument_list") && parent.Parent.Is("call"):
			place = "()"
			if !parent.Parent.Parent.Is("assignment") {
				return callee(parent.Parent.Get("function")) + "(" + label(parent.First()) + ")"
			}
		case !parent.Is("parenthesized_expression", "dictionary"):
			place = cmp.Or(place, "()")
		}
	}
	return "lambda" + cmp.Or(place, "()")
}

func callee(n *syntax.Node) string {
	switch {
	case n.Is("attribute"):
		return syntax.Qualify(callee(n.Get("object")), n.Get("attribute").Text())
	case n.Is("call"):
		return callee(n.Get("function"))
	case n.Is("identifier"):
		return n.Text()
	}
	return ""
}

// label spells a key or an argument that can tell one lambda from another.
func label(n *syntax.Node) string {
	switch {
	case n.Is("string"):
		return "'" + strings.Join(strings.Fields(n.Child("string_content").Text()), " ") + "'"
	case n.Is("identifier", "attribute", "integer"):
		return n.Line()
	}
	return ""
}

func isDecorated(def *syntax.Node, names ...string) bool {
	return def.Parent.Is("decorated_definition") && def.Parent.Holds(func(n *syntax.Node) bool {
		return n.Is("identifier") && slices.Contains(names, n.Text())
	}, "function_definition")
}

// isDocstring is true of any statement that is only a string with no code in it.
func isDocstring(n *syntax.Node) bool {
	return n.Is("expression_statement") && len(n.Children) == 1 && n.First().Is("string") && n.First().Child("interpolation") == nil
}

package javascript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// seeThrough are the expressions whose value is that of the one inside them.
var seeThrough = []string{"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "type_assertion"}

// outermost is the largest expression that has the same value.
func outermost(n *syntax.Node) *syntax.Node {
	for n.Parent.Is(seeThrough...) {
		n = n.Parent
	}
	return n
}

// ownName is the name by which code calls a function, if there is one.
func ownName(f *syntax.Node) string {
	own, bound := keyName(f.Get("name")), boundName(f)
	if bound == "default" {
		return cmp.Or(own, bound)
	}
	return cmp.Or(bound, own, resultName(f))
}

// boundName is the variable, property or key that a value is given to.
func boundName(value *syntax.Node) string {
	value = outermost(value)
	switch parent := value.Parent; {
	case parent.Is("export_statement") && parent.Child("default") != nil:
		return "default"
	case value.Field == "value" && parent.Is("variable_declarator", "pair", "field_definition", "public_field_definition"):
		return keyName(cmp.Or(parent.Get("name"), parent.Get("key"), parent.Get("property")))
	case value.Field == "right" && parent.Is("assignment_expression", "augmented_assignment_expression", "assignment_pattern", "object_assignment_pattern"):
		return keyName(parent.Get("left"))
	}
	return ""
}

// keyName spells a name, a string, a [computed key] or a path, less the steps that only say where a name is kept.
func keyName(key *syntax.Node) string {
	switch {
	case key.Is("string"):
		return unquoted(key)
	case key.Is("computed_property_name", "subscript_expression"):
		inner := cmp.Or(key.Get("index"), key.First())
		return "[" + cmp.Or(keyName(cmp.Or(inner.Get("property"), inner)), inner.Line()) + "]"
	case key.Is("member_expression"):
		object := key.Get("object")
		for slices.Contains([]string{"prototype", "exports", "module", "this"}, cmp.Or(object.Get("property"), object).Text()) {
			object = object.Get("object")
		}
		return syntax.Qualify(keyName(object), key.Get("property").Text())
	case key != nil && len(key.Children) == 0:
		return key.Text()
	}
	return ""
}

// resultName is the name of the result of the calls that a function is passed to, as in "price = cached(n => n)".
func resultName(f *syntax.Node) string {
	for n := f; n.Parent.Is("arguments") && n.Parent.Parent.Is("call_expression") && calledFunction(n.Parent.Parent) == nil; {
		n = n.Parent.Parent
		for n.Field == "function" || n.Field == "object" && n.Parent.Field == "function" {
			n = n.Parent
		}
		if name := boundName(n); name != "" {
			return name
		}
	}
	return ""
}

// placeName tells where an anonymous function stands, by nothing that an edit inside it or beside it would change.
func placeName(f *syntax.Node) string {
	if outermost(f).Parent.Is("array") {
		return "[]"
	}
	name := ""
	for n := f; n.Parent != nil && !n.Parent.Is("statement_block", "class_body"); n = n.Parent {
		if n.Is("arguments") {
			// In app.get('/x', guarded(() => {})) it is the outer call that tells one from another.
			if label := labelOf(n); label != "" {
				return calleeName(n.Parent.First(), false) + "(" + label + ")"
			}
			name = cmp.Or(name, calleeName(n.Parent.First(), true))
		}
		name = cmp.Or(name, boundName(n))
	}
	return cmp.Or(name, "function") + "()"
}

func labelOf(arguments *syntax.Node) string {
	switch first := arguments.First(); {
	case first.Is("string", "template_string"):
		return "'" + strings.Join(strings.Fields(unquoted(first)), " ") + "'"
	case first.Is("regex"):
		return first.Text()
	}
	return ""
}

// calleeName spells the start of a chain of calls and its last step. With labelled, it keeps the first call that has
// a label, as in program.command('add').action.
func calleeName(callee *syntax.Node, labelled bool) string {
	last, middle := callee.Get("property").Text(), ""
	if callee.Is("member_expression") {
		callee = callee.Get("object")
	}
	start := callee
	for n := callee; n.Is("member_expression", "call_expression"); n = n.First() {
		if !n.Is("call_expression") {
			continue
		}
		start = cmp.Or(n.First().Get("object"), n.First())
		if label := labelOf(n.Get("arguments")); labelled && label != "" {
			middle = n.First().Get("property").Text() + "(" + label + ")"
		}
	}
	return syntax.Qualify(syntax.Qualify(keyName(start), middle), last)
}

package java

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/mutate"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

//go:embed switches.java.txt
var switches string

var functionKinds = []string{"method_declaration", "constructor_declaration", "compact_constructor_declaration", "lambda_expression"}

func mutations(_, _ string, src []byte, changed lang.Changed) lang.Mutations {
	tree, err := syntax.Parse(syntax.Java, src)
	if err != nil {
		return lang.Mutations{}
	}
	d := mutate.Dialect{
		Functions: functionKinds, Loops: []string{"for_statement", "enhanced_for_statement", "while_statement", "do_statement"},
		Blocks: []string{"block", "constructor_body"}, Operations: []string{"binary_expression"}, Numbers: []string{"decimal_integer_literal"},
		IsText:    func(n *syntax.Node) bool { return n.Is("string_literal", "character_literal") },
		Condition: condition, Callee: callee, Statement: (&reader{types: typesOf(tree.Root)}).statement,
		Returns:  func(n *syntax.Node) bool { return n.Is("return_statement") },
		Compares: true, True: "true", False: "false", Quotient: "/",
		Force: func(s mutate.Switches) (string, string) { return "((", ") && !" + s.On(0) + " || " + s.On(1) + ")" },
		Choose: func(n *syntax.Node, other string, s mutate.Switches) []lang.Splice {
			return mutate.Inside(n, "("+s.On(0)+" ? "+other+" : ", ")")
		},
		Name:    func(_ *syntax.Node, suffix string) string { return "Proofmark" + suffix },
		Runtime: []lang.Splice{{Offset: len(src), Order: mutate.Outermost, Text: "\n" + switches}},
	}
	d.Skips = func(n *syntax.Node) bool {
		return n.Is("modifiers", "switch_label", "assert_statement") || n.Is("catch_clause") && d.PassesOn(n.Get("body"), "throw_statement")
	}
	return mutate.Lines(tree, d, changed)
}

// condition leaves out one that binds a name, which the compiler would no longer know to be set.
func condition(n *syntax.Node) *syntax.Node {
	if !n.Is("if_statement", "ternary_expression") {
		return nil
	}
	found := n.Get("condition")
	binds := func(n *syntax.Node) bool {
		return n.Is("instanceof_expression") && (n.Get("name") != nil || n.Get("pattern") != nil)
	}
	if binds(found) || found.Holds(binds) {
		return nil
	}
	if n.Is("if_statement") {
		return found.First()
	}
	return found
}

// callee is a call's text up to its arguments, for which the grammar has no node of its own.
func callee(n *syntax.Node) string {
	if n.Is("expression_statement") {
		n = n.First()
	}
	if !n.Is("method_invocation") {
		return ""
	}
	return n.Source()[n.Start:n.Get("name").End]
}

func (r *reader) statement(n *syntax.Node) (mutate.Site, bool) {
	drop, probe := mutate.Drop(n, "{ if (!%) ", " }"), mutate.Probe(n, "{ %; ", " }")
	switch inner := n.First(); {
	case n.Is("return_statement") && inner != nil:
		return r.result(n, inner), true
	case n.Is("return_statement", "break_statement", "continue_statement"):
		return probe, len(n.Parent.Parts()) == 1
	case n.Is("throw_statement"):
		return r.result(n, nil).Rejecting(), !n.Up().Is("switch_rule")
	case n.Is("catch_clause"):
		return catchAll(n)
	case !n.Is("expression_statement") || n.Up().Is("switch_rule"):
	case inner.Is("assignment_expression") && inner.Get("operator").Is("="):
		if n.Around(functionKinds...).Is("constructor_declaration", "compact_constructor_declaration") {
			break // A constructor's fields are declarations.
		}
		if needsValue(inner.Get("left")) {
			return probe, true
		}
		return drop, true
	default:
		return drop, inner.Is("method_invocation", "assignment_expression", "update_expression")
	}
	return mutate.Site{}, false
}

// needsValue is true of a local variable that was declared without one.
func needsValue(target *syntax.Node) bool {
	return target.Around(functionKinds...).Holds(func(n *syntax.Node) bool {
		return n.Is("variable_declarator") && n.Get("value") == nil && n.Get("name").Text() == target.Text()
	})
}

var numberTypes = []string{"int", "long", "float", "double"}

// result makes a return give another value, and a throw give any. Its value is nil for a throw.
func (r *reader) result(n, value *syntax.Node) mutate.Site {
	method := n.Around(functionKinds...)
	if !method.Is("method_declaration") || n.Around("switch_expression", "method_declaration").Is("switch_expression") && value == nil {
		return mutate.Probe(n, "{ %; ", " }")
	}
	kind, other := method.Get("type").Text(), r.valueOf(method.Get("type"), method.Get("dimensions"))
	edit := func(text string) lang.Edit {
		return lang.Edit{Kind: lang.Result, Text: mutate.Altered(n, strings.TrimSpace("return "+text)+";", false)}
	}
	code := "(…)"
	if value != nil && mutate.IsShort(value) {
		code = "(" + value.Text() + ")"
	}
	var site mutate.Site
	switch text := value.Text(); {
	case text == "true" || text == "false":
		site = mutate.One(value, edit(map[string]string{"true": "false", "false": "true"}[text]), " % != ", "")
	case value != nil && kind == "boolean":
		site = mutate.One(value, edit("!"+code), " % != (", ")")
	case value != nil && slices.Contains(numberTypes, kind):
		site = mutate.One(value, edit(code+" + 1"), " (% ? 1 : 0) + (", ")")
	case text == "null" || value != nil && text == other.zero:
		return mutate.Probe(n, "{ %; ", " }")
	default:
		site = mutate.One(n, edit(other.zero), "{ if (%) return "+other.zero+"; ", " }")
	}
	site.Node, site.Follows = n, value.Is("true", "false")
	return site
}

func catchAll(clause *syntax.Node) (mutate.Site, bool) {
	caught := clause.Child("catch_formal_parameter").Child("catch_type").Text()
	last := mutate.LastPart(clause.Parent.Get("body"))
	return mutate.CatchAll(clause, "throw new Error();", func(on string) []lang.Splice {
		return []lang.Splice{{Offset: clause.Get("body").Start + 1, Order: mutate.Outermost, Text: " if (" + on + `) throw new java.lang.Error("not caught");`}}
	}, func(on string) []lang.Splice {
		if last.Is("return_statement") {
			// Nothing can follow a return, so this tells only that the code got as far as that.
			return mutate.Outside(last, on+"; ", "")
		} else if last.Is("expression_statement", "local_variable_declaration") {
			return mutate.Outside(last, "", " "+on+";")
		}
		return nil
	}), caught == "Exception" || caught == "RuntimeException" || caught == "Throwable"
}

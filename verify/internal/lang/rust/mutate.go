package rust

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/mutate"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

//go:embed switches.rs
var switches string

var functionKinds = []string{"function_item", "closure_expression"}

func mutations(_, _ string, src []byte, changed lang.Changed) lang.Mutations {
	tree, err := syntax.Parse(syntax.Rust, src)
	if err != nil {
		return lang.Mutations{}
	}
	r := &reader{testOnly: map[*syntax.Node]bool{}, types: typesOf(tree.Root)}
	r.findTestOnly(tree.Root)
	return mutate.Lines(tree, mutate.Dialect{
		Functions: functionKinds, Loops: []string{"for_expression", "while_expression", "loop_expression"}, Blocks: []string{"block"},
		Operations: []string{"binary_expression"}, Numbers: []string{"integer_literal"},
		IsText: func(n *syntax.Node) bool { return n.Is("string_literal", "raw_string_literal", "char_literal") },
		Skips:  r.skips, Condition: condition, Callee: callee, Statement: r.statement,
		Returns:  func(n *syntax.Node) bool { return n.Is("return_expression") || isTail(n) },
		Compares: true, True: "true", False: "false", Quotient: "/",
		// A call stands in for brackets, which the compiler may warn of as needless.
		Force: func(s mutate.Switches) (string, string) {
			return s.Runtime + "::same((", ") && !" + s.On(0) + " || " + s.On(1) + ")"
		},
		Choose: func(n *syntax.Node, other string, s mutate.Switches) []lang.Splice {
			return mutate.Inside(n, s.Runtime+"::same(if "+s.On(0)+" { "+other+" } else { ", " })")
		},
		Name: moduleFrom, Member: "::", Conditional: isConditional,
		Runtime: []lang.Splice{{Offset: len(src), Order: mutate.Outermost, Text: "\n" + switches}},
	}, changed)
}

func moduleFrom(n *syntax.Node, suffix string) string {
	name := "_proofmark" + suffix
	for module := n.Around("mod_item"); module != nil; module = module.Around("mod_item") {
		name = "super::" + name
	}
	return name
}

func isConditional(n *syntax.Node) bool {
	for ; n != nil; n = n.Parent {
		if _, attributes := attributesOf(n); slices.ContainsFunc(attributes, func(a *syntax.Node) bool { return strings.Contains(a.Text(), "cfg(") }) {
			return true
		}
	}
	return false
}

var passesOn = regexp.MustCompile(`^Err\(\w+\) => (return )?Err\(`)

func (r *reader) skips(n *syntax.Node) bool {
	isIndex := n.Field == "field" || n.Field == "length" || n.Field == "pattern" && !n.Is("match_pattern") || n.Up().Is("match_pattern") && n.Field != "condition"
	return r.testOnly[n] || isIndex || strings.HasSuffix(n.Kind, "_type") || n.Child("function_modifiers").Child("const") != nil ||
		n.Is("token_tree", "type_arguments", "attribute_item", "const_item", "static_item", "const_block", "macro_definition") ||
		n.Is("match_arm") && passesOn.MatchString(n.Text())
}

func condition(n *syntax.Node) *syntax.Node {
	if found := n.Get("condition"); n.Is("if_expression", "match_pattern") && !found.Is("let_condition", "let_chain") {
		return found
	}
	return nil
}

func callee(n *syntax.Node) string {
	switch {
	case n.Is("expression_statement", "try_expression", "await_expression"):
		return callee(n.First())
	case n.Is("macro_invocation"):
		return n.Get("macro").Text()
	case n.Is("call_expression"):
		return n.Get("function").Text()
	}
	return ""
}

// isTail is true of an expression whose value is its function's.
func isTail(n *syntax.Node) bool {
	switch parent := n.Up(); {
	case parent.Is("function_item"):
		return n.Field == "body"
	case parent.Is("block"):
		return n == mutate.LastPart(parent) && !n.Last().Is(";") && isTail(parent)
	case parent.Is("match_arm"):
		return n.Field == "value" && isTail(parent.Parent.Parent)
	case parent.Is("if_expression"):
		return n.Field != "condition" && parent.Get("alternative") != nil && isTail(parent)
	case parent.Is("else_clause", "expression_statement"):
		return isTail(parent)
	}
	return false
}

// leaves are the calls that never return, on which the types around them may depend.
var leaves = regexp.MustCompile(`\b(panic|bail|unreachable|todo|unimplemented|exit|abort)$`)

func (r *reader) statement(n *syntax.Node) (mutate.Site, bool) {
	drop, probe := mutate.Drop(n, "if !% { ", " }"), mutate.Probe(n, "let _ = %; ", "")
	ended := n.Is("expression_statement") && n.Last().Is(";")
	if !n.Up().Is("block") {
		probe = mutate.Probe(n, "{ let _ = %; ", " }")
	}
	switch inner := n.First(); {
	case ended && inner.Is("return_expression") && inner.First() != nil:
		return r.result(n, inner.First(), probe), true
	case ended && inner.Is("return_expression", "break_expression", "continue_expression"):
		return probe, len(n.Parent.Parts()) == 1
	case (ended || isTail(n)) && leaves.MatchString(callee(n)):
		return probe.Rejecting(), !strings.HasSuffix(callee(n), "unreachable")
	case ended && inner.Is("assignment_expression") && inner.Get("left").Is("identifier"):
		if !strings.Contains(n.Around("function_item").Text(), "mut "+inner.Get("left").Text()) {
			return probe, true // It gives a variable its first value.
		}
		return drop, true
	case ended:
		return drop, inner.Is("assignment_expression", "compound_assignment_expr") || callee(n) != "" && !strings.Contains(callee(n), "assert")
	case !isTail(n) || n.Is("block", "expression_statement", "else_clause", "if_expression", "match_expression", "return_expression") || strings.HasSuffix(n.Kind, "_item"):
	case n.Around("function_item").Get("return_type") == nil:
		return drop, callee(n) != "" || n.Is("assignment_expression", "compound_assignment_expr")
	default:
		return r.result(n, n, probe), true
	}
	return mutate.Site{}, false
}

// result makes a function return another value where it would return this one.
func (r *reader) result(n, value *syntax.Node, probe mutate.Site) mutate.Site {
	function := n.Around("function_item", "closure_expression", "async_block")
	kind := function.Get("return_type")
	if !function.Is("function_item") || kind == nil {
		return probe
	}
	edit := func(text string) lang.Edit {
		return lang.Edit{Kind: lang.Result, Text: mutate.Altered(value, text, false)}
	}
	site, other := probe, (&speller{types: r.types}).value(kind)
	if other.zero == value.Text() {
		other.zero = other.other
	}
	switch {
	case kind.Text() == "bool" && mutate.IsShort(value):
		site = mutate.One(value, edit("!("+value.Text()+")"), "% != (", ")")
	case other.zero == "" || other.zero == value.Text() || other.arbitrary:
	case value.Up().Is("block"):
		site = mutate.One(value, edit(other.zero), "if % { return "+other.zero+"; } ", "")
	default:
		site = mutate.One(value, edit(other.zero), "{ if % { return "+other.zero+"; } ", " }")
	}
	if site.Node, site.Follows = n, value.Is("boolean_literal") || value.Text() == "None"; callee(value) == "Err" {
		return site.Rejecting()
	}
	return site
}

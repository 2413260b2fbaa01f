package javascript

import (
	_ "embed"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/mutate"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

//go:embed switches.js
var switches string

const (
	// unchecked is needed since a forced condition narrows no type.
	unchecked = "// @ts-nocheck\n/* eslint-disable */ "
	// switchesType keeps the types that other files infer from results as they were.
	switchesType = "(): { on(number: number): boolean; vary<T>(first: number, entered: boolean, value: T): T } {"
)

var spellings = mutate.Spellings{Not: "!", Nothing: "null"}

func mutations(_, form string, src []byte, changed lang.Changed) lang.Mutations {
	tree, err := syntax.Parse(grammarOf(form), src)
	if err != nil || tree.Root.First() == nil {
		return lang.Mutations{}
	}
	runtime, top := switches, len(src)-len(strings.TrimPrefix(string(src), "\ufeff"))
	if grammarOf(form) != syntax.JavaScript {
		runtime = strings.Replace(runtime, "() {", switchesType, 1)
	}
	if first := tree.Root.First(); first.Is("hash_bang_line") {
		top = min(len(src), first.Start+strings.IndexByte(string(src[first.Start:])+"\n", '\n')+1)
	}
	d := mutate.Dialect{
		Functions: functionKinds, Loops: []string{"for_statement", "for_in_statement", "while_statement", "do_statement"},
		Blocks: []string{"statement_block"}, Operations: []string{"binary_expression"}, Numbers: []string{"number"},
		IsText: func(n *syntax.Node) bool { return n.Is("string", "template_string") },
		Runs: func(n *syntax.Node) bool {
			return callee(n) != "" || n.Is("if_statement", "for_statement", "for_in_statement", "while_statement", "try_statement")
		},
		Condition: condition, Callee: callee, Statement: statement,
		Returns:  func(n *syntax.Node) bool { return n.Is("return_statement") },
		Compares: true, Enters: true, True: "true", False: "false", Quotient: "/",
		Force: func(s mutate.Switches) (string, string) {
			return "!!(" + s.On(2) + " || (", ") && !" + s.On(0) + " || " + s.On(1) + ")"
		},
		Choose: func(n *syntax.Node, other string, s mutate.Switches) []lang.Splice {
			return mutate.Inside(n, "("+s.On(0)+" ? "+other+" : ", ")")
		},
		Name:    func(_ *syntax.Node, suffix string) string { return "_proofmark" + suffix + "()" },
		Runtime: []lang.Splice{{Offset: top, Order: mutate.Outermost, Text: unchecked}, {Offset: len(src), Order: mutate.Outermost, Text: "\n;" + runtime}},
	}
	d.Skips = func(n *syntax.Node) bool {
		return strings.HasSuffix(n.Kind, "_type") || n.Is("type_annotation", "type_arguments", "decorator", "enum_declaration") ||
			n.Is("number") && n.Field == "key" || n.Is("catch_clause") && d.PassesOn(n.Get("body"), "throw_statement")
	}
	return mutate.Lines(tree, d, changed)
}

func condition(n *syntax.Node) *syntax.Node {
	if n.Is("if_statement") {
		return n.Get("condition").First()
	}
	if n.Is("ternary_expression") {
		return n.Get("condition")
	}
	return nil
}

func callee(n *syntax.Node) string {
	if n.Is("expression_statement", "await_expression") {
		return callee(n.First())
	}
	if n.Is("call_expression") {
		return n.Get("function").Text()
	}
	return ""
}

func statement(n *syntax.Node) (mutate.Site, bool) {
	drop := mutate.Drop(n, "{ if (!%) { ", " } }")
	switch inner := n.First(); {
	case n.Is("return_statement") && inner != nil:
		return mutate.Varied(n, inner, spellings), true
	case n.Field == "body" && n.Parent.Is("arrow_function") && !n.Is("statement_block"):
		return mutate.Varied(n, n, spellings), true
	case n.Is("return_statement", "break_statement", "continue_statement"):
		return mutate.Probe(n, "{ %; ", " }"), len(n.Parent.Parts()) == 1
	case n.Is("throw_statement"):
		return drop.Rejecting(), true
	case n.Is("catch_clause"):
		return catchAll(n), true
	case !n.Is("expression_statement") || n.Up().Is("for_statement") && n.Field != "body":
	case inner.Is("assignment_expression"):
		// A constructor's fields are declarations.
		return drop, n.Around(functionKinds...).Get("name").Text() != "constructor"
	case callee(n) != "":
		return drop, callee(n) != "super"
	default:
		return drop, inner.Is("augmented_assignment_expression", "update_expression", "yield_expression") || inner.Child("delete") != nil
	}
	return mutate.Site{}, false
}

func catchAll(clause *syntax.Node) mutate.Site {
	last := mutate.LastPart(clause.Parent.Get("body"))
	return mutate.CatchAll(clause, "throw new Error();", func(on string) []lang.Splice {
		return []lang.Splice{{Offset: clause.Get("body").Start + 1, Order: mutate.Outermost, Text: " if (" + on + `) throw new Error("not caught");`}}
	}, func(on string) []lang.Splice {
		if last.Is("return_statement") && last.First() != nil {
			return mutate.Outside(last.First(), "[(", "), "+on+"][0]")
		} else if last.Is("expression_statement", "lexical_declaration") {
			return mutate.Outside(last, "", "; "+on+";")
		}
		return nil
	})
}

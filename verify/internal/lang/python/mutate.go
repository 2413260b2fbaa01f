package python

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/mutate"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

//go:embed switches.py
var switches string

var spellings = mutate.Spellings{Not: "not ", Nothing: "None"}

func mutations(_, _ string, src []byte, changed lang.Changed) lang.Mutations {
	tree, err := syntax.Parse(syntax.Python, src)
	if err != nil {
		return lang.Mutations{}
	}
	statements := tree.Root.Parts()
	first := slices.IndexFunc(statements, func(n *syntax.Node) bool { return !isDocstring(n) && !n.Is("future_import_statement") })
	if first < 0 {
		return lang.Mutations{}
	}
	d := mutate.Dialect{
		Functions: []string{"function_definition", "lambda"}, Loops: []string{"for_statement", "while_statement"}, Blocks: []string{"block"},
		Operations: []string{"binary_operator", "boolean_operator"}, Numbers: []string{"integer"},
		IsText: func(n *syntax.Node) bool { return n.Is("string", "concatenated_string") },
		Runs:   runs, Condition: condition, Callee: calleeOf, Statement: statement,
		Returns: func(n *syntax.Node) bool { return n.Is("return_statement") },
		True:    "True", False: "False", Quotient: "//", Enters: true,
		Force: func(s mutate.Switches) (string, string) {
			return "(" + s.On(2) + " or (", ") and not " + s.On(0) + " or " + s.On(1) + ")"
		},
		Choose: func(n *syntax.Node, other string, s mutate.Switches) []lang.Splice {
			return mutate.Inside(n, "(("+other+") if "+s.On(0)+" else (", "))")
		},
		Name: func(*syntax.Node, string) string { return "_proofmark" },
		Runtime: []lang.Splice{{
			Offset: statements[first].Start, Order: mutate.Outermost,
			Text: `_proofmark = (lambda scope: __import__("builtins").exec(` + strconv.Quote(switches) + `, scope) or scope["Switches"]())({})` + "\n",
		}},
	}
	d.Skips = func(n *syntax.Node) bool {
		return n.Is("type", "decorator", "case_pattern", "assert_statement") || n.Is("except_clause") && d.PassesOn(n.Last(), "raise_statement")
	}
	return mutate.Lines(tree, d, changed)
}

// runs leaves out a module's conditions and handlers, which choose among imports.
func runs(n *syntax.Node) bool {
	return calleeOf(n) != "" || n.Is("for_statement", "while_statement", "with_statement") || isMain(n)
}

func isMain(n *syntax.Node) bool {
	return n.Is("if_statement") && strings.HasPrefix(n.Get("condition").Text(), "__name__")
}

func condition(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is("if_statement", "elif_clause") && !isMain(n):
		return n.Get("condition")
	case n.Is("if_clause"):
		return n.First()
	case n.Is("conditional_expression"):
		return n.Child("if").Beside(1)
	}
	return nil
}

func calleeOf(n *syntax.Node) string {
	if n.Is("expression_statement", "await") && len(n.Parts()) == 1 {
		return calleeOf(n.First())
	}
	if n.Is("call") {
		return n.Get("function").Text()
	}
	return ""
}

func statement(n *syntax.Node) (mutate.Site, bool) {
	probe := mutate.Probe(n, "%; ", "")
	_, startsLine := indentOf(n)
	switch inner := n.First(); {
	case n.Is("return_statement") && inner != nil:
		return mutate.Varied(n, inner, spellings), true
	case n.Field == "body" && n.Parent.Is("lambda"):
		return mutate.Varied(n, n, spellings), true
	case n.Is("return_statement", "break_statement", "continue_statement"):
		return probe, len(n.Parent.Parts()) == 1
	case n.Is("raise_statement") && startsLine:
		return mutate.Drop(n, "if not %: ", "").Rejecting(), inner != nil && !strings.HasPrefix(inner.Text(), "NotImplemented")
	case n.Is("raise_statement"):
		return probe.Rejecting(), true
	case n.Is("except_clause"):
		return catchAll(n)
	case n.Is("expression_statement") && calleeOf(n) != "", n.Is("expression_statement") && inner.Is("yield"):
		return mutate.Drop(n, "% or (", ")"), true
	case n.Is("expression_statement") && inner.Is("assignment") && declares(inner):
		// In a branch, a first value is what the branch decides.
		value := inner.Get("right")
		if value == nil || value.Is("assignment") || !n.Parent.Parent.Is("if_statement", "elif_clause", "else_clause", "except_clause", "case_clause") {
			break
		}
		return mutate.Varied(n, value, spellings), true
	case n.Is("delete_statement"), n.Is("expression_statement") && inner.Is("assignment", "augmented_assignment"):
		return mutate.Drop(n, "if not %: ", ""), startsLine && !n.Beside(1).Is(";")
	}
	return mutate.Site{}, false
}

// declares is true of an assignment that gives a name its first value. To drop it would only crash.
func declares(assignment *syntax.Node) bool {
	target, function := assignment.Get("left"), assignment.Around("function_definition")
	if target.Is("attribute") {
		return function.Get("name").Text() == "__init__" && target.Get("object").Text() == "self"
	}
	if !target.Is("identifier") {
		return !target.Is("subscript")
	}
	isIt := func(n *syntax.Node) bool { return n.Is("identifier") && n.Text() == target.Text() }
	for n := assignment.Parent; n != nil && n != function; n = n.Parent {
		for earlier := n.Beside(-1); earlier != nil; earlier = earlier.Beside(-1) {
			if isIt(earlier.First().Get("left")) || earlier.Is("parameters", "global_statement", "nonlocal_statement") && earlier.Holds(isIt) {
				return false
			}
		}
	}
	return true
}

// indentOf is what stands before a node on its line, and whether that is only space.
func indentOf(n *syntax.Node) (indent string, startsLine bool) {
	before := n.Source()[:n.Start]
	rest := strings.TrimRight(before, " \t")
	return before[len(rest):], strings.HasSuffix(rest, "\n")
}

func catchAll(clause *syntax.Node) (mutate.Site, bool) {
	caught, first := clause.First(), clause.Last().First()
	if caught.Is("as_pattern") {
		caught = caught.First()
	}
	if first == nil || !caught.Is("block") && caught.Text() != "Exception" && caught.Text() != "BaseException" {
		return mutate.Site{}, false
	}
	indent, startsLine := indentOf(first)
	last := mutate.LastPart(clause.Parent.Get("body"))
	for last.Is("with_statement") {
		last = mutate.LastPart(last.Get("body"))
	}
	return mutate.CatchAll(clause, "raise", func(on string) []lang.Splice {
		return []lang.Splice{{Offset: first.Start, Order: mutate.Outermost, Text: "if " + on + ": raise\n" + indent}}
	}, func(on string) []lang.Splice {
		if last.Is("return_statement") && last.First() != nil {
			return mutate.Outside(last.First(), "((", "), "+on+")[0]")
		} else if last.Is("expression_statement") {
			return mutate.Outside(last, "", "; "+on)
		}
		return nil
	}), startsLine
}

package javascript

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// calledFunction is the function that a call spells out and runs on the spot, as in (() => {})() and (() => {}).call(a).
func calledFunction(call *syntax.Node) *syntax.Node {
	callee := call.First()
	if method := callee.Get("property").Text(); method == "call" || method == "apply" {
		callee = callee.Get("object")
	}
	for callee.Is(seeThrough...) {
		callee = callee.First()
	}
	if callee.Is(functionKinds...) {
		return callee
	}
	return nil
}

func isCalledHere(f *syntax.Node) bool {
	call := f.Around("call_expression", "new_expression")
	return call != nil && calledFunction(call) == f
}

// isWrapper is true of an anonymous function that is part of the loading of its module, or holds the module. The
// functions inside it are the ones to empty.
func isWrapper(f *syntax.Node) bool {
	if call := outermost(f).Parent; call.Is("arguments") {
		// An emptied executor would only leave its promise waiting for ever.
		if calledFunction(call.Parent) != nil || call.Parent.Get("constructor").Text() == "Promise" {
			return true
		}
	}
	if f.Get("body").Child("function_declaration", "generator_function_declaration", "class_declaration") != nil && !takesRequest(f) {
		return true
	}
	return isAllOfModule(f) && f.Holds(func(n *syntax.Node) bool { return n.Is(functionKinds...) && ownName(n) != "" })
}

// takesRequest is true of a callback that is registered under a label and is given something, as a route's is.
func takesRequest(f *syntax.Node) bool {
	return f.Parent.Is("arguments") && labelOf(f.Parent) != "" && (f.Get("parameter") != nil || f.Get("parameters").First() != nil)
}

func isAllOfModule(f *syntax.Node) bool {
	statement := f
	for statement.Up().Up() != nil {
		statement = statement.Parent
	}
	return statement.Parent != nil && !slices.ContainsFunc(statement.Parent.Children, func(n *syntax.Node) bool {
		return n != statement && !n.Is("import_statement", "hash_bang_line", "empty_statement") && !isDirective(n)
	})
}

func isDirective(n *syntax.Node) bool { return n.Is("expression_statement") && n.First().Is("string") }

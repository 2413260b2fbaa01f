package javascript

import (
	"cmp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

const (
	// always is true in a way that no type checker sees, so the old body is checked as it was.
	always = "[].length === 0"
	// unseenReturn hides a return from TypeScript, which wants every property set on every path of a constructor.
	unseenReturn = "{ const stop: () => never = (() => {}) as () => never; stop(); return; }"
	throw        = "throw new Error(" + lang.Tripped + ");"
)

var scriptZeros = map[string]string{"string": `""`, "number": "0", "boolean": "false"}

var otherValues = strings.NewReplacer("void 0", "7", `""`, `"x"`, "0", "7", "false", "true", "[]", "[7]", "()", "(7)")

func (r *reader) edits(span lang.Span, f *syntax.Node) lang.Function {
	body, zero, answer := f.Get("body"), r.zero(f.Get("return_type").First()), r.answering(span, f)
	if !body.Is("statement_block") {
		first := func(value string) []lang.Insertion { return lang.Insert(body.Start, always+answer+" ? "+value+" : ") }
		return lang.Function{Span: span, Emptying: first(zero), Varying: first(otherValues.Replace(zero)), Tripping: first("(() => { " + throw + " })()")}
	}
	// Directives, such as 'use strict', must stay first.
	last := body.Children[0]
	for isDirective(last.Beside(1)) {
		last = last.Beside(1)
	}
	emptied, varied := "return "+zero+";", "return "+otherValues.Replace(zero)+";"
	switch {
	case f.Is("method_definition") && f.Get("name").Text() == "constructor":
		if emptied = "return;"; r.typed {
			emptied = unseenReturn
		}
		varied = emptied
		// To return before super() throws.
		if call := superCall(body); call.Up().Up() == body && call.Parent.Is("expression_statement") {
			last = call.Parent
		} else if call != nil {
			return lang.Function{Span: span, Tripping: insertAfter(last, always, throw), Doubtful: true}
		}
	case f.Get("return_type") == nil && !returnsValue(body), f.Child("set") != nil:
		emptied, varied = "return;", "return;"
	}
	return lang.Function{
		Span: span, Emptying: insertAfter(last, always+answer, emptied), Varying: insertAfter(last, always+answer, varied), Tripping: insertAfter(last, always, throw),
	}
}

// answering goes on a condition and keeps it true. If a callback's second argument is an open HTTP response, it ends
// that. Otherwise an emptied route would hang, which even a test that asserts nothing would notice.
func (r *reader) answering(span lang.Span, f *syntax.Node) string {
	parameters := f.Get("parameters").Parts()
	if !span.IsAnonymous() || len(parameters) < 2 {
		return ""
	}
	second := cmp.Or(parameters[1].Get("pattern"), parameters[1])
	if !second.Is("identifier") {
		return ""
	}
	response := "Object(" + second.Text() + ")"
	return " && [" + response + ".headersSent === false && " + response + ".end()].length"
}

// insertAfter puts a statement behind another, so that it always runs and yet leaves the rest reachable.
func insertAfter(last *syntax.Node, condition, statement string) []lang.Insertion {
	separator := " "
	if !last.Is("{") && !last.Last().Is(";") {
		separator = "; "
	}
	return lang.Insert(last.End, separator+"if ("+condition+") "+statement)
}

// zero is a value of the annotated type where that is plain. The type "never" fits any result and widens none.
func (r *reader) zero(result *syntax.Node) string {
	value := "void 0"
	switch generic := result.Get("name").Text(); {
	case !r.typed:
		return value
	case result.Is("predefined_type"):
		value = cmp.Or(scriptZeros[result.Text()], value)
	case generic == "Promise":
		value = "Promise.resolve()"
	case generic == "Array", generic == "ReadonlyArray", result.Is("array_type"):
		value = "[]"
	}
	return value + " as never"
}

func superCall(body *syntax.Node) *syntax.Node {
	for n := range body.Inside(classKinds...) {
		if n.Is("call_expression") && n.Get("function").Is("super") {
			return n
		}
	}
	return nil
}

func returnsValue(body *syntax.Node) bool {
	return body.Holds(func(n *syntax.Node) bool { return n.Is("return_statement") && n.First() != nil }, functionKinds...)
}

package python

import (
	"cmp"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// zeros gives a result by the function's annotation, or by the name of a method whose result Python checks.
var zeros = map[string]string{
	"str": `""`, "bytes": `b""`, "int": "0", "float": "0.0", "bool": "False",
	"list": "[]", "List": "[]", "Sequence": "[]", "Iterable": "[]", "Iterator": "iter(())",
	"dict": "{}", "Dict": "{}", "Mapping": "{}", "set": "set()", "Set": "set()",
	"__str__": `""`, "__repr__": `""`, "__format__": `""`, "__len__": "0", "__hash__": "0", "__int__": "0",
	"__index__": "0", "__float__": "0.0", "__bool__": "False", "__iter__": "iter(())",
}

// others gives another value of each zero's type.
var others = map[string]string{
	`""`: `"x"`, `b""`: `b"x"`, "0": "7", "0.0": "7.0", "False": "True", "[]": "[7]", "iter(())": "iter((7,))", "{}": "{7: 7}", "set()": "{7}", "None": "7",
}

func editsOfDefinition(span lang.Span, def *syntax.Node) lang.Function {
	name, result, body := def.Get("name").Text(), def.Get("return_type"), def.Get("body")
	zero := cmp.Or(zeros[name], annotatedZero(result.First()), "None")
	statement, other := "return "+zero, "return "+others[zero]
	// "except Exception" does not hide this one.
	crash := "raise BaseException(" + lang.Tripped + ")"
	if body.Holds(func(n *syntax.Node) bool { return n.Is("yield") }, "function_definition", "lambda") {
		statement, other, crash = "return; yield", "yield 7", crash+"; yield"
		if isDecorated(def, "contextmanager", "asynccontextmanager", "fixture") {
			statement = "yield" // These raise unless they get one value.
		}
	}
	if name == "__init__" || result.Text() == "None" {
		other = statement
	}
	return lang.Function{Span: span, Emptying: replaceBody(body, statement), Varying: replaceBody(body, other), Tripping: replaceBody(body, crash)}
}

func annotatedZero(result *syntax.Node) string {
	if result.Is("generic_type", "subscript") {
		result = result.First()
	}
	return zeros[result.Text()]
}

// replaceBody turns all but the docstring into comments, since no statement can share a line with a block's header.
func replaceBody(body *syntax.Node, statement string) []lang.Insertion {
	statements := body.Parts()
	if isDocstring(statements[0]) {
		statements = statements[1:]
	}
	if len(statements) == 0 {
		return nil
	}
	start := statements[0].Start
	edit := lang.Insert(start, statement+"  # ")
	for i, b := range []byte(body.Text()[start-body.Start : statements[len(statements)-1].End-body.Start]) {
		if b == '\n' {
			edit = append(edit, lang.Insertion{Offset: start + i + 1, Text: "#"})
		}
	}
	return edit
}

func editsOfLambda(span lang.Span, body *syntax.Node) lang.Function {
	first := func(value string) []lang.Insertion {
		return []lang.Insertion{{Offset: body.Start, Text: value + " ("}, {Offset: body.End, Text: ")"}}
	}
	return lang.Function{Span: span, Emptying: first("None and"), Varying: first("7 or"), Tripping: first("1 // 0 and")}
}

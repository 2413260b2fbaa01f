package java

import (
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// The "if" of each statement keeps the old body reachable, as the compiler demands. "catch (Exception e)" does not
// hide an Error.
const crash = " if (true) throw new java.lang.Error(" + lang.Tripped + ");"

func returning(value string) string { return " if (true) return " + value + ";" }

func (r *reader) edits(n *syntax.Node) lang.Function {
	body := n.Get("body")
	put := func(statement string) []lang.Insertion { return lang.Insert(body.Start+1, statement) }
	switch n.Kind {
	case "compact_constructor_declaration": // It may not return.
		return lang.Function{Emptying: append(put(" if (false) {"), lang.Insert(body.Last().Start, "} ")...), Tripping: put(crash)}
	case "constructor_declaration":
		return r.editsOfConstructor(n)
	case "lambda_expression":
		return r.editsOfLambda(n)
	}
	result := r.valueOf(n.Get("type"), n.Get("dimensions"))
	return lang.Function{Emptying: put(returning(result.zero)), Varying: put(returning(result.other)), Tripping: put(crash)}
}

// editsOfConstructor returns after this() or super(), with every final field set.
func (r *reader) editsOfConstructor(constructor *syntax.Node) lang.Function {
	body := constructor.Get("body")
	at, call := body.Start+1, body.Child("explicit_constructor_invocation")
	if call != nil {
		at = call.End
	}
	setting := ""
	if !call.Get("constructor").Is("this") {
		setting = r.settingFinals(constructor.Parent)
	}
	return lang.Function{Emptying: lang.Insert(at, " if (true) { "+setting+"return; }"), Tripping: lang.Insert(at, crash)}
}

// settingFinals gives zero to a record's components, and to the final fields that only a constructor sets.
func (r *reader) settingFinals(members *syntax.Node) string {
	var setting strings.Builder
	initialized := map[string]bool{}
	set := func(variable, t *syntax.Node) {
		if name := variable.Get("name").Text(); !initialized[name] {
			setting.WriteString("this." + name + " = " + r.valueOf(t, variable.Get("dimensions")).zero + "; ")
		}
	}
	for _, component := range members.Parent.Get("parameters").Parts() {
		if component.Is("spread_parameter") {
			set(component.Child("variable_declarator"), nil)
		} else {
			set(component, component.Get("type"))
		}
	}
	for _, member := range members.Children {
		if !member.Is("block") {
			continue
		}
		for n := range member.Inside() {
			if left := n.Get("left"); n.Is("assignment_expression") {
				initialized[strings.TrimPrefix(left.Text(), "this.")] = true
			}
		}
	}
	for _, field := range members.Children {
		if !field.Is("field_declaration") || !hasModifier(field, "final") || hasModifier(field, "static") {
			continue
		}
		for _, variable := range field.Children {
			if variable.Is("variable_declarator") && variable.Get("value") == nil {
				set(variable, field.Get("type"))
			}
		}
	}
	return setting.String()
}

func (r *reader) editsOfLambda(lambda *syntax.Node) lang.Function {
	body := lambda.Get("body")
	result, known := r.resultOfLambda(lambda)
	if !known && body.Is("block") {
		// A block that returns no value is void, unless it may never end.
		known = !body.Holds(func(n *syntax.Node) bool {
			return n.Is("return_statement") && n.First() != nil || n.Is("throw_statement", "while_statement", "for_statement", "do_statement")
		}, "lambda_expression", "class_body")
	}
	put := func(statement string) []lang.Insertion {
		if body.Is("block") {
			return lang.Insert(body.Start+1, statement)
		}
		if result != nothing {
			statement += " return"
		}
		return []lang.Insertion{{Offset: body.Start, Text: "{" + statement + " "}, {Offset: body.End, Text: "; }"}}
	}
	if !known {
		return lang.Function{Doubtful: true}
	}
	return lang.Function{Emptying: put(returning(result.zero)), Varying: put(returning(result.other)), Tripping: put(crash)}
}

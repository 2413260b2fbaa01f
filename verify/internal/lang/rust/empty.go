package rust

import (
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// Every statement here compiles without a warning, and the "if" keeps the old body reachable.
const crash = " if true { panic!(" + lang.Tripped + "); }"

func returning(value string) string { return " if true { return " + value + "; }" }

// probe returns the Default of the type TYPE, or Ok with one, and does nothing if there is none. The compiler takes the
// first of the three methods whose bounds hold. A leading underscore keeps the other two from being called unused.
const probe = ` #[allow(unused_extern_crates, unused_qualifications)] { extern crate core as _core; ` +
	`use _core::{default::Default as _D, option::Option as _O, result::Result as _R}; struct _P<T>([T; 0]); ` +
	`impl<T: _D> _P<T> { fn _zero(&self) -> _O<T> { _O::Some(T::default()) } } ` +
	`trait _Ok<T> { fn _zero(&self) -> _O<T>; } ` +
	`impl<T: _D, E> _Ok<_R<T, E>> for _P<_R<T, E>> { fn _zero(&self) -> _O<_R<T, E>> { _O::Some(_R::Ok(T::default())) } } ` +
	`trait _No<T> { fn _zero(&self) -> _O<T> { _O::None } } impl<T> _No<T> for &_P<T> {} ` +
	`if let _O::Some(zero) = (&_P::<TYPE>([]))._zero() { return zero; } }`

func (r *reader) editsOfFunction(f *syntax.Node) lang.Function {
	body, result := f.Get("body"), f.Get("return_type")
	last := body.Children[0]
	for last.Beside(1).Is("inner_attribute_item") {
		last = last.Beside(1)
	}
	put := func(statement string) []lang.Insertion { return lang.Insert(last.End, statement) }
	isConst := f.Child("function_modifiers").Child("const") != nil
	switch {
	case isConst && slices.ContainsFunc(f.Get("parameters").Parts(), mayNeedDrop):
		return lang.Function{Tripping: put(crash), Doubtful: true}
	case returnsReceiver(f):
		return lang.Function{Emptying: put(returning("self")), Tripping: put(crash)}
	case isPlainIterator(result) && !body.Holds(func(n *syntax.Node) bool { return n.Text() == "return" }, "closure_expression", "function_item"):
		// All paths must give one type, so the old body stays as the branch that is not taken.
		return lang.Function{Tripping: put(crash), Emptying: append(
			put(" let _items = if true { None } else { Some({ let () = ();"), lang.Insert(body.Last().Start, "}) }; _items.into_iter().flatten() ")...)}
	case f.Get("name").Text() == "fmt" && strings.HasSuffix(result.Text(), "Result"):
		return lang.Function{Emptying: put(returning("Ok(())")), Tripping: put(crash)}
	}
	return r.editsByType(result, isConst, put)
}

// editsByType makes a body return a value of its result, which is nil for none.
func (r *reader) editsByType(result *syntax.Node, isConst bool, put func(string) []lang.Insertion) lang.Function {
	edits := lang.Function{Emptying: put(" if true { return; }"), Tripping: put(crash)}
	if result == nil {
		return edits
	}
	switch v := (&speller{types: r.types, isConst: isConst}).value(result); {
	case v.zero != "":
		edits.Emptying, edits.Varying, edits.Doubtful = put(returning(v.zero)), put(returning(v.other)), v.arbitrary
	case !isConst && r.canProbe(result):
		edits.Emptying, edits.Doubtful = put(strings.Replace(probe, "TYPE", result.Line(), 1)), true
	default:
		edits.Emptying, edits.Doubtful = nil, true
	}
	return edits
}

// canProbe is false of a type that an expression cannot name, and of one whose Default might lead back here.
func (r *reader) canProbe(result *syntax.Node) bool {
	impl := result.Around("impl_item")
	rulesOut := func(n *syntax.Node) bool {
		return n.Is("abstract_type", "never_type", "macro_invocation") || r.ownDefault[n.Text()] || n.Text() == "Self" && r.ownDefault[typeName(impl.Get("type"))]
	}
	return !rulesOut(result) && !result.Holds(rulesOut)
}

// mayNeedDrop is true of a parameter that a const fn might not be allowed to leave unused.
func mayNeedDrop(parameter *syntax.Node) bool {
	return parameter.Child("&") == nil && !parameter.Get("type").Is("primitive_type", "reference_type")
}

// returnsReceiver is true of a builder's method, which does nothing when it hands its receiver back.
func returnsReceiver(f *syntax.Node) bool {
	receiver, result := f.Get("parameters").Child("self_parameter"), f.Get("return_type")
	if receiver == nil || result == nil {
		return false
	}
	if receiver.Child("&") != nil {
		if !result.Is("reference_type") || result.Child("lifetime") != nil || result.Child("mutable_specifier") != nil && receiver.Child("mutable_specifier") == nil {
			return false
		}
		result = result.Get("type")
	}
	return result.Text() == "Self" || result.Text() == f.Around("impl_item").Get("type").Text()
}

// isPlainIterator is true of an "impl Iterator" that promises nothing that flattening would lose.
func isPlainIterator(result *syntax.Node) bool {
	if !result.Is("abstract_type", "bounded_type") {
		return false
	}
	traits := traitsOf(result)
	return slices.ContainsFunc(traits, func(name string) bool { return strings.HasSuffix(name, "Iterator") }) &&
		!slices.ContainsFunc(traits, func(name string) bool {
			return name != "Iterator" && name != "IntoIterator" && name != "DoubleEndedIterator"
		})
}

func traitsOf(bounds *syntax.Node) []string {
	if bounds.Is("lifetime", "use_bounds") {
		return nil
	}
	if !bounds.Is("abstract_type", "bounded_type") {
		return []string{typeName(bounds)}
	}
	var traits []string
	for _, bound := range bounds.Parts() {
		traits = append(traits, traitsOf(bound)...)
	}
	return traits
}

func (r *reader) editsOfClosure(closure *syntax.Node) lang.Function {
	body := closure.Get("body")
	put := func(statement string) []lang.Insertion {
		if body.Is("block") && body.Children[0].Is("{") {
			return lang.Insert(body.Start+1, statement)
		}
		return []lang.Insertion{{Offset: body.Start, Text: "{" + statement + " let _result = "}, {Offset: body.End, Text: "; _result }"}}
	}
	result, known := resultOfClosure(closure)
	if !known {
		return lang.Function{Tripping: put(crash), Doubtful: true}
	}
	return r.editsByType(result, false, put)
}

// resultOfClosure is as the closure spells it out, or else as the type of its static or constant does.
func resultOfClosure(closure *syntax.Node) (result *syntax.Node, known bool) {
	if result := closure.Get("return_type"); result != nil {
		return result, true
	}
	item := closure.Around("static_item", "const_item")
	declared := item.Get("type")
	if arguments := typeArguments(declared); strings.HasPrefix(typeName(declared), "Lazy") && len(arguments) > 0 {
		return arguments[0], closure.Up().Up() == item.Get("value")
	}
	var signatures []*syntax.Node
	for n := range item.Inside("function_type", "closure_expression") {
		if n.Is("function_type") {
			signatures = append(signatures, n)
		}
	}
	if len(signatures) != 1 {
		return nil, false
	}
	return signatures[0].Get("return_type"), true
}

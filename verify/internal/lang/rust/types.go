package rust

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// types is what one file says about its own types.
type types struct {
	declared map[declaration]*syntax.Node
	// ownDefault names those whose Default is written by hand. It may call the very function that is emptied.
	ownDefault map[string]bool
}

// declaration is a name in a module, which is nil at the top, or in an impl.
type declaration struct {
	in   *syntax.Node
	name string
}

func typesOf(root *syntax.Node) types {
	t := types{map[declaration]*syntax.Node{}, map[string]bool{}}
	for n := range root.Inside("function_item") {
		switch {
		case n.Is("struct_item", "enum_item", "type_item"):
			key := declaration{n.Around("mod_item", "impl_item"), n.Get("name").Text()}
			// Of two with one name, only the compiler knows which one counts.
			if _, twice := t.declared[key]; twice {
				n = root
			}
			t.declared[key] = n
		case n.Is("impl_item") && typeName(n.Get("trait")) == "Default":
			t.ownDefault[typeName(n.Get("type"))] = true
		}
	}
	return t
}

// typeName is a type's last name, without its path, arguments or reference.
func typeName(t *syntax.Node) string {
	for t.Is("generic_type", "reference_type") {
		t = t.Get("type")
	}
	return cmp.Or(t.Get("name"), t).Line()
}

func typeArguments(t *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(t.Get("type_arguments").Parts(), func(n *syntax.Node) bool { return n.Is("lifetime") })
}

// value is an expression for the zero of a type, and one for another value of it. The zero value stands for none.
type value struct {
	zero, other string
	// arbitrary says that the type has no zero, and this is only one of its values.
	arbitrary bool
}

func same(text string) value { return value{zero: text, other: text} }

func (v value) between(before, after string) value {
	if v.zero != "" {
		v.zero, v.other = before+v.zero+after, before+v.other+after
	}
	return v
}

const byDefault = "Default::default()"

var (
	primitives = map[string]value{
		"bool": {zero: "false", other: "true"}, "char": {zero: `'\0'`, other: "'x'"}, "f32": {zero: "0.0", other: "7.0"}, "f64": {zero: "0.0", other: "7.0"},
	}
	// alwaysDefault are the standard types that have a Default whatever they hold.
	alwaysDefault = regexp.MustCompile(`^(Vec|VecDeque|LinkedList|BinaryHeap|(Hash|BTree)(Map|Set)|String|OsString|PathBuf|PhantomData)$`)
)

// speller finds the zero of one function's result.
type speller struct {
	types
	// isConst rules out calls of traits.
	isConst bool
	// steps bounds the work, since types may hold each other.
	steps int
}

func (s *speller) value(t *syntax.Node) value {
	if s.steps++; s.steps > 200 {
		return value{}
	}
	switch inner := t.Get("type"); {
	case t.Is("unit_type"):
		return same("()")
	case t.Is("primitive_type") && t.Text() != "str":
		return cmp.Or(primitives[t.Text()], value{zero: "0", other: "7"})
	case t.Is("tuple_type"):
		return s.joined(t.Parts(), func(part *syntax.Node) value { return s.value(part).between("", ",") }).between("(", ")")
	case t.Is("array_type") && t.Get("element").Is("primitive_type") && t.Get("length") != nil:
		return s.value(t.Get("element")).between("[", "; "+t.Get("length").Line()+"]")
	case t.Is("reference_type") && inner.Text() == "str" && t.Child("mutable_specifier") == nil:
		return value{zero: `""`, other: `"x"`}
	case t.Is("reference_type") && inner.Is("array_type") && inner.Get("length") == nil && t.Child("mutable_specifier") == nil:
		return same("&[]")
	case t.Is("type_identifier", "scoped_type_identifier", "generic_type"):
		return s.named(t)
	}
	return value{}
}

func (s *speller) joined(parts []*syntax.Node, spell func(*syntax.Node) value) value {
	var all value
	for _, part := range parts {
		v := spell(part)
		if v.zero == "" {
			return value{}
		}
		all = value{all.zero + v.zero, all.other + v.other, all.arbitrary || v.arbitrary}
	}
	return all
}

func (s *speller) named(t *syntax.Node) value {
	name, arguments, impl := typeName(t), typeArguments(t), t.Around("impl_item")
	var own *syntax.Node
	switch path := cmp.Or(t.Get("type"), t).Get("path"); {
	case name == "Self":
		return s.value(impl.Get("type"))
	case path == nil:
		own = s.declared[declaration{t.Around("mod_item"), name}]
	case path.Text() == "Self" && impl != nil:
		own = s.declared[declaration{impl, name}]
	}
	var first value
	if len(arguments) > 0 {
		first = s.value(arguments[0])
	}
	switch {
	case own.Is("type_item") && own.Get("type_parameters") == nil:
		return s.value(own.Get("type"))
	case own != nil && !own.Is("type_item"):
		return s.ofOwn(own, name)
	case name == "Option":
		return value{zero: "None", other: cmp.Or(first.between("Some(", ")").other, "None")}
	case name == "Result" && len(arguments) > 0:
		return first.between("Ok(", ")")
	case strings.HasSuffix(t.Text(), "fmt::Result"):
		return same("Ok(())")
	case s.isConst || own != nil:
	case name == "String", name == "Cow" && len(arguments) == 1 && arguments[0].Text() == "str":
		return value{zero: byDefault, other: `"x".into()`}
	case name == "Vec" && first.zero != "":
		return value{zero: byDefault, other: "Some(" + first.other + ").into_iter().collect()"}
	case alwaysDefault.MatchString(name):
		return same(byDefault)
	}
	return value{}
}

// ofOwn builds a struct or an enum that the file declares.
func (s *speller) ofOwn(item *syntax.Node, name string) value {
	_, attributes := attributesOf(item)
	derived := slices.ContainsFunc(attributes, func(a *syntax.Node) bool {
		return a.First().Text() == "derive" && a.Holds(func(n *syntax.Node) bool { return n.Text() == "Default" })
	})
	switch body := item.Get("body"); {
	case item.Broken || body.Holds(func(n *syntax.Node) bool { return n.Is("attribute") && n.First().Text() == "cfg" }):
	case derived && !s.isConst && item.Get("type_parameters") == nil:
		return same(byDefault)
	case item.Is("enum_item"):
		for _, variant := range body.Parts() {
			if variant.Is("enum_variant") && variant.Get("body") == nil {
				only := name + "::" + variant.Get("name").Text()
				return value{only, only, true}
			}
		}
	case item.Is("struct_item"):
		return s.ofStruct(body, name)
	}
	return value{}
}

func (s *speller) ofStruct(body *syntax.Node, name string) value {
	fields := slices.DeleteFunc(body.Parts(), func(n *syntax.Node) bool { return n.Is("attribute_item", "visibility_modifier") })
	if len(fields) == 0 {
		return same(name + " {}")
	}
	if body.Is("ordered_field_declaration_list") {
		return s.joined(fields, func(field *syntax.Node) value { return s.value(field).between("", ",") }).between(name+"(", ")")
	}
	return s.joined(fields, func(field *syntax.Node) value {
		return s.value(field.Get("type")).between(field.Get("name").Text()+": ", ",")
	}).between(name+" {", "}")
}

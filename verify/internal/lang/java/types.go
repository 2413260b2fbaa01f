package java

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// value is an expression for the zero of a type, and one for another value of it where that is plain.
type value struct{ zero, other string }

var (
	// nothing is the result of a void method.
	nothing = value{}
	null    = value{"null", "null"}
)

// values has the types that need no import.
var values = map[string]value{
	"void": nothing, "String": {`""`, `"x"`}, "CharSequence": {`""`, `"x"`},
	"boolean": {"false", "true"}, "Boolean": {"false", "true"}, "char": {`'\0'`, "'x'"}, "Character": {`'\0'`, "'x'"},
	"byte": {"(byte) 0", "(byte) 7"}, "Byte": {"(byte) 0", "(byte) 7"}, "short": {"(short) 0", "(short) 7"}, "Short": {"(short) 0", "(short) 7"},
	"int": {"0", "7"}, "Integer": {"0", "7"}, "long": {"0L", "7L"}, "Long": {"0L", "7L"},
	"float": {"0f", "7f"}, "Float": {"0f", "7f"}, "double": {"0d", "7d"}, "Double": {"0d", "7d"},
}

// empties has the library's types whose zero is not null, on which even a test that asserts nothing could crash.
var empties = map[string]string{
	"java.util.List": "new java.util.ArrayList<>()", "java.util.ArrayList": "new java.util.ArrayList<>()",
	"java.util.Collection": "new java.util.ArrayList<>()", "java.lang.Iterable": "new java.util.ArrayList<>()",
	"java.util.Set": "new java.util.HashSet<>()", "java.util.HashSet": "new java.util.HashSet<>()",
	"java.util.Map": "new java.util.HashMap<>()", "java.util.HashMap": "new java.util.HashMap<>()",
	"java.util.Iterator": "java.util.Collections.emptyIterator()", "java.util.stream.Stream": "java.util.stream.Stream.empty()",
	"java.util.Optional": "java.util.Optional.empty()", "java.util.OptionalInt": "java.util.OptionalInt.empty()",
	"java.util.OptionalLong": "java.util.OptionalLong.empty()", "java.util.OptionalDouble": "java.util.OptionalDouble.empty()",
	"java.math.BigDecimal": "java.math.BigDecimal.ZERO", "java.math.BigInteger": "java.math.BigInteger.ZERO",
}

// types is what one file says about the names of types.
type types struct {
	// imported has the full name of each type that is imported by name, and packages are imported whole.
	imported map[string]string
	packages []string
	declared map[string]*syntax.Node
}

func typesOf(root *syntax.Node) types {
	t := types{map[string]string{}, []string{"java.lang"}, map[string]*syntax.Node{}}
	for n := range root.Inside("block", "constructor_body") {
		switch {
		case n.Is("import_declaration") && n.Child("asterisk") != nil:
			t.packages = append(t.packages, n.First().Text())
		case n.Is("import_declaration"):
			t.imported[n.First().Get("name").Text()] = n.First().Text()
		case n.Is(classKinds...):
			t.declared[n.Get("name").Text()] = n
		}
	}
	return t
}

// typeName is a type's last name, without its package or arguments.
func typeName(t *syntax.Node) string {
	name := rawType(t).Text()
	return name[strings.LastIndex(name, ".")+1:]
}

func rawType(t *syntax.Node) *syntax.Node {
	if t.Is("generic_type") {
		return t.First()
	}
	return t
}

// valueOf takes the type of a method or a field, which may have brackets after its name too.
func (ts types) valueOf(t, dimensions *syntax.Node) value {
	name := rawType(t).Text()
	plain, isPlain := values[name]
	switch element := t.Get("element"); {
	case dimensions != nil || ts.declared[name] != nil:
		return null
	case isPlain:
		return plain
	case element != nil && values[element.Text()] != nothing:
		empty := "new " + t.Line() + " {}"
		return value{empty, empty}
	}
	empty := empties[cmp.Or(ts.imported[name], name)]
	for _, in := range ts.packages {
		if ts.imported[name] == "" {
			empty = cmp.Or(empty, empties[in+"."+name])
		}
	}
	return value{cmp.Or(empty, "null"), cmp.Or(empty, "null")}
}

// The names of the library's functional interfaces tell their results.
var (
	givesNothing = regexp.MustCompile(`^(Runnable|(Bi|(Obj)?(Int|Long|Double))?Consumer)$`)
	givesBoolean = regexp.MustCompile(`^((Bi|Int|Long|Double)?Predicate|BooleanSupplier)$`)
	givesNumber  = regexp.MustCompile(`^(?:(?:Int|Long|Double)?To(Int|Long|Double)(?:Bi)?Function|(Int|Long|Double)(?:Supplier|(?:Un|Bin)aryOperator))$`)
	givesLast    = regexp.MustCompile(`^((Bi|Int|Long|Double)?Function|Supplier|Callable|(Un|Bin)aryOperator)$`)
)

// resultOf is the result of a lambda of some type. It is false for an interface that only another file describes.
func (ts types) resultOf(t *syntax.Node) (value, bool) {
	name := typeName(t)
	arguments := t.Child("type_arguments").Parts()
	switch number := givesNumber.FindStringSubmatch(name); {
	case ts.declared[name] != nil:
		for _, method := range ts.declared[name].Get("body").Parts() {
			if method.Is("method_declaration") && method.Get("body") == nil {
				return ts.valueOf(method.Get("type"), method.Get("dimensions")), true
			}
		}
	case givesNothing.MatchString(name):
		return nothing, true
	case givesBoolean.MatchString(name):
		return values["boolean"], true
	case name == "Comparator":
		return values["int"], true
	case number != nil:
		return values[strings.ToLower(number[1]+number[2])], true
	case givesLast.MatchString(name) && len(arguments) > 0:
		return ts.valueOf(arguments[len(arguments)-1], nil), true
	}
	return nothing, false
}

// resultOfLambda goes by the type of its variable, of the elements of that, or of the parameter of its enum's constructor.
func (ts types) resultOfLambda(lambda *syntax.Node) (value, bool) {
	if constant := lambda.Up().Up(); constant.Is("enum_constant") {
		members := constant.Parent.Child("enum_body_declarations").Parts()
		members = slices.DeleteFunc(members, func(n *syntax.Node) bool {
			return !n.Is("constructor_declaration") || len(n.Get("parameters").Parts()) != len(lambda.Parent.Parts())
		})
		if at := slices.Index(lambda.Parent.Parts(), lambda); len(members) == 1 {
			return ts.resultOf(members[0].Get("parameters").Parts()[at].Get("type"))
		}
		return nothing, false
	}
	variable := lambda.Around("variable_declarator")
	declared := variable.Up().Get("type")
	arguments := declared.Child("type_arguments").Parts()
	switch holder := lambda.Up().Up(); {
	case lambda.Parent == variable:
		return ts.resultOf(declared)
	case lambda.Parent.Is("array_initializer"):
		return ts.resultOf(declared.Get("element"))
	case holder.Is("method_invocation") && slices.Contains([]string{"of", "asList", "entry"}, holder.Get("name").Text()) && len(arguments) > 0:
		return ts.resultOf(arguments[len(arguments)-1])
	}
	return nothing, false
}

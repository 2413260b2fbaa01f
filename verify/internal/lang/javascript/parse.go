package javascript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// reader reads JavaScript and TypeScript. It knows the shapes of functions, classes and types, and steps
// over everything else.
type reader struct {
	lang.File
	tokens
	dialect
	// annotations leads from the "=" after a variable's type back to its ":".
	annotations map[int]int
}

// scope is the bracket that the reader is in.
type scope struct {
	name    string
	isClass bool
	// result is the name that the result of this call is given to.
	result string
}

// callable is a function of any form, as indexes of tokens.
type callable struct {
	name        string
	first, last int
	parameters  int
	// result is the annotated result type, if any.
	result syntax.Tokens
	// body is a brace, or the start of an arrow's expression.
	body int
}

var untyped = []string{".js", ".jsx", ".mjs", ".cjs", "node"}

func parse(form string, src []byte) (lang.File, bool) {
	d := dialect{typed: !slices.Contains(untyped, form)}
	d.jsx = !d.typed || form == ".tsx"
	ts, ok := lex(string(src), d)
	if !ok {
		return lang.File{}, false
	}
	r := reader{tokens: ts, dialect: d, annotations: map[int]int{}}
	r.walk(0, len(ts.Tokens), scope{})
	for i := range ts.Tokens {
		if test, ok := ts.scriptTest(i); ok {
			r.Tests = append(r.Tests, test)
		}
		if ts.impliesSemicolon(i) {
			r.Words = append(r.Words, ";")
		}
		if i < len(ts.Tokens)-1 || !ts.Is(i, ";") {
			r.Words = syntax.AppendWord(r.Words, ts.At(i).Spelling())
		}
	}
	return r.File, true
}

func (r *reader) walk(from, to int, in scope) {
	for i := from; i < to; {
		i = max(i+1, r.step(i, in))
	}
}

// step reads what begins at i, and returns where to go on.
func (r *reader) step(i int, in scope) int {
	if next := r.afterTypes(i, in); next > i {
		return next
	}
	if f, ok := r.callableAt(i, in); ok {
		return r.visit(r.wrapped(f, in), in)
	}
	if next := r.boundCall(i, in); next > i {
		return next
	}
	switch {
	case r.Is(i, "class") && !r.Is(i-1, ".") && (r.At(i+1).Kind == syntax.Word && !r.StartsLine(i+1) || r.Is(i+1, "{")):
		name := r.boundName(i)
		if !r.Is(i+1, "{", "extends") {
			name = r.At(i + 1).Text
		}
		body := r.bodyOf(i)
		r.walk(body+1, r.At(body).Partner, scope{name: syntax.Qualify(in.name, name), isClass: true})
		return r.After(body)
	case r.Is(i, "{", "[", "(") && (!in.isClass || !r.Is(i, "(")):
		name := r.boundName(i)
		if r.Is(i-2, "namespace") {
			name = r.At(i - 1).Text
		}
		r.walk(i+1, r.At(i).Partner, scope{name: syntax.Qualify(in.name, name)})
	}
	return r.After(i)
}

func (r *reader) afterTypes(i int, in scope) int {
	if !r.typed {
		return i
	}
	binding := r.At(i - 1).Partner
	if r.Is(i, ":") && (in.isClass || r.Is(binding-1, "const", "let", "var") || r.Is(i-1, "!")) {
		end := r.afterType(i + 1)
		r.annotations[end] = i
		return end
	}
	return r.afterTypeOnly(i)
}

// visit records a named function. One with no name, or called on the spot, is a wrapper around others.
func (r *reader) visit(f callable, in scope) int {
	end := f.last + 1
	calledHere := r.Is(end, "(", ".") && !r.StartsLine(end) ||
		r.Is(f.first-1, "(") && r.Is(end, ")") && r.Is(end+1, "(", ".") && (r.StartsLine(f.first-1) || !r.endsValue(f.first-2))
	switch {
	case f.body > f.last: // an overload
	case f.name == "" || calledHere:
		return f.body
	default:
		span := r.Span(syntax.Qualify(in.name, f.name), f.first, f.last)
		zero := r.zero(f.result)
		r.Functions = append(r.Functions, lang.Function{
			Span: span, Emptying: r.returning(f, zero), Varying: r.returning(f, otherValues.Replace(zero)), Tripping: r.tripping(f),
		})
	}
	return end
}

func (r *reader) callableAt(i int, in scope) (callable, bool) {
	if r.Is(i, "function") && !r.Is(i-1, ".") && !r.Is(i+1, ":") {
		return r.keywordFunction(i)
	}
	if f, ok := r.arrow(i); ok {
		return f, true
	}
	return r.method(i, in)
}

// signature reads from the type parameters at i to the end of a block. With no block, it ends before f.body.
func (r *reader) signature(first, i int) (callable, bool) {
	f := callable{first: first, parameters: r.afterAngles(i)}
	if !r.Is(f.parameters, "(") {
		return f, false
	}
	if f.body = r.After(f.parameters); r.typed && r.Is(f.body, ":") {
		end := min(r.afterType(f.body+1), len(r.Tokens))
		f.result, f.body = r.Tokens[f.body+1:end], end
	}
	if f.last = f.body - 1; r.Is(f.body, "{") {
		f.last = r.At(f.body).Partner
	}
	return f, true
}

func (r *reader) withAsync(i int) int {
	if r.Is(i-1, "async") {
		return i - 1
	}
	return i
}

func (r *reader) keywordFunction(keyword int) (callable, bool) {
	i, name := keyword+1, ""
	if r.Is(i, "*") {
		i++
	}
	if r.At(i).Kind == syntax.Word {
		name = r.At(i).Text
		i++
	}
	f, ok := r.signature(r.withAsync(keyword), i)
	if f.name = cmp.Or(r.boundName(f.first), name); f.name == "default" {
		f.name = cmp.Or(name, f.name)
	}
	return f, ok
}

func (r *reader) arrow(i int) (callable, bool) {
	f, ok := r.signature(r.withAsync(i), i)
	if !ok && r.At(i).Kind == syntax.Word {
		f.body, ok = i+1, true
	}
	if !ok || !r.Is(f.body, "=>") || f.body+1 == len(r.Tokens) {
		return f, false
	}
	f.body++
	f.name, f.last = r.boundName(f.first), r.After(f.body)-1
	if f.name != "" && !r.Is(f.body, "{") {
		f.last = r.expressionEnd(f.body) - 1
	}
	return f, true
}

var memberModifiers = []string{"async", "*", "get", "set", "static", "public", "private", "protected", "override"}

func (r *reader) method(key int, in scope) (callable, bool) {
	if r.At(key).Kind == syntax.Mark && !r.Is(key, "[") {
		return callable{}, false
	}
	f, ok := r.signature(key, r.After(key))
	if !ok || !r.Is(f.body, "{") {
		return f, false
	}
	for r.Is(f.first-1, memberModifiers...) {
		f.first--
	}
	f.name = r.keyName(r.After(key) - 1)
	return f, in.isClass || r.Is(f.first-1, "{", ",") && !r.Is(key, "if", "for", "while", "switch", "with")
}

// boundName is the variable, property or key that the value at i is given to.
func (r *reader) boundName(i int) string {
	switch {
	case r.Is(i-1, "default"):
		return "default"
	case r.Is(i-1, ":") && r.Is(r.At(i-2).Partner-1, "{", ","):
		return r.keyName(i - 2)
	case !r.Is(i-1, "="):
		return ""
	}
	last := cmp.Or(r.annotations[i-1], i-1) - 1
	if r.Is(last, "?", "!") {
		last--
	}
	names := []string{r.keyName(last)}
	for ; r.Is(last-1, "."); last -= 2 {
		if !r.Is(last-2, "prototype", "exports", "module", "this") {
			names = append(names, r.keyName(last-2))
		}
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// keyName spells the name, string or [computed key] that ends at last.
func (r *reader) keyName(last int) string {
	t := r.At(last)
	switch {
	case t.Text == "]":
		return "[" + strings.Trim(r.At(last-1).Text, `'"`) + "]"
	case t.Kind == syntax.Quoted:
		return t.Text[1 : len(t.Text)-1]
	case t.Kind == syntax.Word:
		return t.Text
	}
	return ""
}

func (r *reader) expressionEnd(i int) int {
	for start := i; i < len(r.Tokens) && !r.Is(i, ",", ";", ")", "]", "}") && (i == start || !r.impliesSemicolon(i)); {
		if r.typed {
			i = max(r.After(i), r.afterTypeOnly(i))
		} else {
			i = r.After(i)
		}
	}
	return i
}

// impliesSemicolon reports whether the line break before i ends a statement.
func (ts tokens) impliesSemicolon(i int) bool {
	if !ts.StartsLine(i) || ts.Is(i, ";", "}") {
		return false
	}
	begins := ts.At(i).Kind == syntax.Word && !ts.Is(i, "in", "instanceof", "else", "catch", "finally") ||
		ts.At(i).Kind == syntax.Quoted || ts.Is(i, "++", "--", "!", "@")
	afterCondition := ts.Is(i-1, ")") && ts.Is(ts.At(i-1).Partner-1, "if", "for", "while")
	return ts.Is(i-1, "return", "yield") || begins && ts.endsValue(i-1) && !afterCondition
}

var titleEscapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, "\\`", "`")

func (ts tokens) scriptTest(first int) (lang.Span, bool) {
	if !ts.Is(first, "it", "test", "xit", "xtest", "fit", "specify") || ts.Is(first-1, ".") && !ts.Is(first-2, "t", "tap", "Deno") {
		return lang.Span{}, false
	}
	i := first + 1
	for ts.Is(i, ".") {
		switch {
		case ts.Is(i+1, "each", "for", "skipIf", "runIf"):
			i = ts.After(ts.afterAngles(i + 2))
		case ts.Is(i+1, "skip", "only", "todo", "concurrent", "sequential", "serial", "failing", "fails", "fixme"):
			i += 2
		default:
			return lang.Span{}, false
		}
	}
	title := ts.At(i + 1)
	if !ts.Is(i, "(") || title.Kind != syntax.Quoted && !strings.HasPrefix(title.Text, "`") {
		return lang.Span{}, false
	}
	return ts.Span(titleEscapes.Replace(title.Text[1:len(title.Text)-1]), first, ts.At(i).Partner), true
}

package code

import (
	"cmp"
	"slices"
	"strings"
)

// scriptReader reads JavaScript and TypeScript. It knows the shapes of functions, classes and types, and steps
// over everything else.
type scriptReader struct {
	file
	tokens
	dialect
	// annotations leads from the "=" after a variable's type back to its ":".
	annotations map[int]int
}

// scope is the bracket that the reader is in.
type scope struct {
	name    string
	isClass bool
}

// callable is a function of any form, as indexes of tokens.
type callable struct {
	name        string
	first, last int
	parameters  int
	// result is the annotated result type, if any.
	result tokens
	// body is a brace, or the start of an arrow's expression.
	body int
}

func readScript(src string, d dialect) (file, bool) {
	ts, ok := lexScript(src, d)
	if !ok {
		return file{}, false
	}
	r := scriptReader{tokens: ts, dialect: d, annotations: map[int]int{}}
	r.walk(0, len(ts), scope{})
	for i := range ts {
		if test, ok := ts.scriptTest(i); ok {
			r.tests = append(r.tests, test)
		}
		if ts.impliesSemicolon(i) {
			r.words = append(r.words, ";")
		}
		if i < len(ts)-1 || !ts.is(i, ";") {
			r.words = appendWord(r.words, ts[i].spelling())
		}
	}
	return r.file, true
}

func (r *scriptReader) walk(from, to int, in scope) {
	for i := from; i < to; {
		i = max(i+1, r.step(i, in))
	}
}

// step reads what begins at i, and returns where to go on.
func (r *scriptReader) step(i int, in scope) int {
	if next := r.afterTypes(i, in); next > i {
		return next
	}
	if f, ok := r.callableAt(i, in); ok {
		return r.visit(f, in)
	}
	switch {
	case r.is(i, "class") && !r.is(i-1, ".") && (r.at(i+1).kind == word && !r.startsLine(i+1) || r.is(i+1, "{")):
		name := r.boundName(i)
		if !r.is(i+1, "{", "extends") {
			name = r.at(i + 1).text
		}
		body := r.bodyOf(i)
		r.walk(body+1, r.at(body).partner, scope{qualify(in.name, name), true})
		return r.after(body)
	case r.is(i, "{", "[", "(") && (!in.isClass || !r.is(i, "(")):
		name := r.boundName(i)
		if r.is(i-2, "namespace") {
			name = r.at(i - 1).text
		}
		r.walk(i+1, r.at(i).partner, scope{name: qualify(in.name, name)})
	}
	return r.after(i)
}

func (r *scriptReader) afterTypes(i int, in scope) int {
	if !r.typed {
		return i
	}
	binding := r.at(i - 1).partner
	if r.is(i, ":") && (in.isClass || r.is(binding-1, "const", "let", "var") || r.is(i-1, "!")) {
		end := r.afterType(i + 1)
		r.annotations[end] = i
		return end
	}
	return r.afterTypeOnly(i)
}

// visit records a named function. One with no name, or called on the spot, is a wrapper around others.
func (r *scriptReader) visit(f callable, in scope) int {
	end := f.last + 1
	calledHere := r.is(end, "(", ".") && !r.startsLine(end) ||
		r.is(f.first-1, "(") && r.is(end, ")") && r.is(end+1, "(", ".") && (r.startsLine(f.first-1) || !r.endsValue(f.first-2))
	switch {
	case f.body > f.last: // an overload
	case f.name == "" || calledHere:
		return f.body
	default:
		r.functions = append(r.functions, function{r.span(qualify(in.name, f.name), f.first, f.last), r.emptying(f)})
	}
	return end
}

func (r *scriptReader) callableAt(i int, in scope) (callable, bool) {
	if r.is(i, "function") && !r.is(i-1, ".") && !r.is(i+1, ":") {
		return r.keywordFunction(i)
	}
	if f, ok := r.arrow(i); ok {
		return f, true
	}
	return r.method(i, in)
}

// signature reads from the type parameters at i to the end of a block. With no block, it ends before f.body.
func (r *scriptReader) signature(first, i int) (callable, bool) {
	f := callable{first: first, parameters: r.afterAngles(i)}
	if !r.is(f.parameters, "(") {
		return f, false
	}
	if f.body = r.after(f.parameters); r.typed && r.is(f.body, ":") {
		end := min(r.afterType(f.body+1), len(r.tokens))
		f.result, f.body = r.tokens[f.body+1:end], end
	}
	if f.last = f.body - 1; r.is(f.body, "{") {
		f.last = r.at(f.body).partner
	}
	return f, true
}

func (r *scriptReader) withAsync(i int) int {
	if r.is(i-1, "async") {
		return i - 1
	}
	return i
}

func (r *scriptReader) keywordFunction(keyword int) (callable, bool) {
	i, name := keyword+1, ""
	if r.is(i, "*") {
		i++
	}
	if r.at(i).kind == word {
		name = r.at(i).text
		i++
	}
	f, ok := r.signature(r.withAsync(keyword), i)
	if f.name = cmp.Or(r.boundName(f.first), name); f.name == "default" {
		f.name = cmp.Or(name, f.name)
	}
	return f, ok
}

func (r *scriptReader) arrow(i int) (callable, bool) {
	f, ok := r.signature(r.withAsync(i), i)
	if !ok && r.at(i).kind == word {
		f.body, ok = i+1, true
	}
	if !ok || !r.is(f.body, "=>") || f.body+1 == len(r.tokens) {
		return f, false
	}
	f.body++
	f.name, f.last = r.boundName(f.first), r.after(f.body)-1
	if f.name != "" && !r.is(f.body, "{") {
		f.last = r.expressionEnd(f.body) - 1
	}
	return f, true
}

var memberModifiers = []string{"async", "*", "get", "set", "static", "public", "private", "protected", "override"}

func (r *scriptReader) method(key int, in scope) (callable, bool) {
	if r.at(key).kind == mark && !r.is(key, "[") {
		return callable{}, false
	}
	f, ok := r.signature(key, r.after(key))
	if !ok || !r.is(f.body, "{") {
		return f, false
	}
	for r.is(f.first-1, memberModifiers...) {
		f.first--
	}
	f.name = r.keyName(r.after(key) - 1)
	return f, in.isClass || r.is(f.first-1, "{", ",") && !r.is(key, "if", "for", "while", "switch", "with")
}

// boundName is the variable, property or key that the value at i is given to.
func (r *scriptReader) boundName(i int) string {
	switch {
	case r.is(i-1, "default"):
		return "default"
	case r.is(i-1, ":") && r.is(r.at(i-2).partner-1, "{", ","):
		return r.keyName(i - 2)
	case !r.is(i-1, "="):
		return ""
	}
	last := cmp.Or(r.annotations[i-1], i-1) - 1
	if r.is(last, "?", "!") {
		last--
	}
	names := []string{r.keyName(last)}
	for ; r.is(last-1, "."); last -= 2 {
		if !r.is(last-2, "prototype", "exports", "module", "this") {
			names = append(names, r.keyName(last-2))
		}
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// keyName spells the name, string or [computed key] that ends at last.
func (r *scriptReader) keyName(last int) string {
	t := r.at(last)
	switch {
	case t.text == "]":
		return "[" + strings.Trim(r.at(last-1).text, `'"`) + "]"
	case t.kind == quoted:
		return t.text[1 : len(t.text)-1]
	case t.kind == word:
		return t.text
	}
	return ""
}

func (r *scriptReader) expressionEnd(i int) int {
	for start := i; i < len(r.tokens) && !r.is(i, ",", ";", ")", "]", "}") && (i == start || !r.impliesSemicolon(i)); {
		if r.typed {
			i = max(r.after(i), r.afterTypeOnly(i))
		} else {
			i = r.after(i)
		}
	}
	return i
}

// impliesSemicolon reports whether the line break before i ends a statement.
func (ts tokens) impliesSemicolon(i int) bool {
	if !ts.startsLine(i) || ts.is(i, ";", "}") {
		return false
	}
	begins := ts.at(i).kind == word && !ts.is(i, "in", "instanceof", "else", "catch", "finally") ||
		ts.at(i).kind == quoted || ts.is(i, "++", "--", "!", "@")
	afterCondition := ts.is(i-1, ")") && ts.is(ts.at(i-1).partner-1, "if", "for", "while")
	return ts.is(i-1, "return", "yield") || begins && ts.endsValue(i-1) && !afterCondition
}

var titleEscapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, "\\`", "`")

func (ts tokens) scriptTest(first int) (Span, bool) {
	if !ts.is(first, "it", "test", "xit", "xtest", "fit", "specify") || ts.is(first-1, ".") && !ts.is(first-2, "t", "tap", "Deno") {
		return Span{}, false
	}
	i := first + 1
	for ts.is(i, ".") {
		switch {
		case ts.is(i+1, "each", "for", "skipIf", "runIf"):
			i = ts.after(ts.afterAngles(i + 2))
		case ts.is(i+1, "skip", "only", "todo", "concurrent", "sequential", "serial", "failing", "fails", "fixme"):
			i += 2
		default:
			return Span{}, false
		}
	}
	title := ts.at(i + 1)
	if !ts.is(i, "(") || title.kind != quoted && !strings.HasPrefix(title.text, "`") {
		return Span{}, false
	}
	return ts.span(titleEscapes.Replace(title.text[1:len(title.text)-1]), first, ts[i].partner), true
}

// Package outline reads a lang.Outline from a tree. One reading serves every language, given the kinds of its nodes.
package outline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

type node = syntax.Node

// Grammar has the kinds of a language's nodes, by what they mean.
type Grammar struct {
	// Values are strings, numbers and truth values.
	Values, Names, Functions, Calls []string
	// Collections hold values or Pairs, and Indexes look into them.
	Collections, Pairs, Indexes []string
	// Branches have a condition. Arms are those of a switch, and Labels are the kinds or roles of what an arm matches.
	Branches, Arms, Labels []string
	// Computations are operators and loops.
	Computations []string
	// Bindings give a name a value, and Spreads pass on values that are not in sight.
	Bindings, Spreads, Returns, Throws []string
	// Effects are statements that are nothing but an expression.
	Effects []string

	// Equals and Contains name the functions that compare a whole value and a part of it, Fails those that make or
	// raise an error, and Constructors the methods that are called by their class's name.
	Equals, Contains, Fails, Constructors []string
	// Imports is true of code that only brings names in, and Exports of code that only offers them.
	Imports, Exports func(*node) bool
	// IsField is true of the declaration of a field that only code can set.
	IsField func(*node) bool
	// LastIsResult says that a function ends in its result, with no keyword.
	LastIsResult bool
}

type reader struct {
	Grammar
	lang.Outline
	functions []lang.Function
	// bound has the collection that each name is given, and mentions how often each name occurs.
	bound    map[string]*node
	mentions map[string]int
}

// Read outlines a tree, whose outermost functions are known.
func (g Grammar) Read(tree *syntax.Tree, functions []lang.Function) (lang.Outline, bool) {
	if tree.Root.Broken {
		return lang.Outline{}, false
	}
	r := reader{Grammar: g, functions: functions, bound: map[string]*node{}, mentions: map[string]int{}}
	for n := range tree.Root.Inside() {
		if n.Is(g.Names...) {
			r.mentions[n.Text()]++
		} else if target, value := r.binding(n); value != nil {
			r.bound[lastName(target).Text()] = cmp.Or(r.collection(value), r.bound[lastName(target).Text()])
		}
	}
	r.walk(tree.Root, false)
	return r.Outline, true
}

func (r *reader) walk(n *node, offered bool) {
	if r.Imports(n) {
		return
	}
	offered = offered || r.Exports != nil && r.Exports(n)
	if literal, ok := r.literal(n); ok {
		r.spelled(n, literal)
		return
	}
	switch {
	case n.Is(r.Names...):
		if !offered || !slices.ContainsFunc(r.functions, func(f lang.Function) bool { return f.BareName() == n.Text() }) {
			r.Uses = append(r.Uses, r.use(n))
		}
	case n.Named && n.Is(r.Functions...):
		r.choices(n)
		r.parameters(n)
		if r.isMaker(n) {
			r.Makers = append(r.Makers, r.span(n).BareName())
		}
	case r.IsField != nil && r.IsField(n):
		r.field(n)
	}
	for _, child := range n.Children {
		r.walk(child, offered)
	}
}

// span is that of the outermost function around a node.
func (r *reader) span(n *node) lang.Span {
	row := n.Row()
	for _, function := range r.functions {
		if function.Start <= row && row <= function.End {
			return function.Span
		}
	}
	return n.Span("")
}

var namesSomething = regexp.MustCompile(`^(?:[\w$]+(?:\.|::?|#))*([\w$]+)$`)

func (r *reader) spelled(n *node, literal lang.Literal) {
	isTitle := n.Up().First() == n && n.Up().Child(r.Functions...) != nil
	if !isTitle && !n.Up().Is(r.Effects...) {
		r.Literals = append(r.Literals, literal)
	}
	if name := lang.Capture(namesSomething, literal.Value); literal.Quoted && name != "" && !isTitle {
		r.Uses = append(r.Uses, lang.Use{Name: name, Line: literal.Line, Open: true, Sets: true})
	}
}

var (
	number       = regexp.MustCompile(`^(\d+(\.\d+)?)([lLfFdDn]|[iuf]\d+|[iu]size)?$`)
	quoteEscapes = strings.NewReplacer(`\"`, `"`, `\'`, `'`, "\r\n", "\n")
)

func (r *reader) literal(n *node) (lang.Literal, bool) {
	if n == nil || !n.Named || !n.Is(r.Values...) && !n.Is(r.Names...) {
		return lang.Literal{}, false
	}
	l := lang.Literal{Value: n.Text(), Line: n.Row()}
	if n.Is(r.Names...) || n.Child("interpolation", "template_substitution") != nil {
		return l, l.Value == "true" || l.Value == "false"
	}
	if at := strings.IndexAny(l.Value, "\"'`"); at >= 0 {
		text := strings.TrimRight(l.Value[at:], "#")
		quote := text[:1]
		if triple := strings.Repeat(quote, 3); len(text) >= 6 && strings.HasPrefix(text, triple) {
			quote = triple
		}
		l.Value, l.Quoted = quoteEscapes.Replace(strings.TrimSuffix(text[len(quote):], quote)), true
		return l, true
	}
	l.Value = cmp.Or(lang.Capture(number, strings.ReplaceAll(l.Value, "_", "")), l.Value)
	if n.Beside(-1).Is("-") && n.Index == 1 {
		l.Value = "-" + l.Value
	}
	return l, true
}

func (r *reader) literals(nodes ...*node) (found []lang.Literal) {
	for _, n := range nodes {
		if literal, ok := r.literal(n); ok {
			found = append(found, literal)
		} else if n != nil {
			found = append(found, r.literals(n.Children...)...)
		}
	}
	return found
}

// role is the first child that has one of the roles, which the grammars name differently.
func role(n *node, fields ...string) *node {
	for _, field := range fields {
		if child := n.Get(field); child != nil {
			return child
		}
	}
	return nil
}

func lastPart(n *node) *node {
	if parts := n.Parts(); len(parts) > 0 {
		return parts[len(parts)-1]
	}
	return nil
}

// lastName is the "c" of "a.b.c".
func lastName(n *node) *node {
	for n.First() != nil {
		n = cmp.Or(n.Get("function"), lastPart(n))
	}
	return n
}

// call is a call in pieces.
type call struct {
	name, receiver *node
	arguments      []*node
}

func (r *reader) call(n *node) (c call, ok bool) {
	if !n.Is(r.Calls...) {
		return c, false
	}
	callee := role(n, "function", "Fun", "macro", "name", "constructor", "type")
	c.name, c.receiver = lastName(callee), cmp.Or(n.Get("object"), callee.First())
	c.arguments = append(n.All("Args"), cmp.Or(n.Get("arguments"), n.Child("token_tree")).Parts()...)
	return c, true
}

func (c call) is(names []string) bool { return slices.Contains(names, c.name.Text()) }

// binding takes apart a declaration or an assignment of one value.
func (r *reader) binding(n *node) (target, value *node) {
	if !n.Is(r.Bindings...) || len(n.All("Lhs"))+len(n.All("Names")) > 1 {
		return nil, nil
	}
	return role(n, "name", "left", "pattern", "Lhs", "Names"), role(n, "value", "right", "Rhs", "Values")
}

func isFalse(n *node) bool { return strings.EqualFold(n.Text(), "false") }

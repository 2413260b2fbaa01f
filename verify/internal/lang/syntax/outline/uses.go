package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

func (r *reader) use(n *node) lang.Use {
	use := lang.Use{Name: n.Text(), Line: n.Row(), Open: true}
	whole := n
	for !whole.Parent.Is(r.Calls...) && !whole.Parent.Is(r.Pairs...) && !whole.Parent.Is(r.Bindings...) &&
		whole.Parent.Parent != nil && whole.Beside(1) == nil && len(whole.Parent.Children) <= 3 {
		whole = whole.Parent
		// What has a field's address can set it.
		use.Sets = use.Sets || whole.Child("&") != nil
	}
	parent := whole.Parent
	if c, ok := r.call(parent); ok && c.name == n {
		use.Passes, use.Open = r.passes(c.arguments)
		use.Dropped = r.isDropped(parent)
	} else if tokens := n.Beside(1); n.Parent.Is("token_tree") && tokens.Is("token_tree") {
		use.Passes, use.Open = passesInMacro(tokens), false
	}
	isTarget := parent.Is(r.Pairs...) && whole == parent.First() || parent.Is(r.Bindings...) && slices.Contains([]string{"left", "Lhs"}, whole.Field)
	use.Sets = use.Sets || isTarget && !isFalse(lastPart(parent)) || n.Is("shorthand_property_identifier")
	return use
}

func (r *reader) passes(arguments []*node) (passes []bool, open bool) {
	for _, argument := range arguments {
		open = open || argument.Is(r.Spreads...) || argument.Child(r.Spreads...) != nil
		// What is passed by name is a use of that name.
		passes = append(passes, !isFalse(argument) && !argument.Is(r.Pairs...) && !argument.Is(r.Collections...))
	}
	return passes, open
}

// passesInMacro reads arguments that are only a row of tokens.
func passesInMacro(tokens *node) []bool {
	passes := []bool{false}
	for _, token := range tokens.Children {
		if token.Is(",") {
			passes = append(passes, false)
		} else if token.Named && !isFalse(token) {
			passes[len(passes)-1] = true
		}
	}
	return passes
}

func (r *reader) isDropped(call *node) bool {
	target, value := r.binding(call.Parent)
	if value != call || !target.Is(r.Names...) || call.Around(r.Functions...) == nil {
		return false
	}
	// A leading underscore says that a value is held on purpose, as a lock's guard is.
	return target.Text() == "_" || r.mentions[target.Text()] == 1 && !strings.HasPrefix(target.Text(), "_")
}

// isMaker is true of an outermost function whose own statements only declare and return.
func (r *reader) isMaker(function *node) bool {
	acts := func(n *node) bool {
		target, _ := r.binding(n)
		return n.Is(r.Throws...) || n.Is(r.Effects...) && n.First().Is(r.Calls...) || target.First() != nil
	}
	return function.Around(r.Functions...) == nil && !function.Holds(acts, r.Functions...)
}

// parameters finds the flags of an outermost function.
func (r *reader) parameters(function *node) {
	if function.Around(r.Functions...) != nil {
		return
	}
	span := r.span(function)
	if name := span.BareName(); slices.Contains(r.Constructors, name) {
		span.Name = strings.TrimSuffix(span.Name, "."+name)
	}
	position := 0
	for _, parameter := range cmp.Or(function.Get("parameters"), function.Get("Type").Get("Params")).Parts() {
		if !parameter.Named || parameter.Is("self_parameter") || position == 0 && slices.Contains([]string{"self", "cls"}, parameter.Text()) {
			continue
		}
		for _, declared := range slices.AppendSeq([]*node{parameter}, parameter.Inside()) {
			for i, name := range r.flagsOf(declared) {
				r.Flags = append(r.Flags, lang.Flag{Name: name.Text(), Line: name.Row(), Function: span, Position: position + i})
			}
		}
		position += max(1, len(parameter.All("Names")))
	}
}

func (r *reader) field(declared *node) {
	for _, name := range r.flagsOf(declared) {
		r.Flags = append(r.Flags, lang.Flag{Name: name.Text(), Line: name.Row()})
	}
}

// flagsOf gives the names in a declaration whose default is false, or which has no default and is of a truth value.
func (r *reader) flagsOf(declared *node) []*node {
	isFlag := slices.Contains([]string{"bool", "boolean"}, strings.TrimLeft(role(declared, "type", "Type").Text(), ": "))
	if value := role(declared, "value", "right"); value != nil {
		isFlag = isFalse(value)
	}
	if !isFlag {
		return nil
	}
	if name := cmp.Or(role(declared, "name", "left", "pattern"), declared.First()); name.Is(r.Names...) && declared.Get("Type") == nil {
		return []*node{name}
	}
	return declared.All("Names")
}

package outline

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// isVariable takes a name that begins with a capital for that of a constant, type or class.
func (r *reader) isVariable(n *node) bool {
	first, _ := utf8.DecodeRuneInString(n.Text())
	return n.Is(r.Names...) && unicode.IsLower(first) && !slices.Contains([]string{"true", "false", "nil"}, n.Text())
}

// isFixed is true of code that reads no variable. It may call a variable's method, with arguments that are fixed.
func (r *reader) isFixed(nodes ...*node) bool {
	return !slices.ContainsFunc(nodes, func(n *node) bool {
		if c, ok := r.call(n); ok {
			if len(c.arguments) == 0 {
				return !r.isFixed(c.receiver) || c.receiver == nil && r.isVariable(c.name)
			}
			return !r.isFixed(c.arguments...)
		}
		if _, value := r.binding(n); value != nil {
			return !r.isFixed(value)
		}
		if n.Is(r.Pairs...) {
			return !r.isFixed(lastPart(n))
		}
		return n != nil && n.Field != "Type" && n.Field != "type" && (r.isVariable(n) || !r.isFixed(n.Children...))
	})
}

// collection finds the list or table that a value spells out, through what wraps it, as in new Map([…]).
func (r *reader) collection(n *node) *node {
	if n.Is(r.Collections...) {
		return n
	}
	c, ok := r.call(n)
	switch {
	case ok && len(c.arguments) > 1 && (c.receiver.Is(r.Names...) && !r.isVariable(c.receiver) || n.Get("macro") != nil):
		return n
	case ok && len(c.arguments) == 1:
		return r.collection(c.arguments[0])
	case !ok && len(n.Parts()) == 1:
		return r.collection(n.First())
	}
	return nil
}

// named is the collection that a node is, or is the name of.
func (r *reader) named(n *node) *node {
	if found := r.collection(n); found != nil || n == nil || n.Is(r.Calls...) {
		return found
	}
	return r.bound[lastName(n).Text()]
}

func (r *reader) members(collection *node) []*node {
	if c, ok := r.call(collection); ok {
		return c.arguments
	}
	return slices.DeleteFunc(collection.Parts(), func(n *node) bool { return n.Field == "Type" })
}

// rows pairs a table's keys with its values. It gives none for any other collection.
func (r *reader) rows(table *node) (rows [][]*node) {
	members := r.members(table)
	if c, ok := r.call(table); ok && c.receiver.Text() == "Map" && c.name.Text() == "of" && len(members)%2 == 0 {
		return slices.Collect(slices.Chunk(members, 2))
	}
	for _, member := range members {
		row := r.members(member)
		if len(row) != 2 || !member.Is(r.Pairs...) && !member.Is(r.Collections...) && !member.Is(r.Calls...) {
			return nil
		}
		rows = append(rows, row)
	}
	return rows
}

// lookedUp is the table that a node takes a value from, if it does so.
func (r *reader) lookedUp(n *node) *node {
	var table, key *node
	if c, ok := r.call(n); ok && len(c.arguments) > 0 && c.is([]string{"get", "getOrDefault"}) {
		table, key = c.receiver, c.arguments[0]
	} else if n.Is(r.Indexes...) {
		table, key = n.First(), lastPart(n)
	}
	if table = r.named(table); table == nil || r.isFixed(key) || len(r.rows(table)) == 0 {
		return nil
	}
	return table
}

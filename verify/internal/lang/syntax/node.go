package syntax

import (
	"iter"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// Tree is a parsed file. Each call of Parse makes its own.
type Tree struct {
	Root *Node
	// Comments are in order, and are nobody's children. Python's line continuations are among them.
	Comments []*Node

	source *source
}

// Node is a piece of code. The methods that look around take nil for a node that is not there, so they can be chained.
type Node struct {
	// Kind is the grammar's name for it. That of a keyword or a mark, which are not Named, is its text.
	Kind  string
	Named bool
	// Field is its role in its parent, if it has one, and Index its place among the parent's children.
	Field string
	Index int
	// Start and End are byte offsets, and End is not included.
	Start, End int
	// Broken says that it is or holds a syntax error.
	Broken   bool
	Parent   *Node
	Children []*Node

	source *source
}

// Is reports whether the node is of one of the kinds.
func (n *Node) Is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// Text is the node's source.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.source.text[n.Start:n.End]
}

// Get is the first child that has a role.
func (n *Node) Get(field string) *Node {
	return n.child(func(child *Node) bool { return child.Field == field })
}

// Child is the first child of one of the kinds.
func (n *Node) Child(kinds ...string) *Node {
	return n.child(func(child *Node) bool { return child.Is(kinds...) })
}

// First is the first named child.
func (n *Node) First() *Node { return n.child(func(child *Node) bool { return child.Named }) }

func (n *Node) child(wanted func(*Node) bool) *Node {
	if n != nil {
		if i := slices.IndexFunc(n.Children, wanted); i >= 0 {
			return n.Children[i]
		}
	}
	return nil
}

// Last is the last child, named or not.
func (n *Node) Last() *Node {
	if n == nil || len(n.Children) == 0 {
		return nil
	}
	return n.Children[len(n.Children)-1]
}

// Parts are the named children.
func (n *Node) Parts() []*Node {
	if n == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.Children), func(child *Node) bool { return !child.Named })
}

// Up is the parent.
func (n *Node) Up() *Node {
	if n == nil {
		return nil
	}
	return n.Parent
}

// Beside is the sibling so many places on, or back.
func (n *Node) Beside(places int) *Node {
	if n.Up() == nil || n.Index+places < 0 || n.Index+places >= len(n.Parent.Children) {
		return nil
	}
	return n.Parent.Children[n.Index+places]
}

// Around is the nearest node of one of the kinds that holds this one.
func (n *Node) Around(kinds ...string) *Node {
	for n = n.Up(); n != nil && !n.Is(kinds...); {
		n = n.Parent
	}
	return n
}

// Inside yields all that the node holds, in order. It yields a node of one of the closed kinds, but nothing in it.
func (n *Node) Inside(closed ...string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n != nil {
			n.inside(closed, yield)
		}
	}
}

func (n *Node) inside(closed []string, yield func(*Node) bool) bool {
	for _, child := range n.Children {
		if !yield(child) || !child.Is(closed...) && !child.inside(closed, yield) {
			return false
		}
	}
	return true
}

// Holds reports whether something Inside the node is wanted.
func (n *Node) Holds(wanted func(*Node) bool, closed ...string) bool {
	for inner := range n.Inside(closed...) {
		if wanted(inner) {
			return true
		}
	}
	return false
}

// Span names the node's lines.
func (n *Node) Span(name string) lang.Span { return n.SpanFrom(n, name) }

// SpanFrom names the lines from an earlier node to the end of this one.
func (n *Node) SpanFrom(first *Node, name string) lang.Span {
	return lang.Span{Name: name, Start: n.source.line(first.Start), End: n.source.line(max(first.Start, n.End-1))}
}

// isFault is true of the node in which a syntax error lies, and not of those around it.
func (n *Node) isFault() bool {
	return n.Broken && (n.Kind == "ERROR" || !slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Broken }))
}

// Qualify joins two names with a dot, if there are two.
func Qualify(outer, name string) string {
	if outer == "" || name == "" {
		return outer + name
	}
	return outer + "." + name
}

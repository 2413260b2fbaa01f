package syntax

import "strings"

// Empty is a tree of a text that another parser has read. Add gives it its nodes.
func Empty(src string) *Tree {
	text := newSource(src)
	return &Tree{source: text, Root: &Node{Kind: "File", Named: true, End: len(src), source: text}}
}

// Add gives a node one more child, which lies behind the others.
func (n *Node) Add(kind, field string, start, end int) *Node {
	child := &Node{Kind: kind, Field: field, Named: true, Index: len(n.Children), Start: start, End: end, Parent: n, source: n.source}
	n.Children = append(n.Children, child)
	return child
}

func newSource(src string) *source {
	s := &source{text: src}
	for at, line := 0, ""; at < len(src); at += len(line) + 1 {
		line, _, _ = strings.Cut(src[at:], "\n")
		s.lineEnds = append(s.lineEnds, at+len(line))
	}
	return s
}

// Row is the line on which the node starts.
func (n *Node) Row() int { return n.source.line(n.Start) }

// Source is the text of the whole file.
func (n *Node) Source() string { return n.source.text }

// All are the children that have a role.
func (n *Node) All(field string) (children []*Node) {
	for _, child := range n.Parts() {
		if child.Field == field {
			children = append(children, child)
		}
	}
	return children
}

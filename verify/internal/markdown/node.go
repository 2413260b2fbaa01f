// Package markdown reads Markdown as models write it, into an outline: a heading, a label or a list item owns the
// blocks that a person would read as belonging to it.
package markdown

import "iter"

// Kind is the sort of a Node.
type Kind int

// Code is a fenced or indented block. A Table's children are its Rows.
const (
	Document Kind = iota
	Heading
	Paragraph
	Item
	Code
	Quote
	Table
	Row
)

// Node is one block with the blocks that belong to it. A paragraph is cut wherever a line starts with a label.
type Node struct {
	Kind Kind
	// Line counts from 1.
	Line int
	// Text is on one line, without emphasis, link targets or a check box, and keeps its code spans.
	// For Code it is the content as written, less the fence's indentation.
	Text string
	// Lines is Text as the file breaks it. Code has none.
	Lines []Line
	// Label is the "Files" of "**Files:** a.go", "- Files: a.go" or "## Files", and Value is the rest of Text.
	// Without a label, Value is Text.
	Label, Value string
	// Bold says that the label is in bold.
	Bold bool
	// Level is a Heading's, from 1.
	Level int
	// Number is an Item's place in a numbered list, else 0.
	Number int
	// Box says that an Item starts with a check box, and Ticked that it is "[x]".
	Box, Ticked bool
	// Language is the first word after a fence, in lower case.
	Language string
	// Cells are a Row's, or a Table's column headings.
	Cells    []string
	Children []*Node

	indent int
	fenced bool
}

// TextLine is where Text starts: below the fence, if the node has one.
func (n *Node) TextLine() int {
	if n.fenced {
		return n.Line + 1
	}
	return n.Line
}

// Line is one line of a block's text.
type Line struct {
	Text   string
	Number int
}

// All yields everything below the node, in the order of the file.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		more := true
		n.Walk(func(below *Node) bool {
			more = more && yield(below)
			return more
		})
	}
}

// Walk visits what is below the node in the order of the file, and enters a node only if visit returns true.
func (n *Node) Walk(visit func(*Node) bool) {
	for _, child := range n.Children {
		if visit(child) {
			child.Walk(visit)
		}
	}
}

// Field finds the first node below this one whose label, remarks in brackets aside, is one of the names.
// It returns nil if there is none.
func (n *Node) Field(names Vocabulary) *Node {
	for below := range n.All() {
		if names.Is(Outside(below.Label)) {
			return below
		}
	}
	return nil
}

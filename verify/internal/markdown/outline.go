package markdown

// rule is a "---" line. The blocks after it no longer belong to the label before it, and it is not kept in the outline.
const rule Kind = -1

func outline(blocks []*Node) *Node {
	document := &Node{Kind: Document}
	open := []*Node{document}
	for _, block := range blocks {
		for !open[len(open)-1].owns(block) {
			open = open[:len(open)-1]
		}
		// A label inside an item reaches no further than the item does.
		for i, outer := range open {
			if outer.Kind == Item && !outer.owns(block) {
				open = open[:i]
				break
			}
		}
		if block.Kind == rule {
			continue
		}
		parent := open[len(open)-1]
		parent.Children = append(parent.Children, block)
		open = append(open, block)
	}
	return document
}

func (n *Node) owns(next *Node) bool {
	switch {
	case n.Kind == Document:
		return true
	case n.Kind == Heading:
		return next.Kind != Heading || next.Level > n.Level
	case next.Kind == Heading || next.Kind == rule:
		return false
	case n.Kind == Item:
		// An unindented listing right after an item is still that item's.
		return next.indent > n.indent+1 || next.Kind == Code && next.indent >= n.indent
	case n.Kind != Paragraph || n.Label == "":
		return false
	case next.Kind == Paragraph && next.Label != "":
		return n.Bold && !next.Bold
	}
	return true
}

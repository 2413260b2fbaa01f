package syntax

import (
	"errors"
	"sort"
)

type request struct {
	Grammar Grammar
	Source  []byte
}

// reply is a tree as a list, in which a node comes before its children.
type reply struct {
	// Names has the kinds and fields, each once.
	Names []string
	Nodes []flatNode
}

type flatNode struct {
	Start, End         uint32
	Kind, Field, Depth uint16
	// Extra is a comment, or anything else that may stand between any two tokens.
	Named, Extra, Broken bool
}

var errNoTree = errors.New("the parser's answer is no tree of this file")

// tree checks what it is given, so that no range of the result lies outside the source or its parent.
func (r reply) tree(src string) (*Tree, error) {
	tree := &Tree{source: newSource(src)}
	nodes := make([]Node, len(r.Nodes))
	var open []*Node
	endsInComment := map[*Node]bool{}
	for i, flat := range r.Nodes {
		if int(max(flat.Kind, flat.Field)) >= len(r.Names) || int(flat.Depth) > min(len(open), DeepestNesting) || (flat.Depth == 0) != (i == 0) {
			return nil, errNoTree
		}
		n := &nodes[i]
		*n = Node{
			Kind: r.Names[flat.Kind], Field: r.Names[flat.Field], Named: flat.Named, Broken: flat.Broken,
			Start: int(flat.Start), End: int(flat.End), source: tree.source,
		}
		from, to := 0, len(src)
		if open = append(open[:flat.Depth], n); i > 0 {
			n.Parent = open[flat.Depth-1]
			from, to = max(n.Parent.Start, n.Parent.Last().end()), n.Parent.End
		}
		switch {
		case n.Start < from || n.End < n.Start || n.End > to:
			return nil, errNoTree
		case i == 0:
			tree.Root = n
		case flat.Extra:
			tree.Comments = append(tree.Comments, n)
			endsInComment[n.Parent] = true
		default:
			n.Index, n.Parent.Children = len(n.Parent.Children), append(n.Parent.Children, n)
		}
	}
	if tree.Root == nil {
		return nil, errNoTree
	}
	// A grammar may count the comments after a block as part of it.
	for i := len(nodes) - 1; i > 0; i-- {
		if n := &nodes[i]; endsInComment[n] && n.Last() != nil && n.Last().End < n.End {
			n.End, endsInComment[n.Parent] = n.Last().End, true
		}
	}
	return tree, nil
}

func (n *Node) end() int {
	if n == nil {
		return 0
	}
	return n.End
}

type source struct {
	text     string
	lineEnds []int
}

// line counts from 1.
func (s *source) line(offset int) int { return sort.SearchInts(s.lineEnds, offset) + 1 }

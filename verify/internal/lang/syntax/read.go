//go:build cgo

package syntax

import (
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

var grammars = map[Grammar]func() unsafe.Pointer{
	Python: python.Language, JavaScript: javascript.Language, TypeScript: typescript.LanguageTypescript,
	TSX: typescript.LanguageTSX, Rust: rust.Language, Java: java.Language,
}

// chunk is small because the bindings copy and keep all that they are handed, each time that the parser steps back.
const chunk = 1024

// read runs only in the child, where a panic costs one file.
func read(r request) reply {
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(sitter.NewLanguage(grammars[r.Grammar]())); err != nil {
		panic(err)
	}
	tree := parser.ParseWithOptions(func(at int, _ sitter.Point) []byte {
		return r.Source[min(at, len(r.Source)):min(at+chunk, len(r.Source))]
	}, nil, nil)
	defer tree.Close()
	cursor := tree.Walk()
	defer cursor.Close()
	return flatten(cursor)
}

func flatten(cursor *sitter.TreeCursor) reply {
	var out reply
	indexes := map[string]uint16{}
	index := func(name string) uint16 {
		if _, known := indexes[name]; !known {
			indexes[name], out.Names = uint16(len(out.Names)), append(out.Names, name)
		}
		return indexes[name]
	}
	// open has the index of each node around the cursor.
	var open []int
	for {
		n := cursor.Node()
		flat := flatNode{
			Start: uint32(n.StartByte()), End: uint32(n.EndByte()), Kind: index(n.Kind()), Field: index(cursor.FieldName()),
			Depth: uint16(len(open)), Named: n.IsNamed(), Extra: n.IsExtra() && !n.IsError(), Broken: n.HasError() || n.IsError(),
		}
		if len(open) == DeepestNesting && n.ChildCount() > 0 {
			flat.Broken = true
			for i := len(open) - 1; i >= 0 && !out.Nodes[open[i]].Broken; i-- {
				out.Nodes[open[i]].Broken = true
			}
		}
		out.Nodes = append(out.Nodes, flat)
		if len(open) < DeepestNesting && !flat.Extra && cursor.GotoFirstChild() {
			open = append(open, len(out.Nodes)-1)
			continue
		}
		for !cursor.GotoNextSibling() {
			if !cursor.GotoParent() {
				return out
			}
			open = open[:len(open)-1]
		}
	}
}

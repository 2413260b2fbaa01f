package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// plainTree gives a file in the form that the other languages have, so that one reading serves all. Kinds and fields
// are named as in go/ast. An operator is a child in the role "operator", and of the kind that it spells.
func plainTree(src []byte) (*syntax.Tree, bool) {
	set := token.NewFileSet()
	file, err := parser.ParseFile(set, "", src, parser.SkipObjectResolution)
	if err != nil {
		return nil, false
	}
	tree := syntax.Empty(string(src))
	addChildren(tree.Root, file, set.File(file.Package), 0)
	return tree, true
}

func addChildren(parent *syntax.Node, node ast.Node, positions *token.File, depth int) {
	type child struct {
		node        ast.Node
		kind, field string
		start, end  token.Pos
	}
	if parent.Broken = depth == syntax.DeepestNesting; parent.Broken {
		return
	}
	var children []child
	add := func(field string, value reflect.Value) {
		if inner, ok := reflect.TypeAssert[ast.Node](value); ok && !value.IsNil() {
			children = append(children, child{inner, reflect.TypeOf(inner).Elem().Name(), field, inner.Pos(), inner.End()})
		}
	}
	for field, value := range reflect.ValueOf(node).Elem().Fields() {
		switch {
		case field.Name == "Imports": // They are among the declarations too.
		case value.Kind() == reflect.Slice:
			for i := range value.Len() {
				add(field.Name, value.Index(i))
			}
		case value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface:
			add(field.Name, value)
		}
	}
	if operator, at := operatorOf(node); at.IsValid() {
		children = append(children, child{nil, operator.String(), "operator", at, at + token.Pos(len(operator.String()))})
	}
	slices.SortStableFunc(children, func(a, b child) int { return int(a.start - b.start) })
	for _, c := range children {
		added := parent.Add(c.kind, c.field, positions.Offset(c.start), positions.Offset(c.end))
		if added.Named = c.node != nil; added.Named {
			addChildren(added, c.node, positions, depth+1)
		}
	}
}

func operatorOf(node ast.Node) (token.Token, token.Pos) {
	switch n := node.(type) {
	case *ast.BinaryExpr:
		return n.Op, n.OpPos
	case *ast.UnaryExpr:
		return n.Op, n.OpPos
	case *ast.AssignStmt:
		return n.Tok, n.TokPos
	case *ast.IncDecStmt:
		return n.Tok, n.TokPos
	case *ast.BranchStmt:
		return n.Tok, n.TokPos
	case *ast.GenDecl:
		return n.Tok, n.TokPos
	}
	return token.ILLEGAL, token.NoPos
}

package golang

import (
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax/outline"
)

var outlining = outline.Grammar{
	Values: []string{"BasicLit"}, Names: []string{"Ident"}, Functions: []string{"FuncDecl", "FuncLit"}, Calls: []string{"CallExpr"},
	Collections: []string{"CompositeLit"}, Pairs: []string{"KeyValueExpr"}, Indexes: []string{"IndexExpr"},
	Branches: []string{"IfStmt"}, Arms: []string{"CaseClause"}, Labels: []string{"List"},
	Computations: []string{"BinaryExpr", "ForStmt", "RangeStmt", "IndexExpr", "SliceExpr"},
	Bindings:     []string{"AssignStmt", "ValueSpec"}, Returns: []string{"ReturnStmt"}, Effects: []string{"ExprStmt"},
	Equals:   []string{"Equal", "EqualFold", "DeepEqual"},
	Contains: []string{"Contains", "HasPrefix", "HasSuffix"},
	Fails:    []string{"panic", "Errorf", "New"},
	Imports:  func(n *syntax.Node) bool { return n.Is("ImportSpec") },
	// A decoder sets the fields of a struct that has tags.
	IsField: func(n *syntax.Node) bool {
		return n.Is("Field") && n.Up().Up().Is("StructType") && !n.Parent.Holds(func(n *syntax.Node) bool { return n.Field == "Tag" })
	},
}

func outlineOf(_ string, src []byte) (lang.Outline, bool) {
	tree, ok := plainTree(src)
	if !ok {
		return lang.Outline{}, false
	}
	read, _ := parse("", src)
	return outlining.Read(tree, read.Functions)
}

var mainPackage = regexp.MustCompile(`(?m)^package main\b`)

func exposed(root lang.Folder, file, text string) func(lang.Span) bool {
	importable := !slices.Contains(strings.Split(file, "/"), "internal") && !mainPackage.MatchString(text) && !servesProgram(root, file)
	helpsTests := strings.Contains(text, `"testing"`)
	return func(function lang.Span) bool {
		name := function.BareName()
		return name == "main" || name == "init" || helpsTests || (importable || name != function.Name) && token.IsExported(name)
	}
}

// servesProgram is true of a package that a program of its module imports, in a module that offers no library where
// one is looked for: at its top, or in pkg.
func servesProgram(root lang.Folder, file string) bool {
	top := path.Dir(file)
	for top != "." && !root.Has(path.Join(top, "go.mod")) {
		top = path.Dir(top)
	}
	module, folder := root.Sub(top), strings.TrimPrefix(path.Dir(file), top+"/")
	isLibrary := func(text string) bool { return !mainPackage.MatchString(text) }
	if strings.HasPrefix(folder+"/", "pkg/") || anySource(module, "", isLibrary) {
		return false
	}
	return slices.ContainsFunc(append(module.List("cmd"), ""), func(program string) bool {
		return anySource(module, program, func(text string) bool { return !isLibrary(text) && strings.Contains(text, "/"+folder+`"`) })
	})
}

func anySource(module lang.Folder, folder string, holds func(text string) bool) bool {
	return slices.ContainsFunc(module.List(folder), func(file string) bool {
		return strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") && holds(module.Text(file))
	})
}

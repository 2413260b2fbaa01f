package code

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	gotoken "go/token"
	"regexp"
	"slices"
	"strings"
)

var (
	goTestName  = regexp.MustCompile(`^(Test|Example|Fuzz)($|\P{Ll})`)
	goDirective = regexp.MustCompile(`^//(go:|export |line |\s*\+build )`)
)

type goReader struct {
	file
	positions *gotoken.File
}

func readGo(src []byte) (file, bool) {
	set := gotoken.NewFileSet()
	tree, err := parser.ParseFile(set, "", src, parser.SkipObjectResolution)
	if err != nil {
		return file{}, false
	}
	r := goReader{positions: set.File(tree.Package)}
	for _, declaration := range tree.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			r.declared(d)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if values, ok := spec.(*ast.ValueSpec); ok {
					for i, value := range values.Values {
						r.literals(values.Names[min(i, len(values.Names)-1)].Name, value)
					}
				}
			}
		}
	}
	usesC := slices.ContainsFunc(tree.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
	r.words = goWords(src, usesC)
	return r.file, true
}

func (r *goReader) declared(d *ast.FuncDecl) {
	if d.Body == nil {
		return
	}
	name := d.Name.Name
	if d.Recv != nil && len(d.Recv.List) > 0 {
		name = qualify(firstName(d.Recv.List[0].Type), name)
	} else if goTestName.MatchString(name) && name != "TestMain" {
		r.tests = append(r.tests, r.span(name, d))
	}
	r.add(r.span(name, d), d.Type, d.Body)
}

// literals finds the functions in a variable's value, such as a command's Run field.
func (r *goReader) literals(name string, value ast.Expr) {
	ast.Inspect(value, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.KeyValueExpr:
			r.literals(qualify(name, firstName(n.Key)), n.Value)
		case *ast.FuncLit:
			r.add(r.span(name, n), n.Type, n.Body)
		case *ast.CallExpr:
			// A literal that is called on the spot computes a value as the package loads.
			_, calledHere := n.Fun.(*ast.FuncLit)
			return !calledHere
		default:
			return true
		}
		return false
	})
}

// add names the results "_", so that a bare return gives zero values without spelling out a type that a parameter
// may shadow. The "if" keeps go vet from calling the rest unreachable.
func (r *goReader) add(span Span, signature *ast.FuncType, body *ast.BlockStmt) {
	var emptying []insertion
	insert := func(at gotoken.Pos, text string) {
		emptying = append(emptying, insertion{r.positions.Offset(at), text})
	}
	if results := signature.Results; results.NumFields() > 0 && results.List[0].Names == nil {
		if !results.Opening.IsValid() {
			insert(results.Pos(), "(")
			insert(results.End(), ")")
		}
		for _, result := range results.List {
			insert(result.Pos(), " _ ")
		}
	}
	insert(body.Lbrace+1, " if true { return };")
	r.functions = append(r.functions, function{span, emptying})
}

func (r *goReader) span(name string, node ast.Node) Span {
	const followLineDirectives = false
	return Span{name, r.positions.PositionFor(node.Pos(), followLineDirectives).Line, r.positions.PositionFor(node.End()-1, followLineDirectives).Line}
}

// firstName is the first name or literal in an expression: the "List" of "*List[T]".
func firstName(expr ast.Expr) string {
	for node := range ast.Preorder(expr) {
		switch n := node.(type) {
		case *ast.Ident:
			return n.Name
		case *ast.BasicLit:
			return strings.Trim(n.Value, "\"`")
		}
	}
	return ""
}

// goWords keeps every comment of a file that imports "C", where comments hold C code.
func goWords(src []byte, usesC bool) []string {
	var s scanner.Scanner
	s.Init(gotoken.NewFileSet().AddFile("", -1, len(src)), src, nil, scanner.ScanComments)
	var words []string
	for {
		_, kind, text := s.Scan()
		switch {
		case kind == gotoken.EOF:
			return words
		case kind == gotoken.COMMENT && !usesC && !goDirective.MatchString(text):
			continue
		case kind == gotoken.SEMICOLON || text == "":
			text = kind.String()
		}
		words = appendWord(words, text)
	}
}

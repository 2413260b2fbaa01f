package golang

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

var (
	goTestName  = regexp.MustCompile(`^(Test|Example|Fuzz)($|\P{Ll})`)
	goDirective = regexp.MustCompile(`^//(go:|export |line |\s*\+build )`)
)

type reader struct {
	lang.File
	positions *token.File
}

func parse(_ string, src []byte) (lang.File, bool) {
	set := token.NewFileSet()
	tree, err := parser.ParseFile(set, "", src, parser.SkipObjectResolution)
	if err != nil {
		return lang.File{}, false
	}
	r := reader{positions: set.File(tree.Package)}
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
	r.Words = goWords(src, usesC)
	return r.File, true
}

func (r *reader) declared(d *ast.FuncDecl) {
	if d.Body == nil {
		return
	}
	name := d.Name.Name
	if d.Recv != nil && len(d.Recv.List) > 0 {
		name = syntax.Qualify(firstName(d.Recv.List[0].Type), name)
	} else if goTestName.MatchString(name) && name != "TestMain" {
		r.Tests = append(r.Tests, r.span(name, d))
	}
	r.add(r.span(name, d), d.Type, d.Body)
}

// literals finds the functions in a variable's value, such as a command's Run field.
func (r *reader) literals(name string, value ast.Expr) {
	ast.Inspect(value, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.KeyValueExpr:
			r.literals(syntax.Qualify(name, firstName(n.Key)), n.Value)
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
func (r *reader) add(span lang.Span, signature *ast.FuncType, body *ast.BlockStmt) {
	var emptying []lang.Insertion
	insert := func(at token.Pos, text string) {
		emptying = append(emptying, lang.Insertion{Offset: r.positions.Offset(at), Text: text})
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
	tripping := []lang.Insertion{{Offset: r.positions.Offset(body.Lbrace + 1), Text: " if true { panic(" + lang.Tripped + ") };"}}
	var varying []lang.Insertion
	if values := nonZero(signature.Results); values != "" {
		varying = []lang.Insertion{{Offset: tripping[0].Offset, Text: " if true { return " + values + " };"}}
	}
	r.Functions = append(r.Functions, lang.Function{Span: span, Emptying: emptying, Varying: varying, Tripping: tripping, Stub: isStub(signature, body)})
}

var zeroValue = regexp.MustCompile(`^(nil|0|""|false)$`)

func isStub(signature *ast.FuncType, body *ast.BlockStmt) bool {
	if signature.Params.NumFields() == 0 || len(body.List) != 1 {
		return signature.Params.NumFields() > 0 && len(body.List) == 0
	}
	only, returns := body.List[0].(*ast.ReturnStmt)
	return returns && !slices.ContainsFunc(only.Results, func(result ast.Expr) bool {
		if literal, ok := result.(*ast.CompositeLit); ok {
			return len(literal.Elts) > 0
		}
		return !zeroValue.MatchString(types.ExprString(result))
	})
}

var numberType = regexp.MustCompile(`^(u?int\d*|float\d+|byte|rune|time\.Duration)$`)

// nonZero lists a value for each result, or nothing if none of their types has one that can be spelled.
func nonZero(results *ast.FieldList) string {
	if results.NumFields() == 0 {
		return ""
	}
	var values []string
	varied := false
	for _, result := range results.List {
		kind := types.ExprString(result.Type)
		zero := "*new(" + kind + ")"
		value := zero
		switch {
		case numberType.MatchString(kind):
			value = "7"
		case kind == "string":
			value = `"x"`
		case kind == "bool":
			value = "true"
		case strings.HasPrefix(kind, "[]"):
			value = "make(" + kind + ", 1)"
		case strings.HasPrefix(kind, "*"):
			value = "new(" + kind[1:] + ")"
		case kind == "error" && results.NumFields() == 1:
			value = "struct{ error }{}"
		}
		values, varied = append(values, slices.Repeat([]string{value}, max(1, len(result.Names)))...), varied || value != zero
	}
	if !varied {
		return ""
	}
	return strings.Join(values, ", ")
}

func (r *reader) span(name string, node ast.Node) lang.Span {
	const followLineDirectives = false
	line := func(at token.Pos) int { return r.positions.PositionFor(at, followLineDirectives).Line }
	return lang.Span{Name: name, Start: line(node.Pos()), End: line(node.End() - 1)}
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
	s.Init(token.NewFileSet().AddFile("", -1, len(src)), src, nil, scanner.ScanComments)
	var words []string
	for {
		_, kind, text := s.Scan()
		switch {
		case kind == token.EOF:
			return words
		case kind == token.COMMENT && !usesC && !goDirective.MatchString(text):
			continue
		case kind == token.SEMICOLON || text == "":
			text = kind.String()
		}
		words = syntax.AppendWord(words, text)
	}
}

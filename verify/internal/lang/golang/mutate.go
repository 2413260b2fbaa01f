package golang

import (
	_ "embed"
	"go/build"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/mutate"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

//go:embed switches.go.txt
var switches string

const switchImports = `; import (_proofmarkOS "os"; _proofmarkText "fmt"; _proofmarkStrings "strings"; _proofmarkAtomic "sync/atomic")`

var (
	functionKinds = []string{"FuncDecl", "FuncLit"}
	blockKinds    = []string{"BlockStmt", "CaseClause", "CommClause"}
)

func mutations(name, _ string, src []byte, changed lang.Changed) lang.Mutations {
	tree, ok := plainTree(src)
	if !ok {
		return lang.Mutations{}
	}
	constrained := isConstrained(name, string(src))
	return mutate.Lines(tree, mutate.Dialect{
		Functions: functionKinds, Blocks: blockKinds, Loops: []string{"ForStmt", "RangeStmt"}, Operations: []string{"BinaryExpr"},
		Numbers: []string{"BasicLit"}, IsText: func(n *syntax.Node) bool { return n.Is("BasicLit") && strings.ContainsAny(n.Text()[:1], "\"`'") },
		Skips: skips, Handles: handles, Condition: condition, Callee: callee, Statement: statement, Choose: choose,
		Returns:  func(n *syntax.Node) bool { return n.Is("ReturnStmt") },
		Compares: true, True: "true", False: "false", Quotient: "/",
		Force:       func(s mutate.Switches) (string, string) { return "((", ") && !" + s.On(0) + " || " + s.On(1) + ")" },
		Name:        func(_ *syntax.Node, suffix string) string { return "_proofmark" + suffix },
		Conditional: func(*syntax.Node) bool { return constrained },
		Runtime: []lang.Splice{
			{Offset: tree.Root.Get("Name").End, Text: switchImports},
			{Offset: len(src), Order: mutate.Outermost, Text: "\n" + switches},
		},
	}, changed)
}

// isConstrained asks whether a platform that does not exist would build the file.
func isConstrained(name, src string) bool {
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(src)), nil }}
	built, _ := nowhere.MatchFile(".", path.Base(name))
	return !built || strings.Contains(src, "//go:build ")
}

var errorCheck = regexp.MustCompile(`^(\w*[eE]rr\w*|\w+\.Err\(\)) != nil$`)

// passesOn is true of "if err != nil" where that only reports the error or leaves with one.
func passesOn(n *syntax.Node) bool {
	if !n.Is("IfStmt") || n.Get("Else") != nil || !errorCheck.MatchString(n.Get("Cond").Text()) {
		return false
	}
	last, failure := mutate.LastPart(n.Get("Body")), n.Get("Cond").Get("X").Text()
	results := last.All("Results")
	reports := n.Get("Body").Holds(func(inner *syntax.Node) bool {
		return inner.Field == "Args" && strings.HasPrefix(inner.Text(), failure)
	})
	return !last.Is("AssignStmt") && (len(results) == 0 || reports && !n.Get("Body").Holds(isBranch) || lastOf(results).Text() != "nil" && isError(lastOf(resultTypes(last))))
}

// handles is true of any other check for an error, and of what is done about that.
func handles(n *syntax.Node) bool {
	for ; n.Up() != nil && !n.Is(functionKinds...); n = n.Parent {
		if (n.Field == "Cond" || n.Field == "Body") && n.Parent.Is("IfStmt") && errorCheck.MatchString(n.Parent.Get("Cond").Text()) {
			return true
		}
	}
	return false
}

func isBranch(n *syntax.Node) bool { return n.Is("IfStmt", "SwitchStmt") }

func skips(n *syntax.Node) bool {
	return n.Is("GenDecl") && n.Child("var") == nil || n.Is("ArrayType", "FuncType") || n.Is("DeferStmt") && n.Get("Call").Get("Fun").Kind != "FuncLit" ||
		n.Field != "Init" && passesOn(n.Parent)
}

func condition(n *syntax.Node) *syntax.Node {
	if !n.Is("IfStmt") || passesOn(n) {
		return nil
	}
	return n.Get("Cond")
}

func callee(n *syntax.Node) string {
	switch {
	case n.Is("ExprStmt"):
		return callee(n.Get("X"))
	case passesOn(n), n.Is("AssignStmt") && n.Get("Lhs").Text() == "_":
		if n.Is("IfStmt") {
			n = n.Get("Init")
		}
		return callee(n.Get("Rhs"))
	case n.Is("CallExpr"):
		return n.Get("Fun").Text()
	}
	return ""
}

func inBlock(n *syntax.Node) bool {
	return n.Up().Is("BlockStmt") || n.Up().Is(blockKinds...) && n.Field == "Body"
}

func statement(n *syntax.Node) (mutate.Site, bool) {
	drop, probe := mutate.Drop(n, "if !% { ", " }"), mutate.Probe(n, "_ = %; ", "")
	switch {
	case !inBlock(n):
	case n.Is("ReturnStmt") && n.First() != nil:
		return result(n), n.Text() != "return err"
	case n.Is("ReturnStmt"), n.Is("BranchStmt") && n.Child("break", "continue") != nil:
		return probe, len(n.Parent.Parts()) == 1 && n.Up().Up().Is("IfStmt")
	case n.Is("ExprStmt") && callee(n) == "panic":
		return probe.Rejecting(), true
	case n.Is("ExprStmt"), n.Is("IncDecStmt"):
		return drop, n.Get("X").Kind != "UnaryExpr"
	case n.Is("AssignStmt"):
		return drop, n.Child(":=") == nil && (n.Get("Lhs").Text() != "_" || callee(n) != "")
	case passesOn(n):
		// The call in its head is the logic.
		return drop, callee(n) != "" && !strings.HasSuffix(callee(n), ".Err")
	}
	return mutate.Site{}, false
}

// choose writes the whole statement a second time, since Go has no expression that chooses.
func choose(n *syntax.Node, other string, s mutate.Switches) []lang.Splice {
	whole := n
	for !strings.HasSuffix(whole.Kind, "Stmt") {
		if whole = whole.Parent; whole == nil {
			return nil
		}
	}
	if !inBlock(whole) || !mutate.IsShort(whole) || whole.Holds(func(inner *syntax.Node) bool { return inner.Is("FuncLit") }) {
		return nil
	}
	src := n.Source()
	if n.Is("BinaryExpr") && n.Up().Is("BinaryExpr") {
		other = "(" + other + ")"
	}
	altered := "if " + s.On(0) + " { " + src[whole.Start:n.Start] + other + src[n.End:whole.End] + " }"
	switch {
	case whole.Is("ReturnStmt"):
		return mutate.Inside(whole, altered+"; ", "")
	case whole.Child(":=") != nil:
		return mutate.Inside(whole, "", "; "+strings.Replace(altered, ":=", "=", 1))
	case whole.Is("AssignStmt", "ExprStmt") && callee(whole) != "panic":
		return mutate.Inside(whole, altered+" else { ", " }")
	}
	return nil
}

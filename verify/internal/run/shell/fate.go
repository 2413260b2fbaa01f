package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// fate is what a script does with a call's exit status. When several apply, the greatest wins.
type fate int

const (
	// dropped: nothing looks at it, unless it happens to be the script's last.
	dropped fate = iota
	// paged: the output goes to tail, tee or the like, whose status replaces it.
	paged
	// excused: "|| true" and its relatives.
	excused
	// read: the script takes the output and judges that instead.
	read
	// handled: the script branches on it.
	handled
	// demanded: the script wants the call to fail.
	demanded
	// detached: the call runs in the background, where a wrapper would take the signals meant for it.
	detached
)

var pagers = set("tail head tee cat less more")

// program is the first word of a statement that is a simple command.
func program(stmt *syntax.Stmt) string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return flatten(call.Args[0].Parts)
	}
	return ""
}

// contains says whether a node, or one below it, is a T that matches.
func contains[T syntax.Node](root syntax.Node, matches func(T) bool) bool {
	for node := range syntax.Preorder(root) {
		if typed, ok := node.(T); ok && matches(typed) {
			return true
		}
	}
	return false
}

func containsCall(root syntax.Node, matches func(args []string) bool) bool {
	return contains(root, func(call *syntax.CallExpr) bool { return len(call.Args) > 0 && matches(words(call)) })
}

// complains says whether a statement treats having been reached as a failure.
func complains(stmt *syntax.Stmt) bool {
	return containsCall(stmt, func(args []string) bool {
		leaves := (args[0] == "exit" || args[0] == "return") && len(args) > 1 && args[1] != "0" && args[1] != "$"
		return leaves || args[0] == "false" || args[0] == "fail" || args[0] == "die"
	})
}

func runsCode(stmt *syntax.Stmt) bool {
	return containsCall(stmt, func(args []string) bool {
		kind := kindOf(unwrap(args))
		return kind != Trivial && kind != Look
	})
}

func mentionsStatus(root syntax.Node) bool {
	return contains(root, func(param *syntax.ParamExp) bool {
		return param.Param != nil && (param.Param.Value == "?" || param.Param.Value == "PIPESTATUS")
	})
}

func isComparison(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.CaseClause:
		return true
	case *syntax.CallExpr:
		return len(node.Args) > 0 && (node.Args[0].Lit() == "test" || node.Args[0].Lit() == "[")
	}
	return false
}

// comparedNames returns the words of a script's comparisons, which include the names of the variables in them.
func comparedNames(file *syntax.File) map[string]bool {
	names := map[string]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		if !isComparison(node) {
			return true
		}
		for inner := range syntax.Preorder(node) {
			if literal, ok := inner.(*syntax.Lit); ok {
				names[literal.Value] = true
			}
		}
		return false
	})
	return names
}

// fateBefore is the fate that a statement gives to the status of the one before it. compared holds the parameters
// that the script tests anywhere.
func fateBefore(next *syntax.Stmt, compared map[string]bool) fate {
	stored := contains(next, func(assign *syntax.Assign) bool {
		return assign.Name != nil && compared[assign.Name.Value] && mentionsStatus(assign)
	})
	tested := contains(next, func(node syntax.Node) bool { return isComparison(node) && mentionsStatus(node) })
	switch {
	case tested && isComparison(next.Cmd):
		return demanded
	case tested || stored:
		return handled
	case mentionsStatus(next):
		return read
	}
	return dropped
}

// fateBeforeOr is the fate of X in "X || right".
func fateBeforeOr(right *syntax.Stmt, compared map[string]bool) fate {
	if runsCode(right) || program(right) == "continue" {
		return handled
	}
	return max(excused, fateBefore(right, compared))
}

// fateBeforeAnd is the fate of X in "X && right".
func fateBeforeAnd(left, right *syntax.Stmt) fate {
	switch {
	case complains(right) && !runsCode(right):
		return demanded
	case program(right) == "break" || program(right) == "continue":
		return handled
	case !runsCode(left):
		// A look that guards another command is a condition.
		return excused
	}
	return dropped
}

// fateBeforePipe is the fate of X in "X | right".
func fateBeforePipe(pipe *syntax.BinaryCmd) fate {
	// A script that sends a program's errors down the pipe may well expect some.
	wantsErrors := pipe.Op == syntax.PipeAll || contains(pipe.X, func(redirect *syntax.Redirect) bool {
		return redirect.Op == syntax.DplOut && redirect.Word.Lit() == "1"
	})
	switch reader := program(pipe.Y); {
	case reader == "head" || !pagers[reader]:
		return read
	case wantsErrors:
		return excused
	}
	return paged
}

// keepsOutput says whether a statement writes to a file that the script can read later.
func keepsOutput(stmt *syntax.Stmt) bool {
	return slices.ContainsFunc(stmt.Redirs, func(redirect *syntax.Redirect) bool {
		writes := redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut || redirect.Op == syntax.RdrAll
		return writes && !strings.HasPrefix(flatten(redirect.Word.Parts), "/dev/")
	})
}

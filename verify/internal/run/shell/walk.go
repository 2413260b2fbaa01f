package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker lists the calls of one shell's text, which may be a quoted part of the script.
type walker struct {
	script *Script
	// offset is where the text begins in the script.
	offset    int
	functions map[string]bool
	compared  map[string]bool
}

func walk(script *Script, file *syntax.File, offset int, outer fate) {
	w := walker{script, offset, map[string]bool{}, comparedNames(file)}
	w.insert(0, prelude)
	w.list(file.Stmts, outer)
}

func (w walker) insert(at uint, text string) {
	w.script.edits = append(w.script.edits, edit{at: w.offset + int(at), text: text})
}

func (w walker) list(stmts []*syntax.Stmt, outer fate) {
	for i, stmt := range stmts {
		own := outer
		if i+1 < len(stmts) {
			own = max(own, fateBefore(stmts[i+1], w.compared))
		}
		w.statement(stmt, own)
	}
}

func (w walker) statement(stmt *syntax.Stmt, own fate) {
	switch {
	case stmt.Background || stmt.Coprocess:
		own = detached
	case stmt.Negated && own != handled:
		own = max(own, demanded)
	case keepsOutput(stmt):
		own = max(own, read)
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		w.call(cmd, own)
	case *syntax.TestClause:
		w.insert(cmd.Pos().Offset(), "{ ")
		w.insert(cmd.End().Offset(), " || "+watcher(w.add(cmd, "[[", Look, own))+"false; }")
		w.nested(cmd, own)
	case *syntax.BinaryCmd:
		w.binary(cmd, own)
	case *syntax.IfClause:
		w.conditional(cmd, own)
	case *syntax.WhileClause:
		w.list(cmd.Cond, max(own, handled))
		w.list(cmd.Do, own)
	case *syntax.ForClause:
		w.nested(cmd.Loop, own)
		w.list(cmd.Do, own)
	case *syntax.Block:
		w.list(cmd.Stmts, own)
	case *syntax.Subshell:
		w.list(cmd.Stmts, own)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			w.functions[cmd.Name.Value] = true
		}
		// Its callers decide what a function's status means.
		w.statement(cmd.Body, max(own, read))
	default:
		w.nested(cmd, own)
	}
}

// nested visits the statements and substitutions below a node.
func (w walker) nested(root syntax.Node, outer fate) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			w.list(node.Stmts, max(outer, read))
		case *syntax.ProcSubst:
			w.list(node.Stmts, detached)
		case *syntax.Stmt:
			w.statement(node, outer)
		default:
			return true
		}
		return false
	})
}

func (w walker) conditional(clause *syntax.IfClause, outer fate) {
	for ; clause != nil; clause = clause.Else {
		condition := handled
		if slices.ContainsFunc(clause.Then, complains) {
			condition = demanded
		}
		w.list(clause.Cond, max(outer, condition))
		w.list(clause.Then, outer)
	}
}

// earlyReaders may stop reading before their input ends.
var earlyReaders = set("head grep egrep sed awk")

func (w walker) binary(cmd *syntax.BinaryCmd, outer fate) {
	switch cmd.Op {
	case syntax.OrStmt:
		w.statement(cmd.X, max(outer, fateBeforeOr(cmd.Y, w.compared)))
	case syntax.AndStmt:
		w.statement(cmd.X, max(outer, fateBeforeAnd(cmd.X, cmd.Y)))
	default:
		first := len(w.script.Calls)
		w.statement(cmd.X, max(outer, fateBeforePipe(cmd)))
		// A test that is cut off has no result, so it gets to finish. The project's own programs may hold tests too, but
		// may never end, so they get only a while.
		if calls := w.script.Calls[first:]; outer != detached && earlyReaders[program(cmd.Y)] {
			at := cmd.Y.Cmd.(*syntax.CallExpr).Args[0].Pos().Offset()
			if slices.ContainsFunc(calls, Call.mustPass) {
				w.insert(at, drainer)
			} else if slices.ContainsFunc(calls, func(call Call) bool { return call.Kind == Artifact }) {
				w.insert(at, briefDrainer)
			}
		}
	}
	w.statement(cmd.Y, outer)
}

func (w walker) call(cmd *syntax.CallExpr, own fate) {
	w.nested(cmd, own)
	if len(cmd.Args) == 0 {
		return
	}
	all := words(cmd)
	args := unwrap(all)
	if w.functions[all[0]] {
		return
	}
	kind := kindOf(args)
	// xargs may replace any text of the script that it is given.
	if all[0] != "xargs" && w.innerShell(cmd, args, own) {
		kind = Trivial
	}
	if kind == Look && own == dropped && !asserts(args) {
		own = excused
	}
	index := w.add(cmd, args[0], kind, own)
	if first := len(all) - len(args); all[first] == args[0] {
		w.script.programs = append(w.script.programs, edit{at: w.offset + int(cmd.Args[first].Pos().Offset()), text: args[0]})
	}
	if own != detached && !builtins[all[0]] {
		w.insert(cmd.Args[0].Pos().Offset(), watcher(index))
	}
}

// asserts says whether a look has no use but its exit status.
func asserts(args []string) bool {
	quiet := slices.ContainsFunc(args, func(arg string) bool {
		return arg == "--quiet" || (strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "q"))
	})
	return args[0] == "test" || args[0] == "[" || args[0] == "cmp" || args[0] == "diff" || (args[0] == "grep" && quiet)
}

// innerShell walks the script of "sh -c SCRIPT" when it is plain quoted text.
func (w walker) innerShell(cmd *syntax.CallExpr, args []string, own fate) bool {
	option := slices.IndexFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && strings.HasSuffix(arg, "c")
	})
	if !shells[path.Base(args[0])] || option < 0 || option+1 == len(args) {
		return false
	}
	text, word := args[option+1], cmd.Args[len(cmd.Args)-len(args)+option+1]
	start, end := w.offset+int(word.Pos().Offset()), w.offset+int(word.End().Offset())
	single := w.script.Text[start:end] == "'"+text+"'"
	double := w.script.Text[start:end] == `"`+text+`"` && !strings.ContainsAny(text, `'\$`)
	file, err := parse(text)
	if err != nil || w.offset > 0 || (!single && !double) {
		return false
	}
	w.script.edits = append(w.script.edits, edit{at: start, text: "'", replaces: 1})
	walk(w.script, file, start+1, own)
	w.script.edits = append(w.script.edits, edit{at: end - 1, text: "'", replaces: 1})
	return true
}

func (w walker) add(node syntax.Node, program string, kind Kind, own fate) int {
	w.script.Calls = append(w.script.Calls, Call{
		Text:    w.script.Text[w.offset+int(node.Pos().Offset()) : w.offset+int(node.End().Offset())],
		Program: program,
		Kind:    kind,
		Fate:    own,
	})
	return len(w.script.Calls) - 1
}

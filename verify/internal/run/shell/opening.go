package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Opening is how a script begins, as far as that lets one run of some tests stand for another.
type Opening struct {
	// Tests is the script's only run of tests, less the options that cannot change a pass. It is empty unless nothing
	// that could change the run comes before it, and nothing comes after it unless it passed.
	Tests string
	// Alone says that the script is that call and no more.
	Alone bool
	// Inert says that the script runs none of the project's code, and leaves the checkout's files as they are.
	Inert bool
	// Builds says that "go build ./..." is taken to be inert, which it is unless the module is one main package.
	Builds bool
}

var (
	inert     = regexp.MustCompile(`^(go vet( \.[\w./-]*)*|go build \./\.\.\.|gofmt -l( [\w.][\w./-]*)+|node --check [\w.][\w./-]*|set -[eux]+( -o pipefail|o pipefail)?|echo( .*)?)$`)
	exitsSoon = regexp.MustCompile(`^set -[ux]*e`)
	// plainWord has no expansion, pattern or escape.
	plainWord = regexp.MustCompile(`^[^$*?[{~\\]*$`)
	// manners are the options of each runner that change only what it prints, or what it does after a failure.
	manners = map[*regexp.Regexp]map[string]bool{
		regexp.MustCompile(`^go test `):               set("-v -count=1 -failfast"),
		regexp.MustCompile(`^python3? -m unittest `):  set("-v --verbose -q --quiet -f --failfast"),
		regexp.MustCompile(`^(python3? -m )?pytest `): set("-v -vv --verbose -q -qq --quiet -x -ra --tb=short"),
		regexp.MustCompile(`^npm test `):              set("-s --silent"),
		regexp.MustCompile(`^cargo test `):            set("-q --quiet --verbose"),
	}
)

// Opening reads how the script begins.
func (s Script) Opening() Opening {
	file, err := parse(s.Text)
	if err != nil {
		return Opening{}
	}
	exits, builds := false, false
	for i, stmt := range file.Stmts {
		links := chain(stmt)
		for j, link := range links {
			if text := strings.Join(plainCall(link), " "); inert.MatchString(text) {
				exits, builds = exits || exitsSoon.MatchString(text), builds || strings.HasPrefix(text, "go build")
				continue
			}
			last := i+1 == len(file.Stmts)
			if !s.testsOnce() || !last && (!exits || len(links) > 1) {
				return Opening{}
			}
			if last && j+1 == len(links) {
				link = beforeTail(link)
			}
			tests := testsOf(plainCall(link))
			return Opening{Tests: tests, Alone: tests != "" && len(s.Calls) == 1, Builds: builds}
		}
	}
	return Opening{Inert: true, Builds: builds}
}

// testsOnce leaves doctest out, which reports no test by name.
func (s Script) testsOnce() bool {
	count := 0
	for _, call := range s.Calls {
		if call.Kind == Test && !slices.Contains(call.Words(), "doctest") {
			count++
		}
	}
	return count == 1
}

// chain lists the commands of "a && b && c".
func chain(stmt *syntax.Stmt) []*syntax.Stmt {
	if and, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && and.Op == syntax.AndStmt && isPlain(stmt) {
		return slices.Concat(chain(and.X), chain(and.Y))
	}
	return []*syntax.Stmt{stmt}
}

// beforeTail is X in "X | tail", and else the statement itself.
func beforeTail(stmt *syntax.Stmt) *syntax.Stmt {
	pipe, ok := stmt.Cmd.(*syntax.BinaryCmd)
	if ok && pipe.Op == syntax.Pipe && isPlain(stmt) && program(pipe.Y) == "tail" && plainCall(pipe.Y) != nil {
		return pipe.X
	}
	return stmt
}

// isPlain allows "2>&1" and no other redirection.
func isPlain(stmt *syntax.Stmt) bool {
	return !stmt.Negated && !stmt.Background && !stmt.Coprocess && !slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool {
		return r.Op != syntax.DplOut || r.Word.Lit() != "1"
	})
}

// plainCall returns the words of a simple command that spells them all out and sets no variable, or nil.
func plainCall(stmt *syntax.Stmt) []string {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || !isPlain(stmt) || len(call.Assigns) > 0 || strings.Contains(program(stmt), " ") ||
		!plainWord.MatchString(strings.Join(words(call), "")) {
		return nil
	}
	return words(call)
}

func testsOf(args []string) string {
	unclear := func(arg string) bool { return arg == "" || strings.ContainsAny(arg, " \t\n") }
	if len(args) == 0 || kindOf(unwrap(args)) != Test || slices.ContainsFunc(args, unclear) {
		return ""
	}
	if slices.Equal(args[:min(3, len(args))], []string{"npm", "run", "test"}) {
		args = slices.Delete(args, 1, 2)
	}
	// After "--" or "-args", an option is no longer the runner's.
	own := !slices.Contains(args, "--") && !slices.Contains(args, "-args")
	for runner, options := range manners {
		if own && runner.MatchString(strings.Join(args, " ")) {
			args = slices.DeleteFunc(args, func(arg string) bool { return options[arg] })
		}
	}
	return strings.Join(args, " ")
}

// Package shell tells what a command is made of, and sees the failures that it hides.
package shell

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Script is shell text that has been read.
type Script struct {
	// Text is the script as it was written.
	Text string
	// Key is the same for scripts that differ only in spacing and comments.
	Key string
	// Calls are its simple commands, with those inside substitutions, functions and "sh -c".
	Calls []Call
	// Opens says that the script only prepares its shell for the commands after it: it changes the folder, sets
	// variables, waits, or starts something in the background.
	Opens bool

	edits []edit
	// programs holds each program's word at its offset.
	programs []edit
}

// Call is one simple command of a script.
type Call struct {
	// Text is the command as it was written, without its redirections.
	Text string
	// Program is what runs once wrappers such as env and timeout are set aside. Expansions read as "$".
	Program string
	Kind    Kind
	Fate    fate
}

// Parse reads a script as bash would.
func Parse(text string) (Script, error) {
	source := strings.ReplaceAll(text, "\r\n", "\n")
	file, err := parse(source)
	if err != nil {
		return Script{}, err
	}
	var key strings.Builder
	if err := syntax.NewPrinter().Print(&key, file); err != nil {
		return Script{}, fmt.Errorf("print the script: %w", err)
	}
	script := Script{Text: source, Key: strings.TrimSpace(key.String()), Opens: len(file.Stmts) > 0}
	for _, stmt := range file.Stmts {
		script.Opens = script.Opens && opens(stmt)
	}
	walk(&script, file, 0, dropped)
	return script, nil
}

// MarshalText writes the script as it was written.
func (s Script) MarshalText() ([]byte, error) { return []byte(s.Text), nil }

// UnmarshalText reads what MarshalText wrote.
func (s *Script) UnmarshalText(text []byte) (err error) {
	*s, err = Parse(string(text))
	return err
}

func parse(text string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(text), "")
}

var openers = set("cd source . sleep")

func opens(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.DeclClause:
		return true
	case *syntax.CallExpr:
		return stmt.Background || len(cmd.Args) == 0 || openers[program(stmt)]
	case *syntax.BinaryCmd:
		return stmt.Background || (opens(cmd.X) && opens(cmd.Y))
	}
	return stmt.Background
}

// Has says whether some call is of one of the kinds.
func (s Script) Has(kinds ...Kind) bool {
	return slices.ContainsFunc(s.Calls, func(call Call) bool { return slices.Contains(kinds, call.Kind) })
}

// words returns a command's words without quotes, and with "$" for each expansion.
func words(call *syntax.CallExpr) []string {
	all := make([]string, len(call.Args))
	for i, word := range call.Args {
		all[i] = flatten(word.Parts)
	}
	return all
}

func flatten(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(flatten(part.Parts))
		default:
			text.WriteByte('$')
		}
	}
	return text.String()
}

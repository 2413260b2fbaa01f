package format

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/claims/receipt"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// Reading is one format's pass over a change.
type Reading struct {
	Input
	// Err is the first failure. It is kept here so that a reader can go on, and look at it once at the end.
	Err error
}

// Fail records a failure, if err is one.
func (r *Reading) Fail(err error) { r.Err = cmp.Or(r.Err, err) }

// In prepares to read the files of one commit.
func (r *Reading) In(tree *change.Tree) *Files { return &Files{Tree: tree, reading: r} }

// Files reads evidence from one commit.
type Files struct {
	Tree *change.Tree
	// Unreadable are the pull request's faults.
	Unreadable []claims.Statement
	reading    *Reading
}

// Refuse records why a file cannot be read.
func (f *Files) Refuse(place claims.Place, cause string, args ...any) {
	f.Unreadable = append(f.Unreadable, Say(place, cause, args...))
}

// Accept refuses a file for its parser's error, and says whether there was none.
func (f *Files) Accept(name string, err error) bool {
	if err != nil {
		f.Refuse(claims.Place{Path: name}, "%v", err)
	}
	return err == nil
}

// Entry looks up a path.
func (f *Files) Entry(name string) change.Entry {
	entry, err := f.Tree.Entry(name)
	f.reading.Fail(err)
	return entry
}

// List returns all that lies below a folder.
func (f *Files) List(folder string) []change.Entry {
	entries, err := f.Tree.List(folder)
	f.reading.Fail(err)
	return entries
}

// Bytes returns a file's content, and false if the file is absent or refused.
func (f *Files) Bytes(name string) ([]byte, bool) {
	data, err := f.Tree.Read(name)
	switch {
	case err == nil:
		return data, true
	case errors.Is(err, change.ErrNotFile):
		f.Refuse(claims.Place{Path: name}, "a link, folder or submodule stands in the file's place")
	case errors.Is(err, change.ErrTooLarge):
		f.Refuse(claims.Place{Path: name}, "it is %v", change.ErrTooLarge)
	case errors.Is(err, fs.ErrNotExist):
		f.refuseLinkAbove(name)
	default:
		f.reading.Fail(err)
	}
	return nil, false
}

func (f *Files) refuseLinkAbove(name string) {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if kind := f.Entry(dir).Kind; kind == change.Link || kind == change.Submodule {
			f.Refuse(claims.Place{Path: dir}, "a link or submodule stands in the folder's place")
		}
	}
}

// Merged is Bytes for a file that a conflict makes meaningless.
func (f *Files) Merged(name string) ([]byte, bool) {
	data, ok := f.Bytes(name)
	if line, marker := conflict(markdown.Text(data)); line > 0 {
		f.Refuse(claims.Place{Path: name, Line: line}, "it holds the conflict marker %q", marker)
		return nil, false
	}
	return data, ok
}

// conflict finds the start of an unresolved merge. One inside a code fence is only quoted.
func conflict(text string) (line int, marker string) {
	fenced, number := false, 0
	for content := range strings.SplitSeq(text, "\n") {
		number++
		switch {
		case line > 0 && strings.HasPrefix(content, ">>>>>>> "):
			return line, marker
		case line == 0 && !fenced && strings.HasPrefix(content, "<<<<<<< "):
			line, marker = number, content
		case strings.HasPrefix(content, "```"), strings.HasPrefix(content, "~~~"):
			fenced = !fenced
		}
	}
	return 0, ""
}

// Plan reads a plan. One that is refused has only its path; isNotes says that it was refused for having no tasks.
func (f *Files) Plan(name string, parse func(path string, data []byte) (claims.Plan, error)) (read claims.Plan, isNotes bool) {
	data, ok := f.Bytes(name)
	if !ok {
		return claims.Plan{Path: name}, false
	}
	read, err := parse(name, data)
	if !f.Accept(name, err) {
		read = claims.Plan{Path: name}
	}
	return read, errors.Is(err, plan.ErrNoTasks)
}

// Parse hands a file to a parser, and says whether it was there and could be read. An empty name is no file.
func Parse[T any](f *Files, name string, parse func(data []byte) (T, error)) (read T, ok bool) {
	if name == "" {
		return read, false
	}
	data, ok := f.Merged(name)
	if !ok {
		return read, false
	}
	read, err := parse(data)
	return read, f.Accept(name, err)
}

// Receipt fills in a required receipt from the file at its path, and returns the file's bytes.
func (f *Files) Receipt(r *claims.Receipt) []byte {
	refusals := len(f.Unreadable)
	data, ok := f.Merged(r.Path)
	if ok && r.Duty != claims.RecordsRun {
		var err error
		r.Body, err = receipt.Parse(data)
		f.Accept(r.Path, err)
	}
	r.Unreadable = len(f.Unreadable) > refusals
	r.Missing = !ok && !r.Unreadable
	if r.Present() {
		r.Text = markdown.Text(data)
	}
	return data
}

// OneCheck is the body of a receipt whose only check is its verdict, for a harness that fixes no checklist.
func OneCheck(verdict claims.Verdict, basis, text string) claims.Body {
	check := claims.Check{Number: 1, Answer: claims.No, Basis: basis, Text: text, Line: verdict.Line}
	if verdict.Good {
		check.Answer = claims.Yes
	}
	return claims.Body{Verdict: verdict, Checks: []claims.Check{check}}
}

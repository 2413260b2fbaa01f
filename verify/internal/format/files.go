package format

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/claims/receipt"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// Files reads evidence from one commit. It collects what goes wrong, so that a reader can go on to the next file.
type Files struct {
	Tree *change.Tree
	// Unreadable are the pull request's faults.
	Unreadable []claims.Statement
	// Err is the repository's first fault.
	Err error
}

// Refuse records why a file cannot be read.
func (f *Files) Refuse(place claims.Place, cause string) {
	f.Unreadable = append(f.Unreadable, claims.Statement{Text: cause, Place: place})
}

// Entry looks up a path.
func (f *Files) Entry(name string) change.Entry {
	entry, err := f.Tree.Entry(name)
	f.Err = cmp.Or(f.Err, err)
	return entry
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
		f.Refuse(claims.Place{Path: name}, "it is "+change.ErrTooLarge.Error())
	case errors.Is(err, fs.ErrNotExist):
		f.refuseLinkAbove(name)
	default:
		f.Err = cmp.Or(f.Err, err)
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
		f.Refuse(claims.Place{Path: name, Line: line}, fmt.Sprintf("it holds the conflict marker %q", marker))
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
	if err != nil {
		f.Refuse(claims.Place{Path: name}, err.Error())
		return claims.Plan{Path: name}, errors.Is(err, plan.ErrNoTasks)
	}
	return read, false
}

// Receipt fills in a required receipt from the file at its path, and returns the file's bytes.
func (f *Files) Receipt(r *claims.Receipt) []byte {
	refusals := len(f.Unreadable)
	data, ok := f.Merged(r.Path)
	if ok && r.Duty != claims.RecordsRun {
		var err error
		if r.Body, err = receipt.Parse(data); err != nil {
			f.Refuse(claims.Place{Path: r.Path}, err.Error())
		}
	}
	r.Unreadable = len(f.Unreadable) > refusals
	r.Missing = !ok && !r.Unreadable
	if r.Present() {
		r.Text = markdown.Text(data)
	}
	return data
}

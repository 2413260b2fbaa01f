package glmhammer

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
)

// folder is a root as one commit has it.
type folder struct {
	format.Files
	root root
	// entries are by lower-case name, since the author's disk may ignore case.
	entries map[string]change.Entry
	// leftLines are log lines of earlier runs that no commit has.
	leftLines map[string]bool
}

func (h *history) open(tree *change.Tree) *folder {
	f := &folder{Files: *h.In(tree), root: h.root, entries: map[string]change.Entry{}}
	for _, entry := range f.List(string(h.root)) {
		name, _ := h.root.nameOf(entry.Path)
		f.entries[name] = entry
	}
	return f
}

// path is where the file of that name is, or should be.
func (f *folder) path(name string) string {
	if entry, found := f.entries[name]; found {
		return entry.Path
	}
	return string(f.root) + "/" + name
}

func (f *folder) same(other *folder, name string) bool {
	return f.entries[name].ID == other.entries[name].ID
}

// wrote says whether the file is there and was not so before.
func (f *folder) wrote(before *folder, name string) bool {
	return f.entries[name].Kind != change.Absent && !f.same(before, name)
}

// maxJSON is the size of a state or a seal.
const maxJSON = 2 << 20

// jsonFile is the text that a value was decoded from.
type jsonFile struct{ path, text string }

// placeOf finds the line of a key.
func (f jsonFile) placeOf(key string) claims.Place {
	lower := strings.ToLower(f.text)
	before, _, found := strings.Cut(lower, `"`+strings.ToLower(key)+`"`)
	if !found {
		return claims.Place{Path: f.path}
	}
	return claims.Place{Path: f.path, Line: strings.Count(before, "\n") + 1}
}

// decode reads a JSON object. An agent writes these by hand, so a field of an unexpected type is left empty.
func decode[T any](files *format.Files, path string, into *T) jsonFile {
	data, ok := files.Merged(path)
	if len(data) > maxJSON {
		files.Refuse(claims.Place{Path: path}, "it is larger than the limit of %d MiB", maxJSON>>20)
		return jsonFile{path: path}
	}
	file := jsonFile{path, markdown.Text(data)}
	if ok {
		file.decode(files, into)
	}
	return file
}

func (f jsonFile) decode(files *format.Files, into any) {
	var syntax *json.SyntaxError
	if err := json.Unmarshal([]byte(f.text), into); errors.As(err, &syntax) {
		line := strings.Count(f.text[:syntax.Offset], "\n") + 1
		files.Refuse(claims.Place{Path: f.path, Line: line}, "it is not JSON: %v", packform.NameLimit(syntax))
	} else if !strings.HasPrefix(strings.TrimSpace(f.text), "{") {
		files.Refuse(claims.Place{Path: f.path}, "it is not a JSON object")
	}
}

package glmhammer

import (
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/format"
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

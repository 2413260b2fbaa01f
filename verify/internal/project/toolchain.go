package project

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// plainImage has a shell, git, make and a C compiler, for projects with no known manifest.
const plainImage = "buildpack-deps:stable"

var makeTestTarget = regexp.MustCompile(`(?m)^([\w./-]+[ \t]+)*test([ \t]+[\w./-]+)*[ \t]*::?([^=:]|$)`)

// Detect reads the manifests at a tree's root. Of several toolchains, the first that has tests is the project's.
func Detect(languages lang.Set, tree *change.Tree) (lang.Toolchain, error) {
	root := &Folder{Tree: tree}
	var found lang.Toolchain
	for _, language := range languages {
		if language.Detect == nil {
			continue
		}
		if next := language.Detect(root); found.Name == "" || (found.Suite == "" && next.Suite != "") {
			found = next
		}
	}
	found.Image = cmp.Or(found.Image, plainImage)
	if makeTestTarget.MatchString(root.Text("GNUmakefile", "makefile", "Makefile")) {
		found.Suite, found.Guessed = "make test", false
	}
	return found, root.Err
}

// Folder is a tree as a lang.Folder.
type Folder struct {
	Tree *change.Tree
	// Err is the first failure to read the tree.
	Err error
}

// Has reports whether any of the paths exists.
func (f *Folder) Has(paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		entry, err := f.Tree.Entry(path)
		f.Err = cmp.Or(f.Err, err)
		return entry.Kind != change.Absent
	})
}

// Text is that of the first of the files that has any.
func (f *Folder) Text(paths ...string) string {
	for _, path := range paths {
		data, err := f.Tree.ReadIfFile(path)
		f.Err = cmp.Or(f.Err, err)
		if len(data) > 0 {
			return markdown.Text(data)
		}
	}
	return ""
}

// List gives the paths of what a folder holds directly.
func (f *Folder) List(dir string) (paths []string) {
	entries, err := f.Tree.Children(dir)
	f.Err = cmp.Or(f.Err, err)
	for _, entry := range entries {
		paths = append(paths, entry.Path)
	}
	return paths
}

package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// Folder is a folder of a tree as a lang.Folder.
type Folder struct {
	*reading
	dir string
}

// reading is what the folders of one tree share.
type reading struct {
	tree      *change.Tree
	languages lang.Set
	// own are the sorted paths of the repository's own files, once they have been asked for.
	own []string
	err error
}

// Top is a tree's outermost folder.
func Top(languages lang.Set, tree *change.Tree) Folder {
	return Folder{&reading{tree: tree, languages: languages}, "."}
}

// Err is the first failure to read the tree.
func (f Folder) Err() error { return f.err }

// locate is false of a path that leaves the tree.
func (f Folder) locate(name string) (string, bool) {
	full := path.Join(f.dir, name)
	return full, full != ".." && !strings.HasPrefix(full, "../")
}

// Sub is a folder below this one.
func (f Folder) Sub(dir string) lang.Folder { return f.sub(dir) }

func (f Folder) sub(dir string) Folder { return Folder{f.reading, path.Join(f.dir, dir)} }

// Has reports whether any of the paths exists.
func (f Folder) Has(paths ...string) bool {
	return slices.ContainsFunc(paths, func(name string) bool {
		full, inside := f.locate(name)
		if !inside || full == "." {
			return inside
		}
		entry, err := f.tree.Entry(full)
		f.err = cmp.Or(f.err, err)
		return entry.Kind != change.Absent
	})
}

// Text is that of the first of the files that has any.
func (f Folder) Text(paths ...string) string {
	for _, name := range paths {
		full, inside := f.locate(name)
		if !inside {
			continue
		}
		data, err := f.tree.ReadIfFile(full)
		f.err = cmp.Or(f.err, err)
		if len(data) > 0 {
			return markdown.Text(data)
		}
	}
	return ""
}

// Nearest is like Text, but also looks in the folders above.
func (f Folder) Nearest(names ...string) string {
	if text := f.Text(names...); text != "" || f.dir == "." {
		return text
	}
	return f.sub("..").Nearest(names...)
}

// List gives the paths of what a folder holds directly.
func (f Folder) List(dir string) (paths []string) {
	full, inside := f.locate(dir)
	if !inside {
		return nil
	}
	entries, err := f.tree.Children(strings.TrimSuffix(prefixOf(full), "/"))
	f.err = cmp.Or(f.err, err)
	for _, entry := range entries {
		paths = append(paths, path.Join(dir, path.Base(entry.Path)))
	}
	return paths
}

// Glob gives the files at any depth that match a pattern, apart from those of installed packages and samples.
func (f Folder) Glob(pattern string) (paths []string) {
	pattern = path.Clean(pattern)
	fixed, _ := doublestar.SplitPattern(pattern)
	for _, file := range f.sub(fixed).files() {
		if file = strings.TrimPrefix(file, prefixOf(f.dir)); doublestar.MatchUnvalidated(pattern, file) {
			paths = append(paths, file)
		}
	}
	return paths
}

// files are the repository's own below the folder, by their paths from the tree's top.
func (f Folder) files() []string {
	if f.own == nil {
		all, err := f.tree.Paths()
		f.err = cmp.Or(f.err, err)
		f.own = slices.Sorted(slices.Values(slices.DeleteFunc(append([]string{}, all...), func(file string) bool { return isForeign(f.languages, file) })))
	}
	prefix := prefixOf(f.dir)
	from, _ := slices.BinarySearch(f.own, prefix)
	to := from
	for to < len(f.own) && strings.HasPrefix(f.own[to], prefix) {
		to++
	}
	return f.own[from:to]
}

var copiedFolders = wordsOf(`vendor third_party third-party`)

// isForeign says whether a file is a fixture, a template or part of a dependency, and so belongs to no project here.
func isForeign(languages lang.Set, file string) bool {
	return slices.ContainsFunc(lang.ParseName(file).Folders, func(folder string) bool {
		return fixtureFolders[folder] || copiedFolders[folder] || strings.Contains(folder, "{{") ||
			languages.Any(func(l *lang.Language) bool { return slices.Contains(l.Installed, folder) })
	})
}

// prefixOf is what the paths below a folder start with.
func prefixOf(dir string) string {
	if dir == "." {
		return ""
	}
	return dir + "/"
}

// Holds says whether a path is a folder, or lies below it.
func Holds(dir, name string) bool { return name == dir || strings.HasPrefix(name, prefixOf(dir)) }

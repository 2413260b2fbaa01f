// Package cited looks up the files that evidence points at, in every commit from the merge base on.
package cited

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
)

// Files knows every version of every file of a change. It lists them at the first citation.
type Files struct {
	change *change.Change
	// byName is by lower-case base name.
	byName map[string][]version
	found  map[string]File
}

// File is what a cited path can mean.
type File struct {
	// Path is the repository's own name for it, and empty unless the citation is that name or the end of no other.
	Path string
	// Lines is the most that any file it can mean ever had, and 0 if there is none.
	Lines int
}

type version struct {
	tree *change.Tree
	path string
}

// In prepares to look up citations in a change.
func In(c *change.Change) *Files {
	return &Files{change: c, found: map[string]File{}}
}

// Find looks up a path with forward slashes, in any letter case.
func (f *Files) Find(cited string) (File, error) {
	cited = strings.ToLower(path.Clean(cited))
	if found, known := f.found[cited]; known {
		return found, nil
	}
	if err := f.list(); err != nil {
		return File{}, err
	}
	var found File
	endings := map[string]bool{}
	for _, v := range f.byName[path.Base(cited)] {
		// A judge may write a path from a folder of the repository, or from the top of its own disk.
		file := "/" + strings.ToLower(v.path)
		if strings.HasSuffix(file, "/"+cited) {
			endings[v.path] = true
		} else if !strings.HasSuffix(file, "/"+strings.TrimLeft(cited, "./")) && !strings.HasSuffix("/"+cited, file) {
			continue
		}
		lines, err := v.lines()
		if err != nil {
			return File{}, err
		}
		found.Lines = max(found.Lines, lines)
		if file == "/"+cited {
			found.Path = v.path
		}
	}
	if len(endings) == 1 {
		found.Path = slices.Collect(maps.Keys(endings))[0]
	}
	f.found[cited] = found
	return found, nil
}

func (v version) lines() (int, error) {
	entry, err := v.tree.Entry(v.path)
	if entry.Kind == change.Link {
		return math.MaxInt, nil
	}
	if !entry.IsFile() {
		return 0, err
	}
	data, err := v.tree.Read(v.path)
	if errors.Is(err, change.ErrTooLarge) {
		return math.MaxInt, nil
	}
	// Editors show a line after the last line end.
	return bytes.Count(data, []byte("\n")) + 1, err
}

func (f *Files) list() error {
	if f.byName != nil {
		return nil
	}
	f.byName = map[string][]version{}
	add := func(tree *change.Tree, file string) {
		name := strings.ToLower(path.Base(file))
		f.byName[name] = append(f.byName[name], version{tree, file})
	}
	entries, err := f.change.MergeBase.List("")
	for _, entry := range entries {
		add(f.change.MergeBase, entry.Path)
	}
	for _, commit := range f.change.Commits {
		for _, file := range commit.Paths {
			add(commit.Tree, file)
		}
	}
	return err
}

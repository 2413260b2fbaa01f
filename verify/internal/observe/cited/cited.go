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
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
)

// Files knows every version of every file of a change. It lists them at the first citation.
type Files struct {
	change *change.Change
	// versions has the change's own first, and byName their numbers by lower-case base name.
	versions []version
	byName   scope.Names
	found    map[string]meaning
	// lines holds the length of each version that has been read.
	lines map[version]int
}

// File is what a citation can mean.
type File struct {
	// Path is the file's full path in the repository. It is empty if the citation could mean several files.
	Path string
	// HasLine says that some file which it can mean was long enough at some time.
	HasLine bool
}

type version struct {
	tree *change.Tree
	path string
}

// meaning holds the file versions that a cited path may refer to.
type meaning struct {
	path     string
	versions []version
}

// In prepares to look up citations in a change.
func In(c *change.Change) *Files {
	return &Files{change: c, found: map[string]meaning{}, lines: map[version]int{}}
}

// Find looks up a path with forward slashes, in any letter case. Of the thousand files that "index.js" can mean, it
// reads only as many as it takes.
func (f *Files) Find(citation claims.Citation) (File, error) {
	meant, err := f.meaningOf(strings.ToLower(path.Clean(citation.Path)))
	for _, v := range meant.versions {
		if _, known := f.lines[v]; !known {
			if f.lines[v], err = v.lines(); err != nil {
				return File{}, err
			}
		}
		if f.lines[v] >= max(citation.CitedLine, 1) {
			return File{meant.path, true}, nil
		}
	}
	return File{Path: meant.path}, err
}

func (f *Files) meaningOf(cited string) (meaning, error) {
	if found, known := f.found[cited]; known {
		return found, nil
	}
	if err := f.list(); err != nil {
		return meaning{}, err
	}
	var found meaning
	endings := map[string]bool{}
	for _, i := range f.byName.Near(path.Base(cited)) {
		v := f.versions[i]
		if !strings.EqualFold(path.Base(v.path), path.Base(cited)) {
			continue
		}
		// A judge may write a path from a folder of the repository, or from the top of its own disk.
		file := "/" + strings.ToLower(v.path)
		if strings.HasSuffix(file, "/"+cited) {
			endings[v.path] = true
		} else if !strings.HasSuffix(file, "/"+strings.TrimLeft(cited, "./")) && !strings.HasSuffix("/"+cited, file) {
			continue
		}
		found.versions = append(found.versions, v)
		if file == "/"+cited && found.path == "" {
			found.path = v.path
		}
	}
	if len(endings) == 1 {
		found.path = slices.Collect(maps.Keys(endings))[0]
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
	if f.versions != nil {
		return nil
	}
	before, err := f.change.MergeBase.Paths()
	if err != nil {
		return err
	}
	f.versions, f.byName = make([]version, 0, len(before)+len(f.change.Files)*2), scope.NewNames(len(before)+len(f.change.Files))
	add := func(tree *change.Tree, files []string) {
		for _, file := range files {
			f.byName.Add(strings.ToLower(path.Base(file)), len(f.versions))
			f.versions = append(f.versions, version{tree, file})
		}
	}
	for _, commit := range slices.Backward(f.change.Commits) {
		add(commit.Tree, commit.Paths)
	}
	add(f.change.MergeBase, before)
	return nil
}

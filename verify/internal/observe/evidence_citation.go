package observe

import (
	"bytes"
	"errors"
	"math"
	"path"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
)

// citedFiles knows every version of every file from the merge base on. It lists them at the first citation.
type citedFiles struct {
	change *change.Change
	// byName is by lower-case base name.
	byName map[string][]fileVersion
	// longest caches, by cited path, the most lines that a file of that name ever had.
	longest map[string]int
}

type fileVersion struct {
	tree *change.Tree
	path string
}

func (f *citedFiles) dangling(receipts []claims.Receipt) (map[string][]claims.Citation, error) {
	dangling := map[string][]claims.Citation{}
	for _, r := range receipts {
		for _, citation := range r.Body.Citations {
			lines, err := f.mostLines(strings.ToLower(path.Clean(citation.Path)))
			if err != nil {
				return nil, err
			}
			if lines < max(citation.CitedLine, 1) {
				dangling[r.Path] = append(dangling[r.Path], citation)
			}
		}
	}
	return dangling, nil
}

func (f *citedFiles) mostLines(cited string) (int, error) {
	if lines, known := f.longest[cited]; known {
		return lines, nil
	}
	if err := f.list(); err != nil {
		return 0, err
	}
	most := 0
	for _, version := range f.byName[path.Base(cited)] {
		// A judge may write a path from a folder of the repository, or from the top of its own disk.
		file := "/" + strings.ToLower(version.path)
		if !strings.HasSuffix(file, "/"+strings.TrimLeft(cited, "./")) && !strings.HasSuffix("/"+cited, file) &&
			!strings.HasSuffix(file, "/"+cited) {
			continue
		}
		lines, err := version.lines()
		if err != nil {
			return 0, err
		}
		most = max(most, lines)
	}
	f.longest[cited] = most
	return most, nil
}

func (v fileVersion) lines() (int, error) {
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

func (f *citedFiles) list() error {
	if f.byName != nil {
		return nil
	}
	f.byName, f.longest = map[string][]fileVersion{}, map[string]int{}
	add := func(tree *change.Tree, file string) {
		name := strings.ToLower(path.Base(file))
		f.byName[name] = append(f.byName[name], fileVersion{tree, file})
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

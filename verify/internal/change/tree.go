package change

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

// ErrNotFile marks a link, folder or submodule where a file was expected.
var ErrNotFile = errors.New("not a regular file")

// Tree is the files of one commit. Paths have forward slashes and start at the repository's root, which is "".
type Tree struct {
	// Commit is the commit's full id.
	Commit string
	root   string
	repo   *Repo

	listed   sync.Once
	paths    []string
	pathsErr error
}

// Entry looks up a path without following links. Its Kind is Absent if nothing is there.
func (t *Tree) Entry(path string) (Entry, error) {
	entry := Entry{Kind: Folder, ID: t.root}
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		if entry.Kind != Folder {
			return Entry{}, nil
		}
		parent, err := t.repo.objects.folder(entry.ID)
		index, found := parent.byName[name]
		if !found {
			return Entry{}, err
		}
		entry = parent.entries[index]
	}
	entry.Path = strings.Trim(path, "/")
	return entry, nil
}

// Read returns a file's bytes. The error wraps fs.ErrNotExist, ErrNotFile or ErrTooLarge when the path is to blame;
// any other error is the repository's.
func (t *Tree) Read(path string) ([]byte, error) {
	entry, err := t.Entry(path)
	switch {
	case err != nil:
		return nil, err
	case entry.Kind == Absent:
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case !entry.IsFile():
		return nil, fmt.Errorf("%s: %w", path, ErrNotFile)
	}
	return t.repo.Blob(entry)
}

// ReadIfFile returns nothing, and no error, where the tree has no file that can be read.
func (t *Tree) ReadIfFile(path string) ([]byte, error) {
	data, err := t.Read(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNotFile) || errors.Is(err, ErrTooLarge) {
		return nil, nil
	}
	return data, err
}

// Blob returns the bytes of a file, or the target of a link, from any tree.
func (r *Repo) Blob(entry Entry) ([]byte, error) {
	data, err := r.objects.read(plumbing.BlobObject, entry.ID)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Path, err)
	}
	return data, nil
}

// Children returns what a folder holds directly, and nothing if dir is not a folder.
func (t *Tree) Children(dir string) ([]Entry, error) {
	entry, err := t.Entry(dir)
	if entry.Kind != Folder {
		return nil, err
	}
	return t.children(entry)
}

func (t *Tree) children(parent Entry) ([]Entry, error) {
	read, err := t.repo.objects.folder(parent.ID)
	entries := make([]Entry, len(read.entries))
	for i, entry := range read.entries {
		if parent.Path != "" {
			entry.Path = parent.Path + "/" + entry.Path
		}
		entries[i] = entry
	}
	return entries, err
}

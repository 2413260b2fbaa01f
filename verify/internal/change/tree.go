package change

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
)

// ErrNotFile marks a link, folder or submodule where a file was expected.
var ErrNotFile = errors.New("not a regular file")

// Tree is the files of one commit. Paths have forward slashes and start at the repository's root, which is "".
type Tree struct {
	// Commit is the commit's full id.
	Commit string
	root   string
	repo   *Repo
}

// IsFile says whether the entry is a regular or executable file.
func (e Entry) IsFile() bool {
	return e.Kind == Regular || e.Kind == Executable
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

// Blob returns the bytes of a file, or the target of a link, from any tree.
func (r *Repo) Blob(entry Entry) ([]byte, error) {
	data, err := r.objects.blob(entry.ID)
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

// List returns every file, link and submodule below a folder. Listing the root costs as much as the repository is large.
func (t *Tree) List(dir string) ([]Entry, error) {
	entry, err := t.Entry(dir)
	if entry.Kind != Folder {
		return nil, err
	}
	return t.appendBelow(nil, entry)
}

func (t *Tree) appendBelow(found []Entry, parent Entry) ([]Entry, error) {
	entries, err := t.children(parent)
	for _, entry := range entries {
		if entry.Kind != Folder {
			found = append(found, entry)
		} else if found, err = t.appendBelow(found, entry); err != nil {
			return nil, err
		}
	}
	return found, err
}

// Match is a line that holds a word that was searched for.
type Match struct {
	Path string
	Line
}

// Grep finds the lines of text files that hold any of the words, in one process. It reads every file that the git
// pathspecs match, or the whole tree when there are none.
func (t *Tree) Grep(ctx context.Context, words []string, pathspecs ...string) ([]Match, error) {
	if len(words) == 0 {
		return nil, nil
	}
	args := []string{"grep", "-z", "-n", "-I", "-F", "--no-color", "--no-column", "--no-recurse-submodules", "-f", "-", t.Commit, "--"}
	out, err := t.repo.git.feed(ctx, strings.Join(words, "\n"), append(args, pathspecs...)...)
	if foundNothing(err) {
		return nil, nil
	}
	var matches []Match
	for out != "" {
		var path, number, text string
		path, out, _ = strings.Cut(out, "\x00")
		number, out, _ = strings.Cut(out, "\x00")
		text, out, _ = strings.Cut(out, "\n")
		line, _ := strconv.Atoi(number)
		matches = append(matches, Match{strings.TrimPrefix(path, t.Commit+":"), Line{line, strings.TrimSuffix(text, "\r")}})
	}
	return matches, err
}

package change

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"
)

// These limits are needed because a few tree objects that refer to each other can expand to billions of paths.
const (
	// MaxPaths is the most files and folders that a commit may have.
	MaxPaths = 1_000_000
	// MaxDepth is how deep its folders may nest.
	MaxDepth = 256
	// maxListing is the size of all their paths together.
	maxListing = 256 << 20
)

// listing counts what has been listed of one commit, so that the limits can be enforced.
type listing struct {
	commit       string
	paths, bytes int
}

func (l *listing) admit(path string) error {
	l.paths, l.bytes = l.paths+1, l.bytes+len(path)
	switch {
	case l.paths > MaxPaths:
		return fmt.Errorf("the commit %.12s has more than the limit of %d files and folders", l.commit, MaxPaths)
	case l.bytes > maxListing:
		return fmt.Errorf("the paths of the commit %.12s are longer in all than the limit of %d MiB", l.commit, maxListing>>20)
	case strings.Count(path, "/") > MaxDepth:
		return fmt.Errorf("the commit %.12s nests folders deeper than the limit of %d", l.commit, MaxDepth)
	}
	return nil
}

// List returns every file, link and submodule below a folder, and refuses a malformed tree.
func (t *Tree) List(dir string) ([]Entry, error) {
	entry, err := t.Entry(dir)
	if entry.Kind != Folder {
		return nil, err
	}
	return t.appendBelow(nil, entry, &listing{commit: t.Commit})
}

func (t *Tree) appendBelow(found []Entry, parent Entry, listed *listing) ([]Entry, error) {
	entries, err := t.children(parent)
	for _, entry := range entries {
		if err := listed.admit(entry.Path); err != nil {
			return nil, err
		}
		if entry.Kind != Folder {
			found = append(found, entry)
		} else if found, err = t.appendBelow(found, entry, listed); err != nil {
			return nil, err
		}
	}
	return found, err
}

// Paths names all files, links and submodules. git lists a large tree many times faster than List does.
// Callers share the result.
func (t *Tree) Paths() ([]string, error) {
	t.listed.Do(func() {
		out := pathWriter{listing: listing{commit: t.Commit}}
		// Folders are listed and counted too, since a tree can be huge without holding a single file.
		err := t.repo.git.stream(context.Background(), nil, &out, "ls-tree", "-r", "-t", "-z", "--full-tree", t.Commit)
		t.paths, t.pathsErr = out.files, cmp.Or(out.err, err)
	})
	return t.paths, t.pathsErr
}

// pathWriter reads the records "mode type id TAB path NUL" as they come, so that git is stopped at a limit.
type pathWriter struct {
	listing
	files   []string
	partial []byte
	err     error
}

func (w *pathWriter) Write(data []byte) (int, error) {
	w.partial = append(w.partial, data...)
	for w.err == nil {
		record, rest, whole := bytes.Cut(w.partial, []byte{0})
		if !whole {
			break
		}
		description, name, _ := bytes.Cut(record, []byte("\t"))
		path := string(name)
		if w.partial, w.err = rest, w.admit(path); !bytes.HasPrefix(description, []byte("040000")) {
			w.files = append(w.files, path)
		}
	}
	return len(data), w.err
}

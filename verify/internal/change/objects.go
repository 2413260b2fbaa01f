package change

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// MaxFileSize is the most that is read of one file.
const MaxFileSize = 16 << 20

// ErrTooLarge marks a file over MaxFileSize.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxFileSize>>20)

// objects reads git objects by id.
type objects struct {
	mu      sync.Mutex
	stores  stores
	git     git
	folders map[string]folder
}

// folder is a tree object. Its entries' paths are bare names.
type folder struct {
	entries []Entry
	byName  map[string]int
}

func openObjects(commonDir string, g git) *objects {
	return &objects{stores: openStores(commonDir), git: g, folders: map[string]folder{}}
}

// load reads an object, fetching it if need be. The caller must hold the lock.
func (o *objects) load(kind plumbing.ObjectType, id string) (plumbing.EncodedObject, error) {
	found, err := o.stores.object(kind, plumbing.NewHash(id))
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		// In a partial clone, git fetches the object on demand, and often its neighbours with it.
		defer o.stores.reindex()
		fetched := &plumbing.MemoryObject{}
		fetched.SetType(kind)
		found, err = fetched, o.git.stream(context.Background(), nil, fetched, "cat-file", kind.String(), id)
	}
	if err != nil {
		return nil, fmt.Errorf("the repository lacks the %s %s; fetch it again: %w", kind, id, err)
	}
	return found, nil
}

func (o *objects) commit(id string) (*object.Commit, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	encoded, err := o.load(plumbing.CommitObject, id)
	if err != nil {
		return nil, err
	}
	return object.DecodeCommit(o.stores[0], encoded)
}

// read returns an object's bytes as git stores them.
func (o *objects) read(kind plumbing.ObjectType, id string) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	encoded, err := o.load(kind, id)
	if err != nil {
		return nil, err
	}
	if encoded.Size() > MaxFileSize {
		return nil, ErrTooLarge
	}
	reader, err := encoded.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	data := bytes.NewBuffer(make([]byte, 0, encoded.Size()+bytes.MinRead))
	_, err = data.ReadFrom(reader)
	return data.Bytes(), err
}

func (o *objects) folder(id string) (folder, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if known, cached := o.folders[id]; cached {
		return known, nil
	}
	encoded, err := o.load(plumbing.TreeObject, id)
	if err != nil {
		return folder{}, err
	}
	tree, err := object.DecodeTree(o.stores[0], encoded)
	if err != nil {
		return folder{}, fmt.Errorf("reading the tree %s: %w", id, err)
	}
	read := folder{byName: make(map[string]int, len(tree.Entries))}
	for i, entry := range tree.Entries {
		if _, twice := read.byName[entry.Name]; twice || strings.Contains(entry.Name, "/") {
			return folder{}, fmt.Errorf("the tree %s is malformed: the name %q is there twice, or has a slash", id, entry.Name)
		}
		read.byName[entry.Name] = i
		read.entries = append(read.entries, Entry{Path: entry.Name, Kind: kindOf(entry.Mode), ID: entry.Hash.String()})
	}
	o.folders[id] = read
	return read, nil
}

func kindOf(mode filemode.FileMode) Kind {
	switch mode {
	case filemode.Empty:
		return Absent
	case filemode.Dir:
		return Folder
	case filemode.Executable:
		return Executable
	case filemode.Symlink:
		return Link
	case filemode.Submodule:
		return Submodule
	default:
		return Regular
	}
}

// size returns an object's size without fetching it, and 0 if the repository does not have it.
func (o *objects) size(id plumbing.Hash) int64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	store, err := o.stores.holding(id)
	if err != nil {
		return 0
	}
	size, _ := store.EncodedObjectSize(id)
	return size
}

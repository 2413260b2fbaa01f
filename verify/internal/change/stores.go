package change

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// maxStores bounds the chain of alternate object folders, which symbolic links can turn into a circle. Objects beyond
// the bound are still read, through the git program.
const maxStores = 64

// stores are a repository's own object folder and its alternates, from which it borrows objects. Each is opened once,
// because go-git would read an alternate's whole index again for every object.
type stores []*filesystem.Storage

// openStores opens the storage directly, since git.Open refuses sparse checkouts.
func openStores(commonDir string) stores {
	var opened stores
	options := filesystem.Options{KeepDescriptors: true, LargeObjectThreshold: MaxFileSize}
	recent := cache.NewObjectLRU(8 * cache.MiByte)
	for _, folder := range appendLenders(nil, filepath.Join(commonDir, "objects")) {
		opened = append(opened, filesystem.NewStorageWithOptions(osfs.New(filepath.Dir(folder)), recent, options))
	}
	return opened
}

// appendLenders adds a folder of objects and every one that it borrows from, directly or not.
func appendLenders(folders []string, folder string) []string {
	if slices.Contains(folders, folder) || len(folders) == maxStores {
		return folders
	}
	folders = append(folders, folder)
	list, _ := os.ReadFile(filepath.Join(folder, "info", "alternates")) // Usually there is none.
	for line := range strings.Lines(string(list)) {
		lender := strings.TrimRight(line, "\r\n")
		if unquoted, err := strconv.Unquote(lender); err == nil {
			lender = unquoted
		}
		if !filepath.IsAbs(lender) {
			lender = filepath.Join(folder, lender)
		}
		folders = appendLenders(folders, filepath.Clean(lender))
	}
	return folders
}

// holding returns the store that has an object.
func (s stores) holding(id plumbing.Hash) (*filesystem.Storage, error) {
	for _, store := range s {
		if err := store.HasEncodedObject(id); !errors.Is(err, plumbing.ErrObjectNotFound) {
			return store, err
		}
	}
	return nil, plumbing.ErrObjectNotFound
}

func (s stores) object(kind plumbing.ObjectType, id plumbing.Hash) (plumbing.EncodedObject, error) {
	store, err := s.holding(id)
	if err != nil {
		return nil, err
	}
	return store.EncodedObject(kind, id)
}

func (s stores) reindex() {
	for _, store := range s {
		store.Reindex()
	}
}

func (s stores) close() (err error) {
	for _, store := range s {
		err = errors.Join(err, store.Close())
	}
	return err
}

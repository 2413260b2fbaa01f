package change

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

const (
	// maxListings bounds the bytes of folder listings and paths that one walk goes through.
	maxListings = 1 << 30
	// minListing is what a small folder counts as, since opening it costs more than reading it.
	minListing = 2 << 10
	// maxPathLength is what Linux can open.
	maxPathLength = 4096
	// keptListings is how many bytes of listings are kept, since a commit's folders are its child's to compare with.
	keptListings = 8 << 20
)

var (
	errListings   = fmt.Errorf("the folders that the change touches have listings of more than the limit of %d GiB", maxListings>>30)
	errPathLength = fmt.Errorf("the change has a path longer than the limit of %d bytes", maxPathLength)
)

// walk finds the paths in which trees differ, and stops at a limit. Git collects every path before it prints one, and a
// few crafted objects can expand to billions, so a walk counts the paths before git compares them.
type walk struct {
	objects *objects
	// visit gets a path with its id in each tree, which is zero where the tree has no such file.
	visit     func(path string, ids []plumbing.Hash) error
	spent     int
	kept      map[plumbing.Hash][]byte
	keptBytes int
}

// trees visits each path at which the first tree differs from all the others, in git's order.
func (w *walk) trees(ctx context.Context, trees ...*Tree) error {
	ids := make([]plumbing.Hash, max(2, len(trees))) // A first commit differs from an empty tree.
	for i, tree := range trees {
		ids[i] = plumbing.NewHash(tree.root)
	}
	return w.folders(ctx, "", ids)
}

func (w *walk) folders(ctx context.Context, prefix string, folders []plumbing.Hash) error {
	listings, err := w.open(folders)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	entries := make([]listed, len(listings))
	for {
		first, err := takeFirst(listings, entries)
		if err != nil || first.name == nil {
			return err
		}
		if slices.ContainsFunc(entries[1:], entries[0].same) {
			continue
		}
		path, ids := prefix+string(first.name), make([]plumbing.Hash, len(entries))
		for i, entry := range entries {
			copy(ids[i][:], entry.id)
		}
		switch w.spent += len(path); {
		case len(path) > maxPathLength:
			err = errPathLength
		case first.isFolder():
			err = w.folders(ctx, path+"/", ids)
		default:
			err = w.visit(path, ids)
		}
		if err != nil {
			return err
		}
	}
}

func (w *walk) open(folders []plumbing.Hash) ([][]byte, error) {
	listings := make([][]byte, len(folders))
	longest := minListing
	for i, id := range folders {
		if !id.IsZero() && w.kept[id] == nil {
			listing, err := w.objects.read(plumbing.TreeObject, id.String())
			if errors.Is(err, ErrTooLarge) {
				return nil, fmt.Errorf("the folder listing %s is %w", id, err)
			} else if err != nil {
				return nil, err
			}
			if w.keptBytes += len(listing); w.kept == nil || w.keptBytes > keptListings {
				w.kept, w.keptBytes = map[plumbing.Hash][]byte{}, len(listing)
			}
			w.kept[id] = listing
		}
		listings[i] = w.kept[id]
		if longest = max(longest, len(listings[i])); w.spent+longest*(len(folders)-1) > maxListings {
			return nil, errListings
		}
	}
	w.spent += longest * (len(folders) - 1)
	return listings, nil
}

// listed is an entry of a listing, or none if it has no name. Git stores its mode, a space, its name, a NUL and its id.
type listed struct{ mode, name, id []byte }

// isFolder goes by the type bits, as git does: 04 in octal, before four digits of permissions.
func (e listed) isFolder() bool {
	n := len(e.mode)
	return n >= 5 && e.mode[n-5] == '4' && (n == 5 || (e.mode[n-6]-'0')%2 == 0)
}

func (e listed) same(other listed) bool {
	return bytes.Equal(e.id, other.id) && bytes.Equal(e.mode, other.mode)
}

// order compares two entries as git sorts them: as if the name of a folder ended with a slash.
func (e listed) order(other listed) int {
	n := min(len(e.name), len(other.name))
	if order := bytes.Compare(e.name[:n], other.name[:n]); order != 0 {
		return order
	}
	return e.letter(n) - other.letter(n)
}

func (e listed) letter(i int) int {
	switch {
	case i < len(e.name):
		return int(e.name[i])
	case e.isFolder():
		return '/'
	}
	return 0
}

// takeFirst takes the first name off the listings that have it, and puts each listing's entry for it into entries.
func takeFirst(listings [][]byte, entries []listed) (first listed, err error) {
	const idSize = len(plumbing.ZeroHash)
	clear(entries)
	for i, listing := range listings {
		if len(listing) == 0 {
			continue
		}
		space, end := bytes.IndexByte(listing, ' '), bytes.IndexByte(listing, 0)
		if space < 1 || end < space+2 || len(listing) < end+1+idSize {
			return listed{}, errors.New("the change has a malformed tree; `git fsck` names it")
		}
		entries[i] = listed{listing[:space], listing[space+1 : end], listing[end+1 : end+1+idSize]}
		if first.name == nil || entries[i].order(first) < 0 {
			first = entries[i]
		}
	}
	for i, entry := range entries {
		if entry.name != nil && entry.order(first) == 0 {
			listings[i] = listings[i][len(entry.mode)+len(entry.name)+2+idSize:]
		} else {
			entries[i] = listed{}
		}
	}
	return first, nil
}

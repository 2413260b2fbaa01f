package change

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxPointerSize is the largest pointer file that the Git LFS specification allows.
const maxPointerSize = 1024

var pointerText = regexp.MustCompile(`^version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize (\d{1,15})\s*$`)

// lfsObject names the content that a Git LFS pointer refers to.
type lfsObject struct {
	ID   string `json:"oid"`
	Size int64  `json:"size"`
}

// pointer is a file whose content a checkout lacks.
type pointer struct {
	lfsObject
	path   string
	remote remote
}

// IsPointer says whether a path holds a Git LFS pointer.
func (t *Tree) IsPointer(path string) bool {
	data, err := t.Read(path)
	return err == nil && pointerText.Match(data)
}

// Pointers lists the files that checkouts have left as Git LFS pointers, since their content is not on this machine.
func (c *Checkouts) Pointers() []string {
	var paths []string
	for _, p := range c.pointers {
		paths = append(paths, p.path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// fillPointers replaces each Git LFS pointer whose content is at hand, and remembers the others.
func (c *Checkouts) fillPointers(ctx context.Context, p project, target git) error {
	out, err := target.run(ctx, "ls-files", "-z", "--", ":(attr:filter=lfs)")
	if err != nil || out == "" {
		return err
	}
	root, err := os.OpenRoot(target.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var filled strings.Builder
	for name := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		object, err := readPointer(root, name)
		if err != nil {
			return err
		}
		if object.ID == "" {
			continue
		}
		switch err := c.fill(root, name, p.tree.repo, object.ID); {
		case errors.Is(err, fs.ErrNotExist):
			full := path.Join(p.path, name)
			c.pointers[[2]string{full, object.ID}] = pointer{object, full, p.remote}
		case err != nil:
			return err
		default:
			filled.WriteString(name + "\x00")
		}
	}
	// The checkout has no LFS filter, without which git would show these files as edited.
	_, err = target.feed(ctx, filled.String(), "update-index", "--assume-unchanged", "-z", "--stdin")
	return err
}

// readPointer returns the zero value for anything but a pointer.
func readPointer(root *os.Root, name string) (lfsObject, error) {
	info, err := root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxPointerSize {
		return lfsObject{}, err
	}
	text, err := root.ReadFile(name)
	parts := pointerText.FindStringSubmatch(string(text))
	if parts == nil {
		return lfsObject{}, err
	}
	size, err := strconv.ParseInt(parts[2], 10, 64)
	return lfsObject{parts[1], size}, err
}

// fill writes an object over its pointer, from the repository's own store or from the downloads.
func (c *Checkouts) fill(root *os.Root, name string, repo *Repo, id string) error {
	content, err := os.Open(filepath.Join(repo.commonDir, "lfs", "objects", id[:2], id[2:4], id))
	if err != nil && c.temp != nil {
		content, err = os.Open(filepath.Join(c.temp.Path, id))
	}
	if err != nil {
		return err
	}
	defer content.Close()
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

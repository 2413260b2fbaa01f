package sandbox

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// The folders at the top of a workspace.
const (
	CheckoutFolder = "checkout"
	ScratchFolder  = "scratch"
	HomeFolder     = "home"
)

// Locate splits a path in the checkout or scratch folder into its elements below the workspace's top.
func Locate(top, name string) ([]string, error) {
	below, inside := strings.CutPrefix(path.Clean(filepath.ToSlash(name)), filepath.ToSlash(top)+"/")
	elements := strings.Split(below, "/")
	if !inside || elements[0] != CheckoutFolder && elements[0] != ScratchFolder || strings.ContainsRune(name, 0) {
		return nil, fmt.Errorf("path %q is outside the checkout and the scratch folder", name)
	}
	return elements, nil
}

// Edit is a File whose path was found to be inside a workspace.
type Edit struct {
	File
	// Elements is the path below the workspace's top.
	Elements []string
}

// IsLink reports whether Data is a link's target.
func (e Edit) IsLink() bool {
	return e.Mode&fs.ModeSymlink != 0
}

// Edits checks all files before any is written. Removals come first, so that a file may take a folder's place and
// the reverse, and a file without permissions gets the usual ones.
func Edits(top string, files []File) ([]Edit, error) {
	var removals, writes []Edit
	written := map[string]bool{}
	for _, file := range files {
		elements, err := Locate(top, file.Path)
		if err != nil {
			return nil, err
		}
		if len(elements) == 1 {
			return nil, fmt.Errorf("path %q is a folder of the workspace itself", file.Path)
		}
		if file.Mode.Perm() == 0 {
			file.Mode |= 0o644
		}
		if file.Remove {
			removals = append(removals, Edit{file, elements})
			continue
		}
		writes = append(writes, Edit{file, elements})
		written[path.Join(elements...)] = true
	}
	for _, edit := range writes {
		for _, parent := range Parents(edit.Elements) {
			if written[parent] {
				return nil, fmt.Errorf("path %q is below another file that is being written", edit.Path)
			}
		}
	}
	return append(removals, writes...), nil
}

// Parents lists the folders that lead to a path, outermost first.
func Parents(elements []string) []string {
	var parents []string
	for i := 1; i < len(elements); i++ {
		parents = append(parents, path.Join(elements[:i]...))
	}
	return parents
}

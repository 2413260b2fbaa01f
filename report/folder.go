package report

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/proofmark/proofmark/verify"
)

const (
	inventoryName   = "evidence-inventory.txt"
	inventoryHeader = "# Proofmark evidence: name, bytes, SHA-256\n"
)

// WriteFolder keeps what was seen in dir, which it creates if need be. It replaces the files that an earlier inventory
// there lists with their present bytes. When any other file or a link is in the way, it changes nothing and fails.
func WriteFolder(dir string, r verify.Result) error {
	if err := writeFolder(dir, r); err != nil {
		return fmt.Errorf("write the evidence folder %q: %w", dir, err)
	}
	return nil
}

func writeFolder(dir string, r verify.Result) error {
	files, err := evidenceFiles(r)
	if err != nil {
		return err
	}
	// The inventory takes its place first, so that an interrupted run leaves files that the next one knows.
	files = append([]file{inventory(files)}, files...)
	root, err := openFolder(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	earlier := earlierFiles(root)
	for _, f := range files {
		if _, err := root.Lstat(f.name); err == nil && !earlier[f.name] {
			return fmt.Errorf("%q is in the way: Proofmark did not write it, or it has changed since; move it or choose another folder", f.name)
		}
	}
	return replace(root, earlier, files)
}

// replace removes nothing until all that is new is written, so a full disk leaves the earlier files as they were.
func replace(root *os.Root, earlier map[string]bool, files []file) (err error) {
	drafts := ".proofmark-" + rand.Text()
	if err := root.Mkdir(drafts, 0o700); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.RemoveAll(drafts)) }()
	for _, f := range files {
		if err := root.WriteFile(filepath.Join(drafts, f.name), []byte(f.content), 0o644); err != nil {
			return err
		}
	}
	delete(earlier, inventoryName)
	for name := range earlier {
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	for _, f := range files {
		if err := root.Rename(filepath.Join(drafts, f.name), f.name); err != nil {
			return err
		}
	}
	return nil
}

// openFolder refuses a link as the folder itself, and anywhere along a path below the working directory, which may be
// a pull request's checkout. The parents of any other path are the user's choice, and often links (/tmp on macOS).
func openFolder(dir string) (*os.Root, error) {
	for path := filepath.Clean(dir); path != "."; path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return nil, fmt.Errorf("%q is a link; name a real folder", path)
		}
		if !filepath.IsLocal(path) {
			break
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	return os.OpenRoot(dir)
}

func inventory(files []file) file {
	content := inventoryHeader
	for _, f := range files {
		content += inventoryLine(f)
	}
	return file{inventoryName, content}
}

func inventoryLine(f file) string {
	return fmt.Sprintf("%s\t%d\t%x\n", f.name, len(f.content), sha256.Sum256([]byte(f.content)))
}

// earlierFiles are the names that Proofmark wrote here and nobody has changed.
func earlierFiles(root *os.Root) map[string]bool {
	lines, ours := strings.CutPrefix(readRegular(root, inventoryName), inventoryHeader)
	if !ours {
		return nil
	}
	names := map[string]bool{inventoryName: true}
	for line := range strings.Lines(lines) {
		name, _, _ := strings.Cut(line, "\t")
		if ownName.MatchString(name) {
			if content := readRegular(root, name); content != "" && inventoryLine(file{name, content}) == line {
				names[name] = true
			}
		}
	}
	return names
}

// readRegular returns nothing for a link or a file that cannot be read, since neither can be shown to be a file that
// Proofmark wrote.
func readRegular(root *os.Root, name string) string {
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, err := root.ReadFile(name)
	if err != nil {
		return ""
	}
	return string(content)
}

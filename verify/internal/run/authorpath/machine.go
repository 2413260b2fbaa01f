package authorpath

import (
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
)

// Machine is where Proofmark runs.
type Machine struct {
	// WorkTrees are the folders in which the repository is checked out.
	WorkTrees []string
	// IsClone says whether the top folder of some git work tree is another copy of the repository.
	IsClone func(dir string) bool
	// Shared says that commands see this machine's files.
	Shared bool
}

// local expands "~" and "$USER" in a path, as the shell of this machine's user would.
func local(text string) string {
	first, rest, _ := strings.Cut(strings.ReplaceAll(text, "$USER", os.Getenv("USER")), "/")
	if first == "~" {
		first, _ = os.UserHomeDir()
	} else if name, isHome := strings.CutPrefix(first, "~"); isHome {
		if account, err := user.Lookup(name); err == nil {
			first = account.HomeDir
		}
	}
	return first + "/" + rest
}

func sameFolder(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

// above finds the nearest of a real folder and its parents that is wanted, and the way down from there. The top of the
// file system holds everything, so it tells nothing.
func above(dir string, wanted func(string) bool) (inside string, found bool) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if wanted(dir) {
			return inside, true
		}
		inside = "/" + filepath.Base(dir) + inside
	}
	return "", false
}

func isWorkTree(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

func (m Machine) isOwn(dir string) bool {
	return isWorkTree(dir) && (slices.ContainsFunc(m.WorkTrees, func(tree string) bool { return sameFolder(tree, dir) }) || m.IsClone(dir))
}

// own finds the start of a path that leads into a copy of the repository on this machine. It goes step by step, since a
// link may lead in, and a later one out again.
func (m Machine) own(p elements) (root Root, found bool) {
	for n := 1; n <= len(p); n++ {
		dir, err := filepath.EvalSymlinks(local(p.start(n)))
		if err != nil || !filepath.IsAbs(dir) {
			break
		}
		if inside, within := above(dir, m.isOwn); within && (!found || inside == "") {
			root, found = Root{Start: p.start(n), Inside: inside}, true
		}
	}
	return root, found
}

// isUsers says whether a folder exists here and holds the user's own files, as no folder of the system does.
func (m Machine) isUsers(text string) bool {
	dir, err := filepath.EvalSymlinks(local(text))
	if err != nil || dir == filepath.Dir(dir) || isTempTop(dir) {
		return false
	}
	home, _ := os.UserHomeDir()
	_, personal := above(dir, func(parent string) bool { return isWorkTree(parent) || isTempTop(parent) || sameFolder(parent, home) })
	return personal || ownedByUser(dir) || slices.ContainsFunc(m.WorkTrees, func(tree string) bool {
		_, holds := above(tree, func(parent string) bool { return sameFolder(parent, dir) })
		return holds
	})
}

func isTempTop(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.Mode()&os.ModeSticky != 0 || sameFolder(dir, os.TempDir())
}

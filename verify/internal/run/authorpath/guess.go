package authorpath

import (
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// entry looks a path up at the head. An error counts as absent here, since the checkout will report it.
func (m *Map) entry(name string) change.Entry {
	entry, _ := m.Head.Entry(name)
	return entry
}

func (m *Map) has(name string) bool { return m.entry(name).Kind != change.Absent }

// guess returns how many leading elements of a path name the top of the repository on the author's machine, or 0. The
// first present elements exist in the sandbox, so the repository's top must lie below them.
func (m *Map) guess(use shell.Path, present int) int {
	p := split(use.Text)
	least := max(present, p.home(), 1) + 1
	switch {
	case least > len(p):
		return 0
	case p.temp() > 0:
		// Commands often make their own folders in a temporary folder. One counts as the repository only if it has the
		// repository's name, or lies deeper and holds the head's files.
		if !use.Entered || !use.Leading {
			return 0
		}
		if n := m.byName(p, least); n > 0 {
			return n
		}
		if n, evidence := m.byContent(use, p, max(least, p.temp()+2)); evidence {
			return n
		}
	case use.Entered && (p.personal() || use.Leading && p.home() == 0):
		if n := m.byName(p, least); n > 0 {
			return m.innermost(use, p, n)
		}
		n, _ := m.byContent(use, p, least)
		return n
	case use.Entered:
		if n, evidence := m.byContent(use, p, least); evidence && use.Leading || n < len(p) {
			return n
		}
	case p.personal():
		// A program or an output may bear the repository's name too, but only in a home that commands can write to.
		if n := m.byName(p, least); n > 0 && (n < len(p) || !use.Program && present < p.home()) {
			return m.innermost(use, p, n)
		}
		return m.bySuffix(use, p, least, len(p)-1)
	case p.home() == 0 && !use.Quoted:
		// This may be any text with slashes, so at least two of its elements have to match a path of the head.
		return m.bySuffix(use, p, least, len(p)-2)
	}
	return 0
}

// byName finds the folder that is named after the repository, whose package may have that name too.
func (m *Map) byName(p elements, least int) (found int) {
	for n := least; n <= len(p); n++ {
		if slices.ContainsFunc(m.Names, func(name string) bool { return name != "" && strings.EqualFold(name, p[n-1]) }) {
			if found = n; n < len(p) && m.has(p[n]) {
				break
			}
		}
	}
	return found
}

// bySuffix finds the longest end of the path that the head has.
func (m *Map) bySuffix(use shell.Path, p elements, least, most int) int {
	for n := least; n <= most; n++ {
		rest := p.rest(n)
		if at := strings.IndexAny(rest, "*?[{"); at >= 0 {
			rest = path.Dir(rest[:at] + "*")
		}
		if entry := m.entry(strings.TrimSuffix(rest, "/...")); entry.Kind != change.Absent && (!use.Program || entry.Kind != change.Folder) {
			return n
		}
	}
	return 0
}

// byContent chooses among the head's folders that an entered path may end in, the top included. The one that holds most
// of what the next calls name wins, and then the deepest.
func (m *Map) byContent(use shell.Path, p elements, least int) (found int, evidence bool) {
	best := -1
	for n := least; n <= len(p); n++ {
		folder := p.rest(n)
		// A Python package often has its project's name, and is run from the folder above.
		if n < len(p) && (m.entry(folder).Kind != change.Folder || n == len(p)-1 && m.isPackageLike(folder)) {
			continue
		}
		held := 0
		for _, word := range use.Following {
			file, _, _ := strings.Cut(strings.TrimSuffix(word, "/..."), "::")
			if name := path.Join(folder, file); name != folder && !path.IsAbs(file) && m.has(name) {
				held++
			}
		}
		if held > best {
			best, found = held, n
		}
	}
	return found, best > 0 || best == 0 && found < len(p)
}

// isPackageLike says whether a folder is a package with no tests of its own to run.
func (m *Map) isPackageLike(folder string) bool {
	children, _ := m.Head.Children(folder)
	marks := func(l *lang.Language) bool { return l.PackageMarker != "" && m.has(folder+"/"+l.PackageMarker) }
	return m.Languages.Any(marks) && !slices.ContainsFunc(children, func(child change.Entry) bool {
		return strings.HasPrefix(path.Base(child.Path), "test")
	})
}

// innermost looks below the repository's top, at n, for a linked work tree such as .worktrees/topic.
func (m *Map) innermost(use shell.Path, p elements, n int) int {
	if len(p) < n+2 || !hidden(p[n]) && p[n] != "worktrees" || m.has(p[n]+"/"+p[n+1]) {
		return n
	}
	if use.Entered {
		inner, _ := m.byContent(use, p, n+2)
		return inner
	}
	return max(n, m.bySuffix(use, p, n+2, len(p)-1))
}

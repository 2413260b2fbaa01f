// Package authorpath finds the paths by which commands name their author's copy of the repository, so that they can
// run in the sandbox's checkout instead.
package authorpath

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// Root is the start of a path that leads into the repository.
type Root struct {
	Start string
	// Inside is the folder of the repository that Start names, with a slash in front. It is empty for the top.
	Inside string
}

// Map knows where a change's commands mean its repository.
type Map struct {
	Machine
	Head      *change.Tree
	Languages lang.Set
	// Names are what a folder that holds the repository is likely to be called.
	Names []string

	// certain remembers, by path, what this machine shows. guessed holds the roots on the author's machine.
	certain map[string]Root
	guessed map[string]bool
	// foreign holds the entered folders that are the user's, but not this repository.
	foreign map[string]bool
}

// Learn reads the paths of the plans' commands together, since one may show where the others' repository was. present
// counts the leading elements of a path that exist in the sandbox. The policy's paths only tell what gets created.
func (m *Map) Learn(planned, policy []shell.Path, present func(path string) int) {
	m.guessed, m.foreign = map[string]bool{}, map[string]bool{}
	// made holds what a call may create, and named each start of a path that a call does not enter.
	made, named := map[string]bool{}, map[string]bool{}
	for _, use := range slices.Concat(planned, policy) {
		p := split(use.Text)
		made[p.rest(0)] = made[p.rest(0)] || use.Output && !use.Program
		for n := 1; n <= len(p) && !use.Entered; n++ {
			named[p.start(n)] = true
		}
	}
	// A folder that a command enters is the best clue, so those come first. Shorter paths come before longer ones,
	// because a root found for a short path also explains those below it.
	rank := func(use shell.Path) int {
		if use.Entered {
			return -1
		}
		return 0
	}
	for _, use := range slices.SortedStableFunc(slices.Values(planned), func(a, b shell.Path) int {
		return cmp.Or(rank(a)-rank(b), len(a.Text)-len(b.Text))
	}) {
		p := split(use.Text)
		if root, found := m.Root(use, true); found {
			m.learnInner(use, root)
			continue
		}
		there, created := present(use.Text), false
		for n := max(there+1, p.home()+1); n <= len(p); n++ {
			// Nothing can be created in the home of someone who is not here.
			created = created || made[p.start(n)] && there >= p.home() && (use.Entered || n < len(p))
		}
		seen := there == len(p)
		scratch := p.temp() > 0 && (named[p.rest(0)] || !use.Leading)
		ownHome := p[0] == "~" && (seen || created || !p.personal())
		if use.Entered && (m.Shared || !seen) && !scratch && !ownHome && m.isUsers(use.Text) {
			m.foreign[use.Text] = true
		} else if n := m.guess(use, there); n > 0 && !created {
			m.guessed[p.start(n)] = true
		}
	}
}

// learnInner notes a linked work tree inside a root, unless this machine shows the path to be an ordinary one.
func (m *Map) learnInner(use shell.Path, root Root) {
	if _, err := os.Stat(local(use.Text)); err == nil || root.Inside != "" {
		return
	}
	p, top := split(use.Text), len(split(root.Start))
	if inner := m.innermost(use, p, top); inner > top {
		m.guessed[p.start(inner)] = true
	}
}

// Root finds where a path enters the repository. What was learnt from a plan counts only with guesses, so that a pull
// request cannot redirect the policy's commands.
func (m *Map) Root(use shell.Path, guesses bool) (Root, bool) {
	p := split(use.Text)
	root, asked := m.certain[use.Text]
	if !asked {
		if m.certain == nil {
			m.certain = map[string]Root{}
		}
		root, _ = m.own(p)
		m.certain[use.Text] = root
	}
	for n := len(p); guesses && n > 0 && len(p.start(n)) > len(root.Start); n-- {
		if m.guessed[p.start(n)] {
			return Root{Start: p.start(n)}, true
		}
	}
	return root, root.Start != ""
}

// Redirect makes a script run in a checkout wherever it names the repository.
func (m *Map) Redirect(script shell.Script, checkout string, guesses bool) (shell.Script, error) {
	return script.Redirected(func(use shell.Path) (start, target string) {
		root, _ := m.Root(use, guesses)
		return root.Start, filepath.ToSlash(checkout) + root.Inside
	})
}

// Refusal says why a plan's script must not run, if it would work in a folder of the user's.
func (m *Map) Refusal(script shell.Script) error {
	for _, use := range script.Paths() {
		if use.Entered && m.foreign[use.Text] {
			return fmt.Errorf("it works in %q, a folder of this machine that is not this repository; name only the repository's own files in the plan", use.Text)
		}
		if word := m.wayIn(use); word != "" {
			return fmt.Errorf("it reaches your work tree as %q from %q; name the repository's files from its top folder in the plan", word, use.Text)
		}
	}
	return nil
}

// wayIn returns a relative path by which a script gets from a folder outside the repository into a copy of it on this
// machine, or nothing. Such a script would work on the user's own files.
func (m *Map) wayIn(use shell.Path) string {
	if _, inside := m.Root(use, true); inside || !m.Shared {
		return ""
	}
	for _, word := range use.Following {
		if _, found := m.own(split(path.Join(use.Text, word))); found && !path.IsAbs(word) {
			return word
		}
	}
	return ""
}

// NeedsAuthor says whether a script names something that only its author's home or machine can have.
func (m *Map) NeedsAuthor(script shell.Script) bool {
	return slices.ContainsFunc(script.Paths(), func(use shell.Path) bool {
		_, found := m.Root(use, true)
		return !found && (m.foreign[use.Text] || m.wayIn(use) != "" || !use.Quoted && split(use.Text).home() > 0 || use.Text[0] == '~')
	})
}

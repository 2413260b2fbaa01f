package observe

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// Bind fingerprints a change. Only source is compared line by line later, so nothing else keeps its lines.
func Bind(repo *change.Repo, files project.Files) (map[string]claims.BoundEdit, error) {
	edits := map[string]claims.BoundEdit{}
	for _, file := range files {
		if file.Class == policy.Evidence {
			continue
		}
		edit, _, err := fingerprint(repo, file.File)
		if err != nil {
			return nil, err
		}
		if file.Class != policy.Source {
			edit.Lines = nil
		}
		edits[file.Path] = claims.BoundEdit{Edit: edit, Renamed: file.Status == change.Renamed}
	}
	return edits, nil
}

// editedFile is a file as the change has it now. One that has left the change has no Status.
type editedFile struct {
	change.File
	edit  claims.Edit
	lines map[string]int
	// names are its path, and then those that it had when a pack was made.
	names []string
	// versions count its lines in each commit of the change that touches it.
	versions func() ([]map[string]int, error)
}

// everHad says whether some commit had a line exactly so many times. If the commits cannot be read, it assumes so.
func (f editedFile) everHad(line string, count int) bool {
	versions, err := f.versions()
	return err != nil || slices.ContainsFunc(versions, func(lines map[string]int) bool { return lines[line] == count })
}

// packedChange holds a change against its packs.
type packedChange struct {
	change *change.Change
	stack  stack
	// moves has the new names of files that the base has moved, and movedFrom the old ones.
	moves, movedFrom map[string]string
	// left has the bound paths that are no longer in the change, and leftAs those paths by the digest of their content.
	left   map[string]bool
	leftAs map[string][]string
	// settled has every name of the files that the packs account for between them.
	settled map[string]bool
	stale   map[string][]StaleFile
}

// staleSincePacked compares the files that are source now, and those that have left the change, with the packs. The
// result is by the pack's folder.
func staleSincePacked(languages lang.Set, c *change.Change, files project.Files, runs []claims.Run, found Scope) (map[string][]StaleFile, error) {
	packs, err := readStack(languages, c.MergeBase, runs, found.Plans)
	if len(packs) == 0 {
		return nil, err
	}
	p := packedChange{
		change: c, stack: packs, moves: map[string]string{}, movedFrom: map[string]string{}, left: map[string]bool{},
		leftAs: map[string][]string{}, settled: map[string]bool{}, stale: map[string][]StaleFile{},
	}
	for _, old := range slices.Sorted(maps.Keys(found.Moves)) {
		if name := found.Moves[old]; found.Changed[name] {
			p.moves[old], p.movedFrom[name] = name, old
		}
	}
	p.findLeft(files)
	for _, file := range files.Of(policy.Source) {
		if file.Exempt {
			continue
		}
		if err := p.compare(file.File); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.left)) {
		if p.settled[name] || p.moves[name] != "" {
			continue
		}
		entry, err := c.Head.Entry(name)
		if err != nil {
			return nil, err
		}
		if err := p.compare(change.File{Path: name, Old: entry, New: entry}); err != nil {
			return nil, err
		}
	}
	return p.stale, nil
}

func (p packedChange) findLeft(files project.Files) {
	inChange := map[string]bool{}
	for _, file := range files {
		inChange[file.Path] = true
	}
	for _, l := range p.stack {
		for _, name := range slices.Sorted(maps.Keys(l.Edits)) {
			if edit := l.Edits[name]; !l.landed && !inChange[name] && !edit.Stray {
				p.left[name], p.leftAs[edit.After] = true, append(p.leftAs[edit.After], name)
			}
		}
	}
}

// compare holds one file against every pack, and records it as stale for those whose reviews did not see it so. It
// reads the file only once.
func (p packedChange) compare(changed change.File) (err error) {
	file := editedFile{File: changed, names: p.namesOf(changed)}
	if file.edit, file.lines, err = fingerprint(p.change.Repo, changed); err != nil {
		return err
	}
	file.versions = sync.OnceValues(func() ([]map[string]int, error) { return p.versionsOf(file.Path) })
	if len(p.stack) > 1 && p.stack.accountsFor(file) {
		for _, name := range file.names {
			p.settled[name] = true
		}
		return nil
	}
	for _, l := range p.stack {
		name := file.Path
		if _, bound := l.Edits[name]; !bound {
			name = p.movedFrom[name]
		}
		then, bound := l.Edits[name]
		if l.landed || file.Status == "" && then.Stray {
			continue
		}
		if l.inherited(name) {
			then = claims.BoundEdit{}
		}
		moved := file.Status == change.Renamed && !then.Renamed || then.Renamed && file.New.Kind == change.Absent
		if moved || !sameEdit(file.edit, then.Edit, file.lines) {
			line := firstUnboundLine(changed, file.edit, then.Edit)
			p.stale[l.Folder] = append(p.stale[l.Folder], StaleFile{Path: file.Path, Line: line, Dropped: file.Status == "", Unbound: !bound})
		}
	}
	return nil
}

func (p packedChange) versionsOf(name string) ([]map[string]int, error) {
	var versions []map[string]int
	for _, commit := range p.change.Commits {
		if !slices.Contains(commit.Paths, name) {
			continue
		}
		entry, err := commit.Tree.Entry(name)
		if err != nil {
			return nil, err
		}
		version, err := digestVersion(p.change.Repo, entry)
		if err != nil {
			return nil, err
		}
		versions = append(versions, version.lines)
	}
	return versions, nil
}

// namesOf follows a file back through the moves of the change, of the base and of one pack after another.
func (p packedChange) namesOf(file change.File) []string {
	names, seen := []string{file.Path}, map[string]bool{"": true, file.Path: true}
	add := func(more ...string) {
		for _, name := range more {
			if !seen[name] {
				names, seen[name] = append(names, name), true
			}
		}
	}
	add(file.OldPath, p.movedFrom[file.Path])
	for i := 0; i < len(names); i++ {
		for _, l := range p.stack {
			if edit := l.Edits[names[i]]; edit.Renamed {
				add(p.leftAs[edit.Before]...)
			}
		}
	}
	return names
}

func firstUnboundLine(file change.File, now, then claims.Edit) int {
	for _, line := range file.Added {
		sum := sha256.Sum256([]byte(strings.TrimRight(line.Text, " \t\r")))
		if digest := fmt.Sprintf("%x", sum[:16]); now.Lines[digest].Growth() > then.Lines[digest].Growth() {
			return line.Number
		}
	}
	return 0
}

package observe

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
)

// rebasedMoves gives the new names of files that only a plan or a pack still knows by the old one, as after a rebase.
func rebasedMoves(ctx context.Context, c *change.Change, runs []claims.Run, found Scope) (map[string]string, error) {
	named := map[string]bool{}
	for _, run := range runs {
		for _, entry := range found.Plans[run.ID].Entries() {
			if isUnknownEdit(entry) {
				named[path.Clean(entry.Path)] = true
			}
		}
		for name, edit := range boundEdits(run) {
			named[name] = named[name] || edit.After != "" && !edit.Stray
		}
	}
	var gone []string
	for _, name := range slices.Sorted(maps.Keys(named)) {
		entry, err := c.MergeBase.Entry(name)
		if err != nil {
			return nil, err
		}
		if named[name] && entry.Kind == change.Absent && !found.Changed[name] && found.Moves[name] == "" {
			gone = append(gone, name)
		}
	}
	moves, err := c.Repo.Fates(ctx, c.MergeBase, gone)
	if err != nil {
		return nil, err
	}
	untold := slices.DeleteFunc(gone, func(name string) bool { _, told := moves[name]; return told })
	maps.DeleteFunc(moves, func(_, name string) bool { return name == "" })
	return moves, matchByEdit(c, runs, untold, moves)
}

func isUnknownEdit(entry scope.Entry) bool {
	return (entry.Action == claims.Modify || entry.Action == claims.Delete) && len(entry.Paths) == 0 && !entry.Wide && !entry.Outside()
}

func boundEdits(run claims.Run) map[string]claims.BoundEdit {
	if run.Binding == nil {
		return nil
	}
	return run.Binding.Edits
}

// matchByEdit is for where history ends too early. It takes a file that no pack knows for the one that is gone if it
// got the same edit.
func matchByEdit(c *change.Change, runs []claims.Run, gone []string, moves map[string]string) error {
	byEdit, bound := map[string][]string{}, map[string]bool{}
	for _, run := range runs {
		edits := boundEdits(run)
		for name := range edits {
			bound[name] = true
		}
		for _, name := range gone {
			if edit := edits[name]; edit.Before != "" {
				key := editKey(edit.Edit)
				byEdit[key] = append(byEdit[key], name)
			}
		}
	}
	for _, file := range c.Files {
		if len(byEdit) == 0 || bound[file.Path] || file.Status != change.Modified {
			continue
		}
		now, _, err := fingerprint(c.Repo, file)
		if err != nil {
			return err
		}
		for _, key := range []string{editKey(now), editKey(claims.Edit{Before: now.Before, After: now.After})} {
			if alike := byEdit[key]; len(alike) > 0 {
				moves[alike[0]], byEdit[key] = file.Path, alike[1:]
				break
			}
		}
	}
	return nil
}

// editKey is the same for edits that add and remove the same lines. Only source keeps its lines in a pack.
func editKey(edit claims.Edit) string {
	if len(edit.Lines) == 0 {
		return edit.Before + " " + edit.After
	}
	var key strings.Builder
	for _, line := range slices.Sorted(maps.Keys(edit.Lines)) {
		fmt.Fprintf(&key, "%s%+d", line, edit.Lines[line].Growth())
	}
	return key.String()
}

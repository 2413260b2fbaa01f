package observe

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/classify"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// Bind fingerprints a change. Only source is compared line by line later, so nothing else keeps its lines.
func Bind(repo *change.Repo, files classify.Files) (map[string]claims.BoundEdit, error) {
	edits := map[string]claims.BoundEdit{}
	for _, file := range files {
		if file.Class == policy.Evidence {
			continue
		}
		edit, err := fingerprint(repo, file.File)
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

// staleSincePacked compares the files that are source now, and those that have left the change, with a binding.
func staleSincePacked(c *change.Change, files classify.Files, binding *claims.Binding) ([]StaleFile, error) {
	left := maps.Clone(binding.Edits)
	for _, file := range files {
		delete(left, file.Path)
	}
	dropped, movedAway := map[string]change.File{}, map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		then := left[name]
		entry, err := c.Head.Entry(name)
		if err != nil {
			return nil, err
		}
		if !then.Stray {
			dropped[name] = change.File{Path: name, Old: entry, New: entry}
		}
		if entry.Kind == change.Absent && then.Before != "" && len(then.Lines) > 0 {
			key := growthKey(then.Edit)
			movedAway[key] = append(movedAway[key], name)
		}
	}
	var stale []StaleFile
	compare := func(file change.File) error {
		now, err := fingerprint(c.Repo, file)
		if err != nil {
			return err
		}
		then, bound := binding.Edits[file.Path]
		if key := growthKey(now); !bound && len(movedAway[key]) > 0 && file.Status == change.Modified {
			former := movedAway[key][0]
			movedAway[key] = movedAway[key][1:]
			then = left[former] // The base has renamed the file.
			delete(dropped, former)
		}
		current, err := digestVersion(c.Repo, file.New)
		moved := file.Status == change.Renamed && !then.Renamed || then.Renamed && file.New.Kind == change.Absent
		if moved || !sameEdit(now, then.Edit, current.lines) {
			stale = append(stale, StaleFile{Path: file.Path, Line: firstUnboundLine(file, now, then.Edit), Dropped: file.Status == ""})
		}
		return err
	}
	for _, file := range files.Of(policy.Source) {
		if file.Exempt {
			continue
		}
		if err := compare(file.File); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(dropped)) {
		if err := compare(dropped[name]); err != nil {
			return nil, err
		}
	}
	return stale, nil
}

// growthKey is the same for edits that add and remove the same lines.
func growthKey(edit claims.Edit) string {
	var key strings.Builder
	for _, line := range slices.Sorted(maps.Keys(edit.Lines)) {
		fmt.Fprintf(&key, "%s%+d", line, edit.Lines[line].Growth())
	}
	return key.String()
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

package observe

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// Freshness says how the change's source differs from what a run's final reviews saw.
type Freshness struct {
	// Position is the place of the reviews' commit among the change's commits, from 1; 0 when history cannot tell.
	Position int
	// WithSource says that the reviews' commit changed source too, so nothing shows which came first.
	WithSource bool
	Stale      []StaleFile
}

// StaleFile is a file whose edit is no longer the one reviewed.
type StaleFile struct {
	Path string
	// Line is the first added line that the reviews did not see, if there is one.
	Line int
	// Commit is the last one to touch the file. It is empty when a merge merely chose a side.
	Commit string
	// Dropped says that the file has left the change, so its class is for the policy to say.
	Dropped bool
	// Unbound says that the run's pack has no edit to the file at all.
	Unbound bool
}

// readFreshness takes the stale files of packed runs from packed, where they are by folder.
func readFreshness(ctx context.Context, c *change.Change, files project.Files, run claims.Run, packed map[string][]StaleFile) (Freshness, error) {
	reviewedAt := run.ReviewedAt
	at := indexOf(c, reviewedAt)
	if run.Binding != nil {
		return Freshness{Position: at + 1, Stale: packed[run.Binding.Folder]}, nil
	}
	if at < 0 {
		return Freshness{}, nil
	}
	source := map[string]bool{}
	for _, file := range files.Of(policy.Source) {
		source[file.Path] = !file.Exempt
	}
	freshness := Freshness{
		Position:   at + 1,
		WithSource: slices.ContainsFunc(c.Commits[at].Paths, func(file string) bool { return source[file] }),
	}
	if reviewedAt == c.Head.Commit {
		return freshness, nil
	}
	reviewed, err := c.Until(ctx, reviewedAt)
	if err != nil {
		return freshness, err
	}
	if err := leaveOutLanded(ctx, c, reviewed, run); err != nil {
		return freshness, err
	}
	pairs, err := pairEdits(c, reviewed, files)
	if err != nil {
		return freshness, err
	}
	lastTouch := map[string]string{}
	for _, commit := range c.Commits[at+1:] {
		for _, file := range commit.Paths {
			lastTouch[file] = commit.ID
		}
	}
	for _, file := range slices.Sorted(maps.Keys(pairs)) {
		pair := pairs[file]
		same, err := pair.same(c.Repo)
		if err != nil {
			return freshness, fmt.Errorf("%q: %w", file, err)
		}
		if !same {
			freshness.Stale = append(freshness.Stale, StaleFile{Path: file, Line: pair.firstUnseenLine(), Commit: lastTouch[file], Dropped: pair.now.Status == ""})
		}
	}
	return freshness, nil
}

// leaveOutLanded handles a stacked pull request whose lower part was squashed or rebased into the base. That part is no
// longer in the change, so it is taken out of the reviewed change too. It ends at the commit whose evidence folder the
// base now has.
func leaveOutLanded(ctx context.Context, c, reviewed *change.Change, run claims.Run) error {
	if len(run.Folders) == 0 {
		return nil
	}
	folder := run.Folders[0]
	landed, err := c.MergeBase.Entry(folder)
	if err != nil || landed.Kind != change.Folder {
		return err
	}
	before, err := reviewed.MergeBase.Entry(folder)
	if err != nil || before == landed {
		return err
	}
	var lower *change.Tree
	for _, commit := range slices.Backward(reviewed.Commits) {
		entry, err := commit.Tree.Entry(folder)
		if err != nil {
			return err
		}
		if entry == landed {
			lower = commit.Tree
		}
		if len(commit.Parents) > 1 {
			break // From further back, what this merge brought in would seem to be the change's own.
		}
	}
	if lower != nil {
		reviewed.Files, err = c.Repo.Diff(ctx, lower, reviewed.Head)
	}
	return err
}

// editPair is one file in the change as it was reviewed and as it is. A side that leaves the file alone has no Status.
type editPair struct{ then, now change.File }

// pairEdits pairs the files that are source now, and those that have left the change since the reviews.
func pairEdits(c, reviewed *change.Change, files project.Files) (map[string]editPair, error) {
	left := map[string]change.File{}
	for _, file := range reviewed.Files {
		left[file.Path] = file
	}
	pairs := map[string]editPair{}
	evidenceFolders := map[string]bool{}
	for _, file := range files {
		if file.Class == policy.Source && !file.Exempt {
			pairs[file.Path] = editPair{left[file.Path], file.File}
		}
		if file.Class == policy.Evidence {
			evidenceFolders[topFolder(file.Path)] = true
		}
		delete(left, file.Path)
	}
	if err := followBaseMoves(c.MergeBase, pairs, left); err != nil {
		return nil, err
	}
	for name, file := range left {
		// A harness clears files of its own from its hidden folder.
		if folder := topFolder(name); strings.HasPrefix(folder, ".") && evidenceFolders[folder] {
			continue
		}
		entry, err := c.Head.Entry(name)
		if err != nil {
			return nil, err
		}
		pairs[name] = editPair{file, change.File{Old: entry, New: entry}}
	}
	return pairs, nil
}

func topFolder(file string) string {
	folder, _, _ := strings.Cut(file, "/")
	return folder
}

// followBaseMoves handles a file that the base has renamed since the reviews. The edit under the new name is paired
// with the same edit under the old one, so that it does not count as unreviewed.
func followBaseMoves(mergeBase *change.Tree, pairs map[string]editPair, left map[string]change.File) error {
	gone := map[string][]change.File{}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		file := left[name]
		entry, err := mergeBase.Entry(name)
		if err != nil {
			return err
		}
		if file.Status == change.Modified && entry.Kind == change.Absent {
			key := editedText(file)
			gone[key] = append(gone[key], file)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		pair := pairs[name]
		if pair.then.Status != "" || pair.now.Status != change.Modified {
			continue
		}
		key := editedText(pair.now)
		if alike := gone[key]; len(alike) > 0 {
			gone[key] = alike[1:]
			delete(left, alike[0].Path)
			pairs[name] = editPair{alike[0], pair.now}
		}
	}
	return nil
}

func editedText(file change.File) string {
	var lines []string
	for _, line := range slices.Concat(file.Added, file.Removed) {
		lines = append(lines, strings.TrimSpace(line.Text))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func (p editPair) same(repo *change.Repo) (bool, error) {
	if p.then.Old == p.now.Old && p.then.New == p.now.New {
		return true, nil
	}
	movedSince := p.now.Status == change.Renamed && p.then.Status != change.Renamed
	movedBack := p.then.Status == change.Renamed && p.now.New.Kind == change.Absent
	if movedSince || movedBack {
		return false, nil
	}
	then, _, err := fingerprint(repo, p.then)
	if err != nil {
		return false, err
	}
	now, lines, err := fingerprint(repo, p.now)
	return sameEdit(now, then, lines), err
}

func (p editPair) firstUnseenLine() int {
	seen := map[string]bool{"": true}
	for _, line := range slices.Concat(p.then.Added, p.now.Removed) {
		seen[strings.TrimSpace(line.Text)] = true
	}
	for _, line := range p.now.Added {
		if !seen[strings.TrimSpace(line.Text)] {
			return line.Number
		}
	}
	return 0
}

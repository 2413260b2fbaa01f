package observe

import (
	"context"
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
)

// Scope is the plans' file lists, held against the repository.
type Scope struct {
	Plans map[claims.RunID]scope.Plan
	// Changed holds both names of every changed file, and Committed every path that one of the commits touched.
	Changed, Committed map[string]bool
	// Ignored holds the entries that name no file, and that git would ignore if they did.
	Ignored map[string]bool
	// Moves has the new names of files that the base has moved since they were worked on, by the old ones.
	Moves map[string]string
	// StandIns has, for a file that was to be created and was not, an unlisted new file that may be it by another name.
	StandIns map[string]string
	// Served holds the listed files that did not change, but that use a function which did.
	Served map[string]bool
}

func readScope(ctx context.Context, c *change.Change, runs []claims.Run) (Scope, error) {
	found := Scope{Changed: map[string]bool{}, Committed: map[string]bool{}, Ignored: map[string]bool{}}
	if len(runs) == 0 {
		return found, nil
	}
	before, err := c.MergeBase.Paths()
	if err != nil {
		return found, err
	}
	known := slices.Clone(before)
	for _, file := range c.Files {
		found.Changed[file.Path] = true
		known = append(known, file.Path)
		if file.OldPath != "" {
			found.Changed[file.OldPath] = true
		}
	}
	for _, commit := range c.Commits {
		known = append(known, commit.Paths...)
		for _, file := range commit.Paths {
			found.Committed[file] = true
		}
	}

	if found.Moves, err = baseMoves(ctx, c, found); err != nil {
		return found, err
	}
	found.Plans = resolvePlans(runs, known, found.Moves)
	rebased, err := rebasedMoves(ctx, c, claims.Strict(runs), found)
	if err != nil {
		return found, err
	}
	if len(rebased) > 0 {
		maps.Copy(found.Moves, rebased)
		found.Plans = resolvePlans(runs, slices.AppendSeq(known, maps.Keys(rebased)), found.Moves)
	}
	ignores := c.Head.Ignores()
	for _, plan := range found.Plans {
		for _, entry := range plan.Entries() {
			if len(entry.Paths) > 0 || entry.Outside() {
				continue
			}
			source, err := ignores.Source(entry.Path)
			if err != nil {
				return found, err
			}
			found.Ignored[entry.Path] = source != ""
		}
	}
	return found, nil
}

func resolvePlans(runs []claims.Run, known []string, moves map[string]string) map[claims.RunID]scope.Plan {
	index := scope.NewIndex(known)
	index.Follow(moves)
	plans := map[claims.RunID]scope.Plan{}
	for _, run := range runs {
		plans[run.ID] = index.Resolve(run.Plan)
	}
	return plans
}

// baseMoves gives the new names of files that the base has moved since they were worked on. Comparing bases can cost
// much, so it is done only while such a file has vanished without the change deleting it.
func baseMoves(ctx context.Context, c *change.Change, found Scope) (map[string]string, error) {
	vanished := map[string]bool{}
	for file := range found.Committed {
		entry, err := c.Head.Entry(file)
		if err != nil {
			return nil, err
		}
		if entry.Kind == change.Absent && !found.Changed[file] {
			vanished[file] = true
		}
	}
	moves := map[string]string{}
	for _, id := range c.Boundary() {
		if len(vanished) == 0 || id == c.MergeBase.Commit {
			continue
		}
		earlier, err := c.Repo.Resolve(ctx, id)
		if err != nil {
			return nil, err
		}
		waiting := len(vanished)
		for file := range vanished {
			entry, err := earlier.Entry(file)
			if err != nil {
				return nil, err
			}
			if entry.Kind != change.Absent {
				delete(vanished, file)
			}
		}
		if len(vanished) == waiting {
			continue
		}
		files, err := c.Repo.DiffNames(ctx, earlier, c.MergeBase)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if file.Status == change.Renamed {
				moves[file.OldPath] = file.Path
			}
		}
	}
	return moves, nil
}

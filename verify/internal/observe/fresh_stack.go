package observe

import (
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
)

// stack is a change's reviewed packs, and the packs on the base that they follow. Each comes before those it follows.
type stack []*layer

// layer is one pack of a stack. The edits that it records include those of the packs below it.
type layer struct {
	*claims.Binding
	below []*layer
	// landed says that the base has the pack, and so its work.
	landed bool
	// planned has the files that its plan names. It is nil if the plan may account for any.
	planned map[string]bool
}

func readStack(languages lang.Set, mergeBase *change.Tree, runs []claims.Run, plans map[claims.RunID]scope.Plan) (stack, error) {
	layers := map[string]*layer{}
	isReview := func(r claims.Receipt) bool { return r.Duty == claims.JudgesRun && !r.Missing && !r.Trial }
	for _, run := range runs {
		if run.Binding != nil && slices.ContainsFunc(run.Receipts, isReview) {
			layers[run.Binding.Folder] = &layer{Binding: run.Binding, planned: namedBy(languages, plans[run.ID])}
		}
	}
	var found stack
	// done is false while a pack is being visited, so that packs which follow each other in a circle do not count.
	done := map[string]bool{}
	var visit func(folder string) error
	visit = func(folder string) error {
		if _, seen := done[folder]; seen {
			return nil
		}
		done[folder] = false
		if layers[folder] == nil {
			data, err := mergeBase.ReadIfFile(folder + "/" + packform.ManifestName)
			manifest, unreadable := packform.Parse(data)
			if err != nil || unreadable != nil {
				return err
			}
			layers[folder] = &layer{Binding: manifest.Binding(folder), landed: true}
		}
		this := layers[folder]
		for _, lower := range slices.Compact(slices.Sorted(slices.Values(this.Follows))) {
			if err := visit(lower); err != nil {
				return err
			}
			if done[lower] {
				this.below = append(this.below, layers[lower])
			}
		}
		done[folder], found = true, append(found, this)
		return nil
	}
	for _, folder := range slices.Sorted(maps.Keys(layers)) {
		if err := visit(folder); err != nil {
			return nil, err
		}
	}
	slices.Reverse(found)
	return found, nil
}

func namedBy(languages lang.Set, plan scope.Plan) map[string]bool {
	entries := plan.Entries()
	if len(entries) == 0 {
		return nil
	}
	named := map[string]bool{}
	for _, entry := range entries {
		for _, file := range entry.Paths {
			named[file] = named[file] || entry.Allows(languages, file)
		}
	}
	for _, task := range plan.Tasks {
		for _, file := range task.Mentioned {
			named[file] = true
		}
	}
	return named
}

// edits are those that the pack has for a file under any of its names.
func (l *layer) edits(names []string) []claims.BoundEdit {
	var edits []claims.BoundEdit
	for _, name := range names {
		if edit, bound := l.Edits[name]; bound {
			edits = append(edits, edit)
		}
	}
	return edits
}

// inherited says whether the pack's edit to a file is wholly that of a pack below which the base has gained since.
func (l *layer) inherited(name string) bool {
	own := l.Edits[name]
	return slices.ContainsFunc(l.below, func(lower *layer) bool {
		edit, bound := lower.Edits[name]
		return lower.landed && bound && edit.Before == own.Before && edit.After == own.After
	})
}

// steps returns the reviewed edits that should add up to the change's edit of a file. Each pack also records the work
// of those below it, so that work is subtracted, by a reversed edit, until it counts once. Work that the base has
// gained since is subtracted altogether.
func (s stack) steps(names []string) (steps []claims.BoundEdit, known bool) {
	// counted is how often a pack's own work is in the steps so far.
	counted := map[*layer]int{}
	for _, l := range s {
		edits := l.edits(names)
		planned := l.planned == nil || slices.ContainsFunc(names, func(name string) bool { return l.planned[name] })
		if !planned && len(l.below) > 0 {
			// A pack does not vouch for what happened, outside its plan, after the reviews of a pack below.
			if len(edits) > 0 && !slices.ContainsFunc(l.below, func(lower *layer) bool { return len(lower.edits(names)) > 0 }) {
				return nil, false
			}
			continue
		}
		times := -counted[l]
		if !l.landed {
			times++
		}
		if max(times, -times) > len(s) {
			return nil, false // No real history has a pack's work more often than it has packs.
		}
		for _, lower := range l.below {
			counted[lower] += times
		}
		for _, edit := range edits {
			if times < 0 {
				edit = claims.BoundEdit{Edit: reversed(edit.Edit)}
			}
			steps = append(steps, slices.Repeat([]claims.BoundEdit{edit}, max(times, -times))...)
		}
	}
	return steps, true
}

// accountsFor says whether a file's edit is just what the packs' reviews saw between them.
func (s stack) accountsFor(file editedFile) bool {
	steps, known := s.steps(file.names)
	if !known {
		return false
	}
	whole := joined(steps, file)
	renamed := slices.ContainsFunc(steps, func(step claims.BoundEdit) bool { return step.Renamed })
	// A pack has a file as added if it moved one that a pack below had made.
	replaced := whole.Before == file.edit.Before && slices.ContainsFunc(steps, func(step claims.BoundEdit) bool { return step.Before == "" })
	moved := file.Status == change.Renamed && !renamed && !replaced || renamed && file.New.Kind == change.Absent && whole.After != ""
	return !moved && sameEdit(file.edit, whole, file.lines)
}

func reversed(edit claims.Edit) claims.Edit {
	back := claims.Edit{Before: edit.After, After: edit.Before, Lines: map[string]claims.LineCount{}}
	for line, count := range edit.Lines {
		back.Lines[line] = claims.LineCount{Before: count.After, After: count.Before}
	}
	return back
}

// joined adds several edits up to one. If they were made on parallel branches, the first and last version of the file
// are unknown. Where two of them made the same change to a line, git's merge may have kept it only once, so either
// count is accepted unless a commit shows that both were kept.
func joined(steps []claims.BoundEdit, file editedFile) claims.Edit {
	var versions []hop[string]
	counts := map[string][]hop[int]{}
	for _, step := range steps {
		versions = append(versions, hop[string]{step.Before, step.After})
		for line, count := range step.Lines {
			counts[line] = append(counts[line], hop[int]{count.Before, count.After})
		}
	}
	whole := claims.Edit{Before: "unknown before", After: "unknown after", Lines: map[string]claims.LineCount{}}
	switch starts, ends := looseEnds(versions); {
	case len(starts) == 0 && len(versions) > 0:
		return claims.Edit{Before: versions[0].to, After: versions[0].to}
	case len(starts) == 0:
		return claims.Edit{}
	case len(slices.Compact(starts)) == 1 && len(slices.Compact(ends)) == 1:
		whole.Before, whole.After = starts[0], ends[0]
	}
	for line, hops := range counts {
		starts, _ := looseEnds(hops)
		if len(starts) == 0 {
			continue
		}
		each, once, seen := 0, 0, map[hop[int]]bool{}
		for _, h := range hops {
			each += h.to - h.from
			if !seen[h] {
				once, seen[h] = once+h.to-h.from, true
			}
		}
		growth := each
		now := file.edit.Lines[line].Growth()
		if len(starts) > 1 && now != each && min(once, each) <= now && now <= max(once, each) && !file.everHad(line, starts[0]+each) {
			growth = now
		}
		whole.Lines[line] = claims.LineCount{Before: starts[0], After: starts[0] + growth}
	}
	return whole
}

// hop leads from one version of a file, or one count of a line, to the next.
type hop[T string | int] struct{ from, to T }

// looseEnds returns, sorted, the values at which chains of hops begin and end. A single chain has one of each.
func looseEnds[T string | int](hops []hop[T]) (starts, ends []T) {
	balance := map[T]int{}
	for _, h := range hops {
		balance[h.from]--
		balance[h.to]++
	}
	for _, value := range slices.Sorted(maps.Keys(balance)) {
		starts = append(starts, slices.Repeat([]T{value}, max(0, -balance[value]))...)
		ends = append(ends, slices.Repeat([]T{value}, max(0, balance[value]))...)
	}
	return starts, ends
}

package glmhammer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
)

// holdsPacked says whether a path is one that packing writes.
func (h *history) holdsPacked(file string) bool {
	folder, name, packed := packform.Split(file)
	return packed && (packform.IsOwn(name) || root(folder).names(file) && !h.IsCode(file))
}

// packedFolders are the packs that the change adds or packs anew. Those that the base has are other work's.
func (h *history) packedFolders() []string {
	head, base := h.In(h.Head), h.In(h.MergeBase)
	folders := map[string]bool{}
	for _, file := range h.Files {
		folder, name, _ := packform.Split(file.Path)
		if file.Status == change.Deleted || !h.holdsPacked(file.Path) {
			continue
		}
		if base.Entry(folder).Kind == change.Absent {
			folders[folder] = true
		} else if name == packform.ManifestName {
			now, _ := head.Bytes(file.Path)
			before, _ := base.Bytes(file.Path)
			if packform.Digest(now) != packform.Digest(before) {
				folders[folder] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

// readPacks returns the change's packed runs, oldest first.
func (h *history) readPacks(folders, added []string) []claims.Run {
	var runs []claims.Run
	for _, folder := range folders {
		packed := history{Reading: h.Reading, root: root(folder), plans: h.plans}
		runs = append(runs, packed.readPack(added))
	}
	rank := func(run claims.Run) int { return len(cmp.Or(run.Binding, &claims.Binding{}).Follows) }
	slices.SortStableFunc(runs, func(a, b claims.Run) int { return rank(a) - rank(b) })
	return runs
}

func (h *history) readPack(added []string) claims.Run {
	files, folder := h.In(h.Head), string(h.root)
	manifest, readable := h.readManifest(files)
	if !readable {
		run := claims.Run{Unreadable: files.Unreadable}
		if i := slices.IndexFunc(added, func(plan string) bool { return packform.Folder(plan) == folder }); i >= 0 {
			run.Plan.Path = added[i]
		}
		return run
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Files)) {
		place := claims.Place{Path: folder + "/" + name}
		if data, found := files.Bytes(place.Path); found && packform.Digest(data) != manifest.Files[name] {
			files.Refuse(place, "it was edited after it was packed; restore it, or run `proofmark pack` again")
		} else if files.Entry(place.Path).Kind == change.Absent {
			files.Refuse(place, "the manifest lists it, but it was not committed")
		}
	}
	run := h.readRun(span{manifest.Plan, h.Head, h.MergeBase, h.Commits})
	run.Binding = manifest.Binding(folder)
	run.Follows = h.previousPack(run.Binding)
	run.Unreadable = append(files.Unreadable, run.Unreadable...)
	return run
}

func (h *history) readManifest(files *format.Files) (packform.Manifest, bool) {
	place := claims.Place{Path: string(h.root) + "/" + packform.ManifestName}
	data, found := files.Merged(place.Path)
	manifest, err := packform.Parse(data)
	switch {
	case len(files.Unreadable) > 0:
	case !found:
		files.Refuse(place, "the pack has no manifest; run `proofmark pack` and commit the whole folder")
	case errors.Is(err, packform.ErrLaterVersion):
		h.Fail(fmt.Errorf("cannot read %q: %w", place.Path, err))
	case err != nil:
		files.Refuse(place, "%v", err)
	case manifest.Harness != name:
		files.Refuse(place, "it is for the unknown harness %.40q", manifest.Harness)
	default:
		return manifest, true
	}
	return manifest, false
}

// previousPack is the last commit before this pack's first that wrote a pack which it follows.
func (h *history) previousPack(binding *claims.Binding) string {
	previous, follows := "", map[string]bool{}
	for _, folder := range binding.Follows {
		follows[folder+"/"+packform.ManifestName] = true
	}
	for _, commit := range h.Commits {
		if slices.Contains(commit.Paths, binding.Folder+"/"+packform.ManifestName) {
			break
		}
		if slices.ContainsFunc(commit.Paths, func(file string) bool { return follows[file] }) {
			previous = commit.ID
		}
	}
	return previous
}

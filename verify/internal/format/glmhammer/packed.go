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
	"github.com/proofmark/proofmark/verify/internal/pack"
)

// holdsPacked says whether a path is one that packing writes.
func holdsPacked(file string) bool {
	folder, name, packed := pack.Split(file)
	return packed && (pack.IsOwn(name) || root(folder).holds(file))
}

// packedFolders are the packs that the change adds or packs anew. Those that the base has are other work's.
func (h *history) packedFolders() []string {
	head, base := format.Files{Tree: h.change.Head}, format.Files{Tree: h.change.MergeBase}
	folders := map[string]bool{}
	for _, file := range h.change.Files {
		folder, name, _ := pack.Split(file.Path)
		if file.Status == change.Deleted || !holdsPacked(file.Path) {
			continue
		}
		if base.Entry(folder).Kind == change.Absent {
			folders[folder] = true
		} else if name == pack.ManifestName {
			now, _ := head.Bytes(file.Path)
			before, _ := base.Bytes(file.Path)
			if pack.Digest(now) != pack.Digest(before) {
				folders[folder] = true
			}
		}
	}
	h.err = cmp.Or(h.err, head.Err, base.Err)
	return slices.Sorted(maps.Keys(folders))
}

// readPacks returns the change's packed runs, oldest first.
func (h *history) readPacks(folders, added []string) []claims.Run {
	var runs []claims.Run
	for _, folder := range folders {
		packed := history{change: h.change, root: root(folder), plans: h.plans}
		runs = append(runs, packed.readPack(added))
		h.err = cmp.Or(h.err, packed.err)
	}
	rank := func(run claims.Run) int { return len(cmp.Or(run.Binding, &claims.Binding{}).Follows) }
	slices.SortStableFunc(runs, func(a, b claims.Run) int { return rank(a) - rank(b) })
	return runs
}

func (h *history) readPack(added []string) claims.Run {
	files, folder := format.Files{Tree: h.change.Head}, string(h.root)
	manifest, readable := h.readManifest(&files)
	if !readable {
		run := claims.Run{Harness: name, Unreadable: files.Unreadable}
		if i := slices.IndexFunc(added, func(plan string) bool { return pack.Folder(plan) == folder }); i >= 0 {
			run.Plan.Path = added[i]
		}
		h.err = cmp.Or(h.err, files.Err)
		return run
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Files)) {
		place := claims.Place{Path: folder + "/" + name}
		if data, found := files.Bytes(place.Path); found && pack.Digest(data) != manifest.Files[name] {
			files.Refuse(place, "it was edited after it was packed; restore it, or run `proofmark pack` again")
		} else if files.Entry(place.Path).Kind == change.Absent {
			files.Refuse(place, "the manifest lists it, but it was not committed")
		}
	}
	run := h.readRun(span{manifest.Plan, h.change.Head, h.change.MergeBase, h.change.Commits})
	run.Binding = manifest.Binding(folder)
	run.Follows = h.previousPack(run.Binding)
	run.Unreadable = append(files.Unreadable, run.Unreadable...)
	h.err = cmp.Or(h.err, files.Err)
	return run
}

func (h *history) readManifest(files *format.Files) (pack.Manifest, bool) {
	place := claims.Place{Path: string(h.root) + "/" + pack.ManifestName}
	data, found := files.Merged(place.Path)
	manifest, err := pack.Parse(data)
	switch {
	case len(files.Unreadable) > 0:
	case !found:
		files.Refuse(place, "the pack has no manifest; run `proofmark pack` and commit the whole folder")
	case errors.Is(err, pack.ErrLaterVersion):
		h.err = cmp.Or(h.err, fmt.Errorf("cannot read %q: %w", place.Path, err))
	case err != nil:
		files.Refuse(place, err.Error())
	case manifest.Harness != name:
		files.Refuse(place, fmt.Sprintf("it is for the unknown harness %.40q", manifest.Harness))
	default:
		return manifest, true
	}
	return manifest, false
}

// previousPack is the last commit before this pack's first that wrote a pack which it follows.
func (h *history) previousPack(binding *claims.Binding) string {
	previous, follows := "", map[string]bool{}
	for _, folder := range binding.Follows {
		follows[folder+"/"+pack.ManifestName] = true
	}
	for _, commit := range h.change.Commits {
		if slices.Contains(commit.Paths, binding.Folder+"/"+pack.ManifestName) {
			break
		}
		if slices.ContainsFunc(commit.Paths, func(file string) bool { return follows[file] }) {
			previous = commit.ID
		}
	}
	return previous
}

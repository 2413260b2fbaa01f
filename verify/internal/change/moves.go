package change

import (
	"context"
	"slices"
)

// maxLookBack is how many commits are searched for a file that is gone.
const maxLookBack = 500

// Fates tells what became of paths that a commit lacks: the file's name now, or "" if it was deleted. A path that its
// recent history does not show, as in a shallow clone, is not in the result.
func (r *Repo) Fates(ctx context.Context, tree *Tree, paths []string) (map[string]string, error) {
	fates, waiting := map[string]string{}, slices.Clone(paths)
	commit, err := r.commit(tree.Commit)
	for range maxLookBack {
		if err != nil || len(waiting) == 0 || len(commit.Parents) == 0 || r.shallow[commit.ID] {
			break
		}
		if commit, err = r.commit(commit.Parents[0]); err != nil {
			break
		}
		var there []string
		if there, waiting, err = commit.Tree.divide(waiting); len(there) == 0 {
			continue
		}
		files, err := r.DiffNames(ctx, commit.Tree, tree)
		if err != nil {
			return nil, err
		}
		renames := map[string]string{}
		for _, file := range files {
			if file.Status == Renamed {
				renames[file.OldPath] = file.Path
			}
		}
		for _, path := range there {
			fates[path] = renames[path]
		}
	}
	return fates, err
}

// divide sorts paths into those that the tree has and the rest.
func (t *Tree) divide(paths []string) (there, absent []string, err error) {
	for _, path := range paths {
		entry, err := t.Entry(path)
		if err != nil {
			return nil, nil, err
		}
		if entry.Kind == Absent {
			absent = append(absent, path)
		} else {
			there = append(there, path)
		}
	}
	return there, absent, nil
}

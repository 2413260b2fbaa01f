package control

import (
	"errors"
	"io/fs"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// versions is a changed file with its content before and after.
type versions struct {
	change.File
	old, new  []byte
	languages lang.Set
}

// readVersions returns false for what cannot be written back: a submodule, or a file too large to read.
func readVersions(languages lang.Set, repo *change.Repo, file change.File) (versions, bool, error) {
	v := versions{File: file, languages: languages}
	if file.Old.Kind == change.Submodule || file.New.Kind == change.Submodule {
		return v, false, nil
	}
	var oldErr, newErr error
	if file.Old.Kind != change.Absent {
		v.old, oldErr = repo.Blob(file.Old)
	}
	if file.New.Kind != change.Absent {
		v.new, newErr = repo.Blob(file.New)
	}
	err := errors.Join(oldErr, newErr)
	if errors.Is(err, change.ErrTooLarge) {
		return v, false, nil
	}
	return v, err == nil, err
}

// restored are the edits that make the file what it was on the base.
func (v versions) restored() []sandbox.File {
	var edits []sandbox.File
	if v.Status == change.Added || v.Status == change.Renamed {
		edits = append(edits, sandbox.File{Path: v.Path, Remove: true})
	}
	if v.Status != change.Added {
		edits = append(edits, written(v.Old, v.old))
	}
	return edits
}

func written(entry change.Entry, data []byte) sandbox.File {
	modes := map[change.Kind]fs.FileMode{change.Regular: 0o644, change.Executable: 0o755, change.Link: fs.ModeSymlink | 0o777}
	return sandbox.File{Path: entry.Path, Data: data, Mode: modes[entry.Kind]}
}

// removalsFirst orders edits so that a file can be restored to a name that another gives up.
func removalsFirst(edits []sandbox.File) []sandbox.File {
	var removals, writes []sandbox.File
	for _, edit := range edits {
		if edit.Remove {
			removals = append(removals, edit)
		} else {
			writes = append(writes, edit)
		}
	}
	return append(removals, writes...)
}

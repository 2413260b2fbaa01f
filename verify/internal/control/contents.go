package control

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// versions is a changed file with its content before and after.
type versions struct {
	change.File
	old, new  []byte
	languages lang.Set
}

// Contents is all that planning needs to read from the repository.
type Contents struct {
	Files     project.Files
	Languages lang.Set
	// Blobs holds the changed files' old and new contents by their ids. It lacks submodules and files too large to read.
	Blobs map[string][]byte
	// Mentioned are the changed test files that other code may import.
	Mentioned map[string]bool
}

// Read reads the contents of a change's files.
func Read(ctx context.Context, c *change.Change, files project.Files, languages lang.Set) (Contents, error) {
	read := Contents{Files: files, Languages: languages, Blobs: map[string][]byte{}, Mentioned: map[string]bool{}}
	for _, file := range files {
		isSettings, _ := holdsCheckSettings(languages, file)
		if file.Class != policy.Source && file.Class != policy.Test && !languages.IsCode(file.Path) && !isSettings {
			continue
		}
		for _, entry := range []change.Entry{file.Old, file.New} {
			if entry.Kind == change.Absent || entry.Kind == change.Submodule {
				continue
			}
			if data, err := c.Repo.Blob(entry); err == nil {
				read.Blobs[entry.ID] = data
			} else if !errors.Is(err, change.ErrTooLarge) {
				return read, err
			}
		}
	}
	for _, f := range testFilesOf(read) {
		if f.Status != change.Modified || !f.shared || !f.gainsOnlyHelpers() {
			continue
		}
		mentions, err := c.Head.Grep(ctx, []string{strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path))})
		if err != nil {
			return read, err
		}
		read.Mentioned[f.Path] = slices.ContainsFunc(mentions, func(m change.Match) bool { return m.Path != f.Path && languages.IsCode(m.Path) })
	}
	return read, nil
}

// versions is false of a file that cannot be written back.
func (c Contents) versions(file project.File) (v versions, writable bool) {
	before, hasOld := c.Blobs[file.Old.ID]
	after, hasNew := c.Blobs[file.New.ID]
	return versions{file.File, before, after, c.Languages}, (hasOld || file.Old.Kind == change.Absent) && (hasNew || file.New.Kind == change.Absent)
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

package host

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

func (w *workspace) Write(ctx context.Context, files []sandbox.File) error {
	edits, err := sandbox.Edits(w.top, files)
	if err != nil {
		return err
	}
	date, err := w.clock.Date(ctx, edits)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		if err := w.apply(edit, date); err != nil {
			return fmt.Errorf("changing a file in the workspace: %w", err)
		}
	}
	return nil
}

func (w *workspace) apply(edit sandbox.Edit, date time.Time) error {
	for _, parent := range sandbox.Parents(edit.Elements) {
		if edit.Remove && !isFolder(w.path(parent)) {
			return nil
		}
		if err := makeFolder(w.path(parent)); err != nil {
			return err
		}
	}
	// Removing first keeps the write from going through a link, hard or soft.
	name := w.path(edit.Elements...)
	if err := tempdir.RemoveAll(name); err != nil || edit.Remove {
		return err
	}
	if edit.IsLink() {
		return os.Symlink(string(edit.Data), name)
	}
	if err := os.WriteFile(name, edit.Data, 0o600); err != nil {
		return err
	}
	return setAttributes(name, edit.Mode, date)
}

func (w *workspace) Collect(ctx context.Context, dir string, limit int64) ([]sandbox.File, error) {
	elements, err := sandbox.Locate(w.top, dir)
	if err != nil {
		return nil, err
	}
	for _, parent := range sandbox.Parents(elements) {
		if !isFolder(w.path(parent)) {
			return nil, nil
		}
	}
	var files []sandbox.File
	err = walk(ctx, w.path(elements...), func(name string, info fs.FileInfo) error {
		if !info.Mode().IsRegular() || info.Size() > limit {
			return nil
		}
		limit -= info.Size()
		data, err := os.ReadFile(name)
		files = append(files, sandbox.File{Path: name, Data: data, Mode: info.Mode().Perm()})
		return err
	})
	return files, err
}

// walk visits a tree, if it exists, parents first and without following links.
func walk(ctx context.Context, top string, visit func(name string, info fs.FileInfo) error) error {
	return filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return visit(name, info)
	})
}

func isFolder(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.IsDir()
}

// makeFolder leaves a real folder that its owner can change, in place of whatever else was there.
func makeFolder(name string) error {
	if info, err := os.Lstat(name); err == nil && info.IsDir() {
		return tempdir.Unlock(name, info)
	}
	if err := os.RemoveAll(name); err != nil {
		return err
	}
	return os.Mkdir(name, 0o755)
}

func setAttributes(name string, mode fs.FileMode, modified time.Time) error {
	return errors.Join(os.Chtimes(name, modified, modified), os.Chmod(name, mode))
}

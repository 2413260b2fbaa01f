package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// snapshot is a workspace's files as Save found them. Saving again and restoring copy only what changed since.
type snapshot struct {
	// order has parents before their children.
	order  []*entry
	byName map[string]*entry
	clock  sandbox.Clock
}

type entry struct {
	name     string
	mode     fs.FileMode
	modified time.Time
	// content is where a file's copy is, or a link's target.
	content string
	// changed is the live file's change time while it equals the copy.
	changed int64
}

// unchanged returns the entry that a live file still equals, or nil. Folders are not compared.
func (s *snapshot) unchanged(name string, info fs.FileInfo) *entry {
	if s == nil {
		return nil
	}
	e := s.byName[name]
	if e == nil || e.mode != info.Mode() || info.IsDir() {
		return nil
	}
	if changed, err := changeTime(name, info); err != nil || changed != e.changed {
		return nil
	}
	return e
}

func (w *workspace) walkLive(ctx context.Context, visit func(name string, info fs.FileInfo) error) error {
	for _, folder := range liveFolders {
		if err := walk(ctx, w.path(folder), visit); err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) Save(ctx context.Context) error {
	if err := makeFolder(w.path(savedFolder)); err != nil {
		return fmt.Errorf("saving the workspace: %w", err)
	}
	next := &snapshot{byName: map[string]*entry{}, clock: w.clock}
	err := w.walkLive(ctx, func(name string, info fs.FileInfo) (err error) {
		if info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			return nil // A socket or pipe is of no use without its process.
		}
		e := w.saved.unchanged(name, info)
		if e == nil {
			e, err = w.keep(name, info)
		}
		next.order, next.byName[name] = append(next.order, e), e
		return err
	})
	if err == nil {
		err = next.finishFolders()
	}
	if err != nil {
		return fmt.Errorf("saving the workspace: %w", err)
	}
	w.saved = next
	time.Sleep(sandbox.Tick)
	return nil
}

func (w *workspace) keep(name string, info fs.FileInfo) (e *entry, err error) {
	e = &entry{name: name, mode: info.Mode(), modified: info.ModTime()}
	switch {
	case info.IsDir():
		return e, tempdir.Unlock(name, info)
	case info.Mode().IsRegular():
		e.content, err = w.copyAside(name, info.Mode())
	default:
		e.content, err = os.Readlink(name)
	}
	if err != nil {
		return nil, err
	}
	e.changed, err = changeTime(name, info)
	return e, err
}

func (w *workspace) copyAside(name string, mode fs.FileMode) (aside string, err error) {
	if mode&0o400 == 0 {
		if err := os.Chmod(name, mode|0o400); err != nil {
			return "", err
		}
		defer func() { err = errors.Join(err, os.Chmod(name, mode)) }()
	}
	to, err := os.CreateTemp(w.path(savedFolder), "")
	if err != nil {
		return "", err
	}
	return to.Name(), copyInto(to, name)
}

// Restore also brings back every modification time, so build tools find exactly the state that they left.
func (w *workspace) Restore(ctx context.Context) error {
	if w.saved == nil {
		return sandbox.ErrNotSaved
	}
	intact, err := w.removeChanges(ctx)
	for _, e := range w.saved.order {
		if err == nil && !intact[e] {
			err = errors.Join(ctx.Err(), e.recreate())
		}
	}
	if err == nil {
		err = w.saved.finishFolders()
	}
	if err != nil {
		return fmt.Errorf("restoring the workspace: %w", err)
	}
	w.clock = w.saved.clock
	time.Sleep(sandbox.Tick)
	return nil
}

// removeChanges deletes what is new or changed, and returns the entries that are left.
func (w *workspace) removeChanges(ctx context.Context) (map[*entry]bool, error) {
	intact := make(map[*entry]bool, len(w.saved.order))
	return intact, w.walkLive(ctx, func(name string, info fs.FileInfo) error {
		e := w.saved.byName[name]
		if e != nil && e.mode.IsDir() && info.IsDir() || w.saved.unchanged(name, info) != nil {
			intact[e] = true
			return tempdir.Unlock(name, info)
		}
		return tempdir.RemoveAll(name)
	})
}

func (e *entry) recreate() error {
	var err error
	switch {
	case e.mode.IsDir():
		return os.Mkdir(e.name, 0o700)
	case e.mode.IsRegular():
		var to *os.File
		if to, err = os.Create(e.name); err == nil {
			err = errors.Join(copyInto(to, e.content), setAttributes(e.name, e.mode, e.modified))
		}
	default:
		err = os.Symlink(e.content, e.name)
	}
	if err != nil {
		return err
	}
	info, err := os.Lstat(e.name)
	if err == nil {
		e.changed, err = changeTime(e.name, info)
	}
	return err
}

// finishFolders gives folders their modes and dates, children first, once nothing more is done inside them.
func (s *snapshot) finishFolders() error {
	for _, e := range slices.Backward(s.order) {
		if e.mode.IsDir() {
			if err := setAttributes(e.name, e.mode, e.modified); err != nil {
				return err
			}
		}
	}
	return nil
}

// copyInto closes to. Where the file system can, the two share their blocks.
func copyInto(to *os.File, name string) error {
	from, err := os.Open(name)
	if err == nil {
		defer from.Close()
		_, err = io.Copy(to, from)
	}
	return errors.Join(err, to.Close())
}

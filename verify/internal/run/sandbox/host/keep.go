package host

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/proofmark/proofmark/internal/cache"
	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// keptState is a workspace's entry in the cache. It stays at one path, since what set-up installs points there.
type keptState struct {
	entry *cache.Entry
	// filled has a digest of each file that the checkout was given, by its name.
	filled map[string]string
	wanted bool
}

// record is what the cache knows of a workspace.
type record struct {
	Filled map[string]string
	Saved  []savedEntry
}

type savedEntry struct {
	Name, Content string
	Mode          fs.FileMode
	Modified      time.Time
	Changed       int64
}

const (
	incomingFolder = "incoming"
	// copiesOfAKey are enough for the head, the base and one more job.
	copiesOfAKey = 3
)

// Reopen implements sandbox.Keeper. Where the cache cannot be had, the workspace is a temporary one.
func (s *Sandbox) Reopen(ctx context.Context, key string, fill func(dir string) error) (sandbox.Kept, error) {
	for number := range copiesOfAKey {
		entry, err := cache.Open(s.cache, key+"-"+strconv.Itoa(number))
		if err == nil {
			return s.reopen(ctx, &keptState{entry: entry}, fill)
		}
	}
	w, err := s.Open(ctx, fill)
	return sandbox.Kept{Workspace: w, Keep: func() {}}, err
}

func (s *Sandbox) reopen(ctx context.Context, state *keptState, fill func(dir string) error) (sandbox.Kept, error) {
	earlier, found := cache.Take[record](state.entry)
	old := &workspace{top: state.entry.Path, saved: earlier.snapshot()}
	// Restoring undoes whatever has touched the files since.
	setUp := found && old.Restore(ctx) == nil
	w, err := s.furnish(ctx, state, setUp, fill)
	if err == nil && setUp && w.takeIncoming(earlier.Filled) != nil {
		// A source file is gone, and what was built of it may still be there.
		w.kept = nil
		if err = w.Close(); err == nil {
			setUp = false
			w, err = s.furnish(ctx, state, false, fill)
		}
	}
	if err != nil {
		return sandbox.Kept{}, err
	}
	if setUp {
		w.saved = old.saved
	}
	return sandbox.Kept{Workspace: w, SetUp: setUp, Keep: func() { state.wanted = true }}, nil
}

// furnish fills the checkout or, in a workspace that is set up, a folder beside it.
func (s *Sandbox) furnish(ctx context.Context, state *keptState, setUp bool, fill func(dir string) error) (*workspace, error) {
	if !setUp {
		if err := state.entry.Clear(); err != nil {
			return nil, errors.Join(err, state.entry.Close())
		}
	}
	w, err := s.newWorkspace(state)
	if err != nil {
		return nil, fmt.Errorf("making a workspace in the cache: %w", err)
	}
	dir := w.Dir()
	if setUp {
		dir = w.path(incomingFolder)
		err = os.Mkdir(dir, 0o755)
	}
	if err == nil {
		err = fill(dir)
	}
	if err == nil {
		state.filled, err = digests(dir)
	}
	if err == nil && !setUp {
		err = w.prepare(ctx, s.inherited().machine)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// digests reads a fresh checkout. Git's own folders differ each time, so each counts as one file that has changed.
func digests(dir string) (map[string]string, error) {
	all := map[string]string{}
	return all, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && entry.Name() != ".git" {
			return err
		}
		if entry.IsDir() {
			all[name] = ""
			return fs.SkipDir
		}
		all[name], err = digest(filepath.Join(dir, name), entry)
		return err
	})
}

func digest(name string, entry fs.DirEntry) (string, error) {
	info, err := entry.Info()
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return os.Readlink(name)
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%v %x", info.Mode(), sum.Sum(nil)), err
}

// takeIncoming moves in the files that differ from those of last time. The others keep their dates, so nothing is built twice.
func (w *workspace) takeIncoming(earlier map[string]string) error {
	for name := range earlier {
		if _, stays := w.kept.filled[name]; !stays {
			return fs.ErrNotExist
		}
	}
	root, err := os.OpenRoot(w.top)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, sum := range w.kept.filled {
		if sum != "" && earlier[name] == sum {
			continue
		}
		to := filepath.Join(sandbox.CheckoutFolder, name)
		if err := errors.Join(root.RemoveAll(to), root.MkdirAll(filepath.Dir(to), 0o755), root.Rename(filepath.Join(incomingFolder, name), to)); err != nil {
			return err
		}
	}
	w.clock.CommandEnded()
	return tempdir.RemoveAll(w.path(incomingFolder))
}

func (r record) snapshot() *snapshot {
	s := &snapshot{byName: map[string]*entry{}}
	for _, saved := range r.Saved {
		e := &entry{name: saved.Name, mode: saved.Mode, modified: saved.Modified, content: saved.Content, changed: saved.Changed}
		s.order, s.byName[e.name] = append(s.order, e), e
	}
	return s
}

// leave hands a kept workspace back to the cache, which removes one that is not wanted or could not be restored.
func (w *workspace) leave() error {
	state := w.kept
	if w.kept = nil; state == nil {
		return nil
	}
	if state.wanted && w.Restore(context.Background()) == nil {
		kept, copies, size := record{Filled: state.filled}, map[string]bool{}, int64(0)
		for _, e := range w.saved.order {
			kept.Saved, copies[e.content] = append(kept.Saved, savedEntry{e.name, e.content, e.mode, e.modified, e.changed}), true
		}
		entries, _ := os.ReadDir(w.path(savedFolder))
		for _, entry := range entries {
			if name := w.path(savedFolder, entry.Name()); !copies[name] {
				_ = os.Remove(name) // It is the copy of a file that has been replaced.
			} else if info, err := entry.Info(); err == nil {
				size += 2 * info.Size()
			}
		}
		_ = cache.Keep(state.entry, kept, size) // Without its record the entry is removed.
	}
	return state.entry.Close()
}

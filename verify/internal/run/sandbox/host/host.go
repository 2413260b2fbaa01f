// Package host runs commands on this machine, in a temporary checkout and home. It is no security boundary.
package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// Config is what every workspace of a Sandbox shares.
type Config struct {
	// Env holds NAME=value pairs on top of the allow-listed environment.
	Env []string
	// Tools say what commands take over from the user.
	Tools []lang.Tools
	// Cache is where Reopen keeps workspaces.
	Cache string
}

// Sandbox makes workspaces in the machine's temporary folder.
type Sandbox struct {
	env       []string
	cache     string
	inherited func() inheritance

	mu         sync.Mutex
	workspaces []*workspace
	closed     bool
}

// New returns a Sandbox. It touches nothing until Open.
func New(config Config) *Sandbox {
	return &Sandbox{env: config.Env, cache: config.Cache, inherited: sync.OnceValue(machineWith(config.Tools).inherit)}
}

// Open implements sandbox.Sandbox.
func (s *Sandbox) Open(ctx context.Context, fill func(dir string) error) (sandbox.Workspace, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	w, err := s.newWorkspace(nil)
	if err != nil {
		return nil, fmt.Errorf("making a temporary workspace: %w", err)
	}
	if err := fill(w.Dir()); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	if err := w.prepare(ctx, s.inherited().machine); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// newWorkspace makes a temporary one, or furnishes one that is kept.
func (s *Sandbox) newWorkspace(kept *keptState) (*workspace, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, os.ErrClosed
	}
	temp, err := tempdir.Make("")
	if err != nil {
		return nil, err
	}
	w := &workspace{top: temp.Path, temp: temp, kept: kept, closing: make(chan struct{})}
	if kept != nil {
		w.top = kept.entry.Path
	}
	s.workspaces = append(s.workspaces, w)
	// The test hooks' path goes into PATH and into the runners' options, which cannot spell these.
	if strings.ContainsAny(w.top, "'\"\n"+string(os.PathListSeparator)) {
		return nil, fmt.Errorf("the temporary folder %q has a quote, a line end or %q in its path; set TMPDIR to another", filepath.Dir(w.top), os.PathListSeparator)
	}
	for _, folder := range liveFolders {
		if err := os.MkdirAll(w.path(folder), 0o755); err != nil {
			return nil, err
		}
	}
	env, err := s.inherited().settle(w.path(sandbox.HomeFolder), w.path(tempFolder))
	w.env = slices.Concat(env, s.env)
	return w, err
}

// Close implements sandbox.Sandbox.
func (s *Sandbox) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	var errs []error
	for _, w := range s.workspaces {
		errs = append(errs, w.Close())
	}
	s.workspaces = nil
	return errors.Join(errs...)
}

const (
	tempFolder  = "tmp"
	savedFolder = "saved"
)

// liveFolders are those that commands use.
var liveFolders = []string{sandbox.CheckoutFolder, sandbox.ScratchFolder, sandbox.HomeFolder, tempFolder}

type workspace struct {
	top   string
	temp  *tempdir.Folder
	env   []string
	clock sandbox.Clock
	saved *snapshot
	// kept is nil for a workspace that is not in the cache.
	kept *keptState

	// Close ends a running command through closing, then waits for it on running.
	closing   chan struct{}
	closeOnce sync.Once
	running   sync.RWMutex
}

func (w *workspace) path(elements ...string) string {
	return filepath.Join(w.top, filepath.Join(elements...))
}

func (w *workspace) Dir() string     { return w.path(sandbox.CheckoutFolder) }
func (w *workspace) Scratch() string { return w.path(sandbox.ScratchFolder) }

func (w *workspace) Close() error {
	w.closeOnce.Do(func() { close(w.closing) })
	w.running.Lock()
	defer w.running.Unlock()
	err := w.leave()
	w.saved = nil
	return errors.Join(err, w.temp.Remove())
}

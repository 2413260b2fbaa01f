package docker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"sync/atomic"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/verify/internal/sandbox"
)

const (
	top = "/proofmark"
	// maxProcesses counts threads too.
	maxProcesses = 8192
	// sharedMemory is enough for a browser, which the default is not.
	sharedMemory = 1 << 30
)

type workspace struct {
	box       *Sandbox
	id        string
	container string
	clock     sandbox.Clock
	closed    atomic.Bool

	// saved is the image that Restore returns to, and dirty whether the container may differ from it.
	saved      string
	savedClock sandbox.Clock
	dirty      bool
}

func (s *Sandbox) newWorkspace(ctx context.Context) (*workspace, error) {
	w := &workspace{box: s, id: rand.Text(), dirty: true}
	return w, w.create(ctx, s.image)
}

func (w *workspace) Dir() string     { return path.Join(top, sandbox.CheckoutFolder) }
func (w *workspace) Scratch() string { return path.Join(top, sandbox.ScratchFolder) }

// create and Save see their requests through. The engine would too, and Close could miss what came of them.
func (w *workspace) create(ctx context.Context, image string) error {
	if err := errors.Join(ctx.Err(), w.errClosed()); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), engineTimeout)
	defer cancel()
	created, err := w.box.engine.ContainerCreate(ctx, client.ContainerCreateOptions{
		Config: &container.Config{
			Image:       image,
			Entrypoint:  []string{"/bin/sh"},
			Cmd:         []string{"-c", sandbox.Launcher},
			WorkingDir:  "/",
			Labels:      map[string]string{sandboxLabel: w.box.id, workspaceLabel: w.id},
			Healthcheck: &container.HealthConfig{Test: []string{"NONE"}},
			OpenStdin:   true,
			StdinOnce:   true,
		},
		HostConfig: &container.HostConfig{
			Init:        new(true),
			NetworkMode: container.NetworkMode(w.box.network),
			SecurityOpt: []string{"no-new-privileges"},
			CapDrop:     []string{"NET_RAW", "MKNOD"},
			ShmSize:     sharedMemory,
			// The engine's log would keep all output, unbounded and unredacted.
			LogConfig: container.LogConfig{Type: "none"},
			Resources: container.Resources{Memory: w.box.memory, MemorySwap: w.box.memory, PidsLimit: new(int64(maxProcesses))},
		},
	})
	if err != nil {
		return fmt.Errorf("creating a container: %w", err)
	}
	w.container = created.ID
	return nil
}

// Save keeps the whole container, so what set-up installed outside the checkout comes back too.
func (w *workspace) Save(ctx context.Context) error {
	if err := ctx.Err(); err != nil || !w.dirty {
		return err
	}
	image, err := w.box.engine.ContainerCommit(context.WithoutCancel(ctx), w.container, client.ContainerCommitOptions{})
	if err != nil {
		return fmt.Errorf("saving the container: %w", err)
	}
	w.saved, w.savedClock, w.dirty = image.ID, w.clock, false
	return nil
}

func (w *workspace) Restore(ctx context.Context) error {
	if w.saved == "" {
		return sandbox.ErrNotSaved
	}
	if err := ctx.Err(); err != nil || !w.dirty {
		return err
	}
	used := w.container
	if err := w.create(ctx, w.saved); err != nil {
		return err
	}
	w.clock, w.dirty = w.savedClock, false
	if err := removeContainer(context.WithoutCancel(ctx), w.box.engine, used); err != nil {
		return fmt.Errorf("removing the used container: %w", err)
	}
	return nil
}

func (w *workspace) errClosed() error {
	if w.closed.Load() || w.box.closed.Load() {
		return os.ErrClosed
	}
	return nil
}

func (w *workspace) Close() error {
	if w.closed.Swap(true) || w.box.closed.Load() {
		return nil
	}
	return removeLabelled(w.box.engine, workspaceLabel+"="+w.id)
}

package docker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

const (
	top = "/proofmark"
	// tempFolder is TMPDIR, on the same file system as the checkout.
	tempFolder = "tmp"
	// maxProcesses counts threads too.
	maxProcesses = 8192
	// sharedMemory is enough for a browser, which the default is not.
	sharedMemory = 1 << 30
)

// capabilities are what package managers and servers need: to own and change files, switch user and take a low port.
var capabilities = []string{"CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "SETGID", "SETUID", "NET_BIND_SERVICE"}

type workspace struct {
	box       *Sandbox
	id        string
	container string
	clock     sandbox.Clock
	// life ends when the workspace or its sandbox is closed.
	life context.Context
	end  context.CancelFunc

	// shell is nil while the container is stopped.
	shell    *client.ContainerAttachResult
	oomKills int

	// handedOver says that root has run no command since the files went to the unprivileged user.
	handedOver bool
	// asUser holds the words that start $shell as that user. It is empty if commands keep the image's user.
	asUser string

	// saved describes the live files at a time when they equalled the saved ones.
	saved      listing
	savedClock sandbox.Clock
}

func (s *Sandbox) newWorkspace(ctx context.Context) (*workspace, error) {
	w := &workspace{box: s, id: rand.Text()}
	w.life, w.end = context.WithCancel(s.life)
	return w, w.create(ctx)
}

func (w *workspace) Dir() string     { return path.Join(top, sandbox.CheckoutFolder) }
func (w *workspace) Scratch() string { return path.Join(top, sandbox.ScratchFolder) }

// create sees its request through. The engine would too, and Close could miss what came of it.
func (w *workspace) create(ctx context.Context) error {
	if err := errors.Join(ctx.Err(), w.errClosed()); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), engineTimeout)
	defer cancel()
	created, err := w.box.engine.ContainerCreate(ctx, client.ContainerCreateOptions{
		Config: &container.Config{
			Image:      w.box.image,
			Entrypoint: []string{"/bin/sh"},
			Cmd:        []string{"-s"},
			// A volume of its own is faster than any storage driver, and goes with the container.
			Volumes:     map[string]struct{}{top: {}},
			WorkingDir:  "/",
			Labels:      map[string]string{sandboxLabel: w.box.folder.ID, workspaceLabel: w.id, ownerLabel: w.box.ownContainer},
			Healthcheck: &container.HealthConfig{Test: []string{"NONE"}},
			OpenStdin:   true,
			StdinOnce:   true,
		},
		HostConfig: &container.HostConfig{
			Init:        new(false),
			NetworkMode: container.NetworkMode(w.box.network),
			SecurityOpt: []string{"no-new-privileges"},
			CapDrop:     []string{"ALL"},
			CapAdd:      capabilities,
			ShmSize:     sharedMemory,
			// The engine's log would keep all output, unbounded and unredacted.
			LogConfig: container.LogConfig{Type: "none"},
			Resources: container.Resources{Memory: w.box.memory, MemorySwap: w.box.memory, PidsLimit: new(w.box.processes)},
		},
	})
	if err != nil {
		return fmt.Errorf("creating a container: %w", err)
	}
	w.container = created.ID
	return nil
}

func (w *workspace) errClosed() error {
	if over(w.life) {
		return os.ErrClosed
	}
	return nil
}

func (w *workspace) Close() error {
	if over(w.life) {
		return nil
	}
	w.end()
	return removeLabelled(w.box.engine, workspaceLabel+"="+w.id)
}

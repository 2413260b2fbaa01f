package docker

import (
	"context"
	"errors"
	"time"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/internal/tempdir"
)

// Release removes the containers and volumes of a run that has ended, if the engine is the one that it used.
func Release(ctx context.Context, left tempdir.Record) error {
	// The present run may have no use for the engine, so it does not wait long for one.
	const patience = 3 * time.Second
	engine, err := client.New(client.FromEnv)
	if err != nil {
		return err
	}
	defer engine.Close()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	about, err := engine.Info(ctx, client.InfoOptions{})
	if err != nil {
		return err
	}
	if about.Info.ID != left.Engine {
		return errors.New("the containers are on another engine")
	}
	return removeLabelled(engine, sandboxLabel+"="+left.ID)
}

// removeOrphans removes the containers of each Proofmark whose own container has ended, and taken its temporary folders
// with it. What fails is left for the next run.
func removeOrphans(ctx context.Context, engine *client.Client) {
	ctx, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	listed, _ := engine.ContainerList(ctx, client.ContainerListOptions{All: true, Filters: client.Filters{}.Add("label", ownerLabel)})
	for _, item := range listed.Items {
		if id := item.Labels[ownerLabel]; id != "" && hasEnded(ctx, engine, id) {
			_ = removeContainer(ctx, engine, item.ID)
		}
	}
}

func hasEnded(ctx context.Context, engine *client.Client, id string) bool {
	found, err := engine.ContainerInspect(ctx, id, client.ContainerInspectOptions{})
	if err != nil {
		return errdefs.IsNotFound(err)
	}
	state := found.Container.State
	return state != nil && (state.Status == container.StateExited || state.Status == container.StateDead)
}

package docker

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"
)

// Every container carries these labels.
const (
	sandboxLabel   = "proofmark.sandbox"
	workspaceLabel = "proofmark.workspace"
	ownerLabel     = "proofmark.owner"
)

// The engine mounts /etc/hostname from a folder named after the container, whatever host name or cgroups it has.
var hostnameMount = regexp.MustCompile(`/([0-9a-f]{64})/hostname /etc/hostname `)

// containerID finds, in a process's mountinfo, the container that it runs in.
func containerID(mountinfo string) string {
	if match := hostnameMount.FindStringSubmatch(mountinfo); match != nil {
		return match[1]
	}
	return ""
}

// networkOf names the network where a container finds its neighbours. It is empty, which means the default, for a
// container that this engine does not know.
func networkOf(ctx context.Context, engine *client.Client, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	own, err := engine.ContainerInspect(ctx, id, client.ContainerInspectOptions{})
	if errdefs.IsNotFound(err) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("finding the network of Proofmark's own container: %w", err)
	}
	mode := own.Container.HostConfig.NetworkMode
	if mode.IsDefault() || mode == "bridge" {
		// Names resolve only on the networks that it joined later.
		for _, name := range slices.Sorted(maps.Keys(own.Container.NetworkSettings.Networks)) {
			if container.NetworkMode(name).IsUserDefined() {
				return name, nil
			}
		}
	}
	return string(mode), nil
}

// removeLabelled goes by label, not by a list, so that it also finds what a failed request made.
func removeLabelled(engine *client.Client, label string) error {
	ctx, cancel := context.WithTimeout(context.Background(), engineTimeout)
	defer cancel()
	filters := client.Filters{}.Add("label", label)
	containers, err := engine.ContainerList(ctx, client.ContainerListOptions{All: true, Filters: filters})
	if err != nil {
		return fmt.Errorf("listing containers to remove: %w", err)
	}
	errs := make([]error, len(containers.Items))
	var removing sync.WaitGroup
	for i, item := range containers.Items {
		removing.Go(func() { errs[i] = removeContainer(ctx, engine, item.ID) })
	}
	removing.Wait()
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("removing what has the label %s: %w", label, err)
	}
	return nil
}

func removeContainer(ctx context.Context, engine *client.Client, id string) error {
	_, err := engine.ContainerRemove(ctx, id, client.ContainerRemoveOptions{Force: true, RemoveVolumes: true})
	if errdefs.IsConflict(err) {
		// Another run is removing it as a leftover.
		gone := engine.ContainerWait(ctx, id, client.ContainerWaitOptions{Condition: container.WaitConditionRemoved})
		select {
		case <-gone.Result:
			return nil
		case err = <-gone.Error:
		}
	}
	if errdefs.IsNotFound(err) {
		return nil
	}
	return err
}

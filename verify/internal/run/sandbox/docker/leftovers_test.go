//go:build unix

package docker

import (
	"testing"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/tempdir"
)

func TestAKilledRunsContainerAndVolumeAreRemoved(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	live, killed := open(t, connect(t, Config{Image: image})), open(t, connect(t, Config{Image: image}))
	engine := live.box.engine
	found, err := engine.ContainerInspect(t.Context(), killed.container, client.ContainerInspectOptions{})
	scenariotest.Must(t, err)
	killed.box.folder.Abandon()

	tempdir.Sweep(func(left tempdir.Record) error { return Release(t.Context(), left) })
	if _, err := engine.VolumeInspect(t.Context(), found.Container.Mounts[0].Name, client.VolumeInspectOptions{}); !errdefs.IsNotFound(err) {
		t.Errorf("the volume is still there: %v", err)
	}
	expect(t, live, "ls", "file\n")
}

func TestContainersGoAfterTheContainerThatMadeThem(t *testing.T) {
	t.Parallel()
	maker := open(t, connect(t, Config{Image: image}))
	expect(t, maker, "true", "")
	inside := connect(t, Config{Image: image})
	inside.ownContainer = maker.container
	made := open(t, inside)

	connect(t, Config{Image: image})
	expect(t, made, "ls", "file\n")

	scenariotest.Must(t, maker.Close())
	connect(t, Config{Image: image})
	if _, err := inside.engine.ContainerInspect(t.Context(), made.container, client.ContainerInspectOptions{}); !errdefs.IsNotFound(err) {
		t.Errorf("the container is still there: %v", err)
	}
}

package probe_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/docker"
)

func TestJUnitInDocker(t *testing.T) {
	t.Parallel()
	runInDocker(t, project(t, "junit"))
}

func runInDocker(t *testing.T, archive *txtar.Archive) {
	t.Helper()
	const image = "proofmark-test/toolchains"
	testneed.Image(t, image)
	box, err := docker.New(t.Context(), docker.Config{Image: image, Tools: all.Languages.Tools()})
	if err != nil {
		t.Fatal(err)
	}
	runArchive(t, box, archive)
}

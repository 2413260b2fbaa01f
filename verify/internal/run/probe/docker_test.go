package probe_test

import (
	"testing"

	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/docker"
)

func TestInDocker(t *testing.T) {
	t.Parallel()
	const image = "proofmark-test/toolchains"
	testneed.Image(t, image)
	for _, name := range []string{"jest", "junit"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box, err := docker.New(t.Context(), docker.Config{Image: image})
			if err != nil {
				t.Fatal(err)
			}
			runArchive(t, box, name)
		})
	}
}

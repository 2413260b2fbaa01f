//go:build unix

package docker

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/sandbox"
)

// image has only BusyBox, so these tests also show that nothing depends on bash or GNU tools.
const image = "proofmark-test/minimal"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T, config Config) *Sandbox {
	t.Helper()
	testneed.Image(t, image)
	s, err := New(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func open(t *testing.T, s *Sandbox) *workspace {
	t.Helper()
	w, err := s.Open(t.Context(), func(dir string) error { return os.WriteFile(filepath.Join(dir, "file"), nil, 0o600) })
	must(t, err)
	return w.(*workspace)
}

func expect(t *testing.T, w *workspace, script, want string) {
	t.Helper()
	got, err := w.Run(t.Context(), sandbox.Command{Script: "set -e\n" + script})
	if err != nil || got.ExitCode != 0 || got.Stdout != want {
		t.Fatalf("got %+v, %v; want %q", got, err, want)
	}
}

func TestContainerIsBoundedAndKeepsNoSecret(t *testing.T) {
	t.Setenv("ACTIONS_RUNTIME_TOKEN", "runner-token")
	s := connect(t, Config{Image: image, Env: []string{"KEY=stored-nowhere"}})
	w := open(t, s)
	expect(t, w, `echo "$KEY$ACTIONS_RUNTIME_TOKEN"; grep NoNewPrivs /proc/self/status; cat /proc/1/comm`,
		"stored-nowhere\nNoNewPrivs:\t1\ndocker-init\n")
	found, err := s.engine.ContainerInspect(t.Context(), w.container, client.ContainerInspectOptions{})
	must(t, err)
	if c := found.Container; len(c.Mounts) > 0 || c.HostConfig.Memory == 0 || *c.HostConfig.PidsLimit != maxProcesses ||
		strings.Contains(string(found.Raw), "stored-nowhere") {
		t.Errorf("got %s", found.Raw)
	}
}

func TestImageWithUserAndEntrypoint(t *testing.T) {
	t.Parallel()
	maker := connect(t, Config{Image: image})
	odd, err := maker.engine.ContainerCommit(t.Context(), open(t, maker).container, client.ContainerCommitOptions{
		Changes: []string{"USER nobody", `ENTRYPOINT ["false"]`},
	})
	must(t, err)
	w := open(t, connect(t, Config{Image: odd.ID}))
	must(t, w.Write(t.Context(), []sandbox.File{{Path: w.Dir() + "/new/file"}}))
	expect(t, w, `id -un; stat -c %U .; touch file new/file new/other ~/x `+w.Scratch()+`/x`, "nobody\nnobody\n")
}

func TestCloseLeavesNothing(t *testing.T) {
	t.Parallel()
	s, witness := connect(t, Config{Image: image}), connect(t, Config{Image: image})
	w, untouched := open(t, s), open(t, witness)
	for range 2 {
		expect(t, w, "echo >>file", "")
		must(t, w.Save(t.Context()))
		expect(t, w, "rm file", "")
		must(t, w.Restore(t.Context()))
	}
	count := func() (int, int) {
		filters := client.Filters{}.Add("label", sandboxLabel+"="+s.id)
		containers, err := witness.engine.ContainerList(t.Context(), client.ContainerListOptions{All: true, Filters: filters})
		must(t, err)
		images, err := witness.engine.ImageList(t.Context(), client.ImageListOptions{All: true, Filters: filters})
		must(t, err)
		return len(containers.Items), len(images.Items)
	}
	if containers, images := count(); containers != 1 || images != 2 {
		t.Errorf("%d containers and %d images before Close", containers, images)
	}
	must(t, s.Close())
	if containers, images := count(); containers+images > 0 {
		t.Errorf("%d containers and %d images after Close", containers, images)
	}
	expect(t, untouched, "ls", "file\n")
}

func TestJoinsTheNetworkOfItsOwnContainer(t *testing.T) {
	t.Parallel()
	s, job := connect(t, Config{Image: image}), connect(t, Config{Image: image})
	job.network = "proofmark-test-" + job.id
	_, err := s.engine.NetworkCreate(t.Context(), job.network, client.NetworkCreateOptions{Internal: true})
	must(t, err)
	defer func() {
		_, err := s.engine.NetworkRemove(t.Context(), job.network, client.NetworkRemoveOptions{})
		must(t, err)
	}()
	own := open(t, job)
	mounts, err := own.chore(t.Context(), "cat /proc/self/mountinfo")
	must(t, err)
	for id, want := range map[string]string{containerID(mounts): job.network, strings.Repeat("0", 64): ""} {
		if got, err := networkOf(t.Context(), s.engine, id); err != nil || got != want {
			t.Errorf("container %q: got %q, %v; want %q", id, got, err, want)
		}
	}
	if id := containerID("1 2 0:3 / /var/lib/docker/containers/" + own.container + "/mounts/shm rw - tmpfs shm rw\n"); id != "" {
		t.Errorf("the engine's own machine was taken for container %s", id)
	}
}

func TestNoEngine(t *testing.T) {
	address := "unix://" + filepath.Join(t.TempDir(), "s")
	t.Setenv("DOCKER_HOST", address)
	if _, err := New(t.Context(), Config{Image: image}); !errors.Is(err, ErrNoEngine) || !strings.Contains(err.Error(), address) {
		t.Errorf("got error %v", err)
	}
}

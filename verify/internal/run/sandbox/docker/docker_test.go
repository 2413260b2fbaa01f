//go:build unix

package docker

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// image has only BusyBox, so these tests also show that nothing depends on bash or GNU tools.
const image = "proofmark-test/minimal"

func connect(t *testing.T, config Config) *Sandbox {
	t.Helper()
	testneed.Image(t, image)
	config.Tools = all.Languages.Tools()
	s, err := New(t.Context(), config)
	scenariotest.Must(t, err)
	t.Cleanup(func() { scenariotest.Must(t, s.Close()) })
	return s
}

func open(t *testing.T, s *Sandbox) *workspace {
	t.Helper()
	w, err := s.Open(t.Context(), func(dir string) error { return os.WriteFile(filepath.Join(dir, "file"), nil, 0o600) })
	scenariotest.Must(t, err)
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
	expect(t, w, `echo "$KEY$ACTIONS_RUNTIME_TOKEN"; grep NoNewPrivs /proc/self/status`,
		"stored-nowhere\nNoNewPrivs:\t1\n")
	found, err := s.engine.ContainerInspect(t.Context(), w.container, client.ContainerInspectOptions{})
	scenariotest.Must(t, err)
	if c := found.Container; len(c.Mounts) != 1 || c.Mounts[0].Type != "volume" || c.HostConfig.Memory == 0 || *c.HostConfig.PidsLimit != maxProcesses ||
		strings.Contains(string(found.Raw), "stored-nowhere") {
		t.Errorf("got %s", found.Raw)
	}
}

func TestImageWithUserAndEntrypoint(t *testing.T) {
	t.Parallel()
	maker := connect(t, Config{Image: image})
	created, err := maker.newWorkspace(t.Context())
	scenariotest.Must(t, err)
	odd, err := maker.engine.ContainerCommit(t.Context(), created.container, client.ContainerCommitOptions{
		Changes: []string{"USER nobody", `ENTRYPOINT ["false"]`},
	})
	scenariotest.Must(t, err)
	t.Cleanup(func() {
		_, err := maker.engine.ImageRemove(context.WithoutCancel(t.Context()), odd.ID, client.ImageRemoveOptions{})
		scenariotest.Must(t, err)
	})
	w := open(t, connect(t, Config{Image: odd.ID}))
	scenariotest.Must(t, w.Write(t.Context(), []sandbox.File{{Path: w.Dir() + "/new/file"}}))
	expect(t, w, `id -un; stat -c %U .; touch file new/file new/other ~/x `+w.Scratch()+`/x`, "nobody\nnobody\n")
	checkRestore(t, w)
}

func TestRestoreWithBusyBox(t *testing.T) {
	t.Parallel()
	checkRestore(t, open(t, connect(t, Config{Image: image})))
}

func checkRestore(t *testing.T, w *workspace) {
	t.Helper()
	const state = `find . "$TMPDIR" ~/.config /tmp/kept -exec stat -c '%N %A %Y' {} + | sort; cat a/f b/f locked/f odd*; ls /tmp`
	expect(t, w, `mkdir -p a b locked ~/.config /tmp/kept; echo 1 >a/f; echo 2 >b/f; echo 3 >locked/f; echo 4 >"odd|'
name"; ln -s a link; touch -d 2020-01-01 a/f a locked; chmod 555 locked`, "")
	scenariotest.Must(t, w.Save(t.Context()))
	want, err := w.Run(t.Context(), sandbox.Command{Script: state})
	scenariotest.Must(t, err)
	for _, damage := range []string{
		`echo 9 >a/f; touch -d 2020-01-01 a/f; echo 9 >>"$(echo odd*)"; touch ~/.config/new /tmp/new "$TMPDIR/new"`,
		`mv a c; mv b a; mv c b; chmod u+w locked; echo 9 >locked/f; mkdir -p new/deep; chmod 0 new/deep new`,
		`rm -r a b; ln -s ~/.config a; touch b; mkdir -p ~/.cache; echo warm >~/.cache/entry`,
	} {
		expect(t, w, damage, "")
		scenariotest.Must(t, w.Restore(t.Context()))
		expect(t, w, state, want.Stdout)
	}
	expect(t, w, "cat ~/.cache/entry", "warm\n")
}

func TestEveryByteTravelsBothWays(t *testing.T) {
	t.Parallel()
	w := open(t, connect(t, Config{Image: image}))
	data := []byte("-%s\\0")
	for b := range 256 {
		data = append(data, byte(b), '1', 1)
	}
	scenariotest.Must(t, w.Write(t.Context(), []sandbox.File{{Path: w.Scratch() + "/é/all", Data: data}}))
	files, err := w.Collect(t.Context(), w.Scratch(), 1000)
	if err != nil || len(files) != 1 || string(files[0].Data) != string(data) {
		t.Errorf("got %+v, %v", files, err)
	}
}

// Both scripts stop by themselves at a size that harms nothing, should a limit not hold.
func TestLimitsHold(t *testing.T) {
	t.Parallel()
	s := connect(t, Config{Image: image})
	s.memory, s.processes = 32<<20, 20
	w := open(t, s)
	for script, want := range map[string]string{
		"dd if=/dev/zero of=/dev/null bs=100M count=1": "killed at the memory limit of 32 MiB",
		"for n in $(seq 40); do sleep 30 & done":       "can't fork",
	} {
		got, err := w.Run(t.Context(), sandbox.Command{Script: script})
		if err != nil || got.ExitCode == 0 || !strings.Contains(got.Stderr, want) {
			t.Errorf("%s: got %+v, %v", script, got, err)
		}
		expect(t, w, "ls; pidof sleep || true", "file\n")
	}
}

func TestCloseLeavesNothing(t *testing.T) {
	t.Parallel()
	s, witness := connect(t, Config{Image: image}), connect(t, Config{Image: image})
	w, untouched := open(t, s), open(t, witness)
	expect(t, w, "ls", "file\n")
	found, err := witness.engine.ContainerInspect(t.Context(), w.container, client.ContainerInspectOptions{})
	scenariotest.Must(t, err)
	scenariotest.Must(t, s.Close())
	if _, err := witness.engine.ContainerInspect(t.Context(), w.container, client.ContainerInspectOptions{}); !errdefs.IsNotFound(err) {
		t.Errorf("the container is left: %v", err)
	}
	if _, err := witness.engine.VolumeInspect(t.Context(), found.Container.Mounts[0].Name, client.VolumeInspectOptions{}); !errdefs.IsNotFound(err) {
		t.Errorf("the volume is left: %v", err)
	}
	expect(t, untouched, "ls", "file\n")
}

func TestJoinsTheNetworkOfItsOwnContainer(t *testing.T) {
	t.Parallel()
	s, job := connect(t, Config{Image: image}), connect(t, Config{Image: image})
	job.network = "proofmark-test-" + job.folder.ID
	_, err := s.engine.NetworkCreate(t.Context(), job.network, client.NetworkCreateOptions{Internal: true})
	scenariotest.Must(t, err)
	defer func() {
		scenariotest.Must(t, job.Close())
		_, err := s.engine.NetworkRemove(t.Context(), job.network, client.NetworkRemoveOptions{})
		scenariotest.Must(t, err)
	}()
	own := open(t, job)
	mounts, err := own.chore(t.Context(), "cat /proc/self/mountinfo")
	scenariotest.Must(t, err)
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

func TestContainerStopsWhenProofmarkIsGone(t *testing.T) {
	t.Parallel()
	s := connect(t, Config{Image: image})
	w := open(t, s)
	expect(t, w, "true", "")
	w.shell.Close()
	ctx, cancel := context.WithTimeout(t.Context(), engineTimeout)
	defer cancel()
	exit := s.engine.ContainerWait(ctx, w.container, client.ContainerWaitOptions{})
	select {
	case <-exit.Result:
	case err := <-exit.Error:
		t.Error(err)
	}
}

func TestBothDisksAreMeasured(t *testing.T) {
	t.Parallel()
	w := open(t, connect(t, Config{Image: image}))
	expect(t, w, "true", "")
	got := w.gauge(t.Context(), false)
	for _, room := range []uint64{got.room, got.roomOutside} {
		if room == 0 || room == sandbox.Unmeasured {
			t.Errorf("got %+v", got)
		}
	}
}

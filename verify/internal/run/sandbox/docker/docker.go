// Package docker runs commands in containers that get their files through the engine's API and share nothing else
// with this machine.
//
// A workspace is a container whose first process is a shell. It runs one script at a time, and after each kills every
// other process in the container.
package docker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// Config is what every workspace of a Sandbox shares.
type Config struct {
	// Image is pulled if the engine lacks it. It needs /bin/sh and the usual file utilities.
	Image string
	// Env holds NAME=value pairs on top of the image's. They are never stored in a container.
	Env []string
	// Tools say where installs and caches are.
	Tools []lang.Tools
	// Progress, if set, gets a line now and then while the image is pulled, and one for a proxy that is withheld.
	Progress func(string)
}

// What New can find missing.
var (
	ErrNoEngine = errors.New("no Docker engine answers")
	ErrNoImage  = errors.New("the Docker engine cannot get the image")
)

// engineTimeout bounds the requests that go on after cancellation, and the first contact.
const engineTimeout = time.Minute

// Sandbox makes workspaces on the engine that DOCKER_HOST names, or else on the local one.
type Sandbox struct {
	engine *client.Client
	// folder stands for the run on this machine, and its id labels the containers.
	folder *tempdir.Folder
	// ownContainer is the one that Proofmark runs in, if the engine knows it.
	ownContainer string
	image        string
	network      string
	memory       int64
	owner        owner
	env          []string
	processes    int64
	// keepInstalls opens each command, and findLive each script of Save and Restore.
	keepInstalls, findLive string
	// furnish runs once in each workspace, and handOver after root has run commands.
	furnish, handOver string
	// certificates are this machine's own, in PEM.
	certificates []byte
	// life ends with Close.
	life context.Context
	end  context.CancelFunc
}

// New connects to the engine and makes sure that it has the image.
func New(ctx context.Context, config Config) (*Sandbox, error) {
	engine, err := client.New(client.FromEnv)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoEngine, err)
	}
	if config.Progress == nil {
		config.Progress = func(string) {}
	}
	s := &Sandbox{engine: engine, certificates: certificates()}
	s.processes = maxProcesses
	s.life, s.end = context.WithCancel(context.WithoutCancel(ctx))
	if err := s.connect(ctx); err != nil {
		_ = engine.Close()
		return nil, err
	}
	removeOrphans(ctx, engine)
	if err := s.prepare(ctx, config); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.learn(config)
	return s, nil
}

// learn writes the variables and scripts that depend on the tools and on the image's user.
func (s *Sandbox) learn(config Config) {
	var all lang.Container
	for _, tools := range config.Tools {
		c := tools.Container
		all.Programs, all.Caches = append(all.Programs, c.Programs...), append(all.Caches, c.Caches...)
		all.Folders, all.Certificates = append(all.Folders, c.Folders...), append(all.Certificates, c.Certificates...)
		all.Script += c.Script + "\n"
	}
	if s.certificates != nil {
		s.env, s.furnish = trust(all.Certificates)
	}
	if s.isRoot() {
		s.furnish += addUser
	}
	s.env = slices.Concat(s.env, proxies(config.Env, s.network, config.Progress), config.Env)
	programs := strings.Join(all.Programs, " ")
	s.keepInstalls = "for bin in " + programs + "; do PATH=$bin:$PATH; done\n" + all.Script
	s.findLive = fmt.Sprintf(findLiveFormat, programs, quote(all.Caches...))
	s.handOver = handOverScript(config.Env, slices.Concat(all.Programs, all.Folders))
}

func (s *Sandbox) connect(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	about, err := s.engine.Info(limited, client.InfoOptions{})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("%w at %s; start one or set DOCKER_HOST: %w", ErrNoEngine, s.engine.DaemonHost(), err)
	}
	// The rest keeps the engine and Proofmark alive to report a command that ate all it could.
	s.memory = about.Info.MemTotal / 8 * 7
	mounts, _ := os.ReadFile("/proc/self/mountinfo") // Without it, this is no container.
	own := containerID(string(mounts))
	if s.network, err = networkOf(limited, s.engine, own); err != nil {
		return err
	}
	if s.network != "" {
		s.ownContainer = own
	}
	if s.folder, err = tempdir.Make(about.Info.ID); err != nil {
		return fmt.Errorf("making a temporary folder: %w", err)
	}
	return nil
}

func (s *Sandbox) prepare(ctx context.Context, config Config) error {
	found, err := s.engine.ImageInspect(ctx, config.Image)
	if errdefs.IsNotFound(err) {
		if err = pull(ctx, s.engine, config.Image, config.Progress); err == nil {
			found, err = s.engine.ImageInspect(ctx, config.Image)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("%w %q; pull it beforehand, or set `image` in the policy: %w", ErrNoImage, config.Image, err)
	}
	s.image = found.ID
	if found.Config == nil || found.Config.User == "" {
		return nil
	}
	if s.owner, err = s.findOwner(ctx); err != nil {
		return fmt.Errorf("finding user %q of image %q: %w", found.Config.User, config.Image, err)
	}
	return nil
}

// owner is the image's user. Files belong to it, so that it can change them and git trusts the repository.
type owner struct{ uid, gid int }

func (s *Sandbox) findOwner(ctx context.Context) (owner, error) {
	w, err := s.newWorkspace(ctx)
	if err != nil {
		return owner{}, err
	}
	var found owner
	ids, err := w.chore(ctx, "id -u; id -g")
	if err == nil {
		_, err = fmt.Fscan(strings.NewReader(ids), &found.uid, &found.gid)
	}
	return found, errors.Join(err, w.Close())
}

// Open implements sandbox.Sandbox.
func (s *Sandbox) Open(ctx context.Context, fill func(dir string) error) (sandbox.Workspace, error) {
	staging, remove, err := tempdir.Empty()
	if err != nil {
		return nil, fmt.Errorf("making a temporary checkout: %w", err)
	}
	w, err := s.newWorkspace(ctx)
	if err == nil {
		err = fill(staging)
	}
	if err == nil {
		err = w.upload(ctx, func(a archive) error { return a.addWorkspace(staging, s.certificates) })
	}
	if err == nil {
		if _, err = w.chore(ctx, s.furnish); err != nil {
			err = fmt.Errorf("preparing the container: %w", err)
		}
	}
	if err := errors.Join(err, remove()); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// over reports whether a life has ended.
func over(life context.Context) bool { return life.Err() != nil }

// Close implements sandbox.Sandbox.
func (s *Sandbox) Close() error {
	if over(s.life) {
		return nil
	}
	s.end()
	if err := removeLabelled(s.engine, sandboxLabel+"="+s.folder.ID); err != nil {
		s.folder.Abandon()
		return errors.Join(err, s.engine.Close())
	}
	return errors.Join(s.folder.Remove(), s.engine.Close())
}

package verify

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/docker"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/host"
)

// bench is a sandbox in which a group of projects is ready to be checked out.
type bench struct {
	site
	group *project.Group
	pool  *run.Pool
}

// inSandbox does some work in a sandbox that lasts no longer.
func inSandbox(ctx context.Context, at site, group *project.Group, work func(bench) error) (notices []string, err error) {
	defer catchPanic(&err)
	paths, err := authorPaths(ctx, at.in, at.change.Head, at.checkouts)
	if err != nil {
		return nil, err
	}
	p, languages, progress := at.static.Policy, at.static.Languages, at.in.redacted(at.in.options.Progress)
	env, notices := environment(group.Env)
	var box sandbox.Sandbox
	if p.Sandbox == "host" {
		box = host.New(host.Config{Env: env, Tools: languages.Tools(), Cache: at.in.options.Cache})
	} else if box, err = docker.New(ctx, docker.Config{Image: group.Image, Env: env, Tools: languages.Tools(), Progress: progress}); err != nil {
		return notices, err
	}
	defer func() {
		if err := box.Close(); err != nil {
			notices = append(notices, fmt.Sprintf("the sandbox could not be removed: %v", err))
		}
	}()
	pool := &run.Pool{
		Languages: languages, Sandbox: box, Checkout: at.checkouts.Write, Paths: paths, Timeout: p.Timeout, Jobs: p.Jobs,
		Keeping: keeping(ctx, at, group, env), Progress: progress, Live: at.in.redacted(at.in.options.Live),
	}
	err = work(bench{at, group, pool})
	if pool.Reused() {
		notices = append(notices, "what set-up had installed was kept from an earlier run; "+withoutCache)
	}
	return notices, err
}

// environment returns the NAME=value pairs that the policy passes to the sandbox, and a notice for each that is not set.
func environment(entries []string) (env, notices []string) {
	for _, entry := range entries {
		name, value, set := strings.Cut(entry, "=")
		if !set {
			value, set = os.LookupEnv(name)
		}
		if set {
			env = append(env, name+"="+value)
		} else {
			notices = append(notices, fmt.Sprintf("the policy passes the variable %s, which is not set here", name))
		}
	}
	return env, notices
}

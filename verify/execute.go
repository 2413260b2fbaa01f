package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	languages "github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/rules"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/docker"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/host"
)

// execution is what running the change showed.
type execution struct {
	// skipped says why nothing ran.
	skipped        string
	sandbox, image string
	replayed       replayed
	proved         proved
	steps          []Step
	exercised      Exercised
	notices        []string
}

// bench is a sandbox in which a change is ready to be checked out.
type bench struct {
	// change is the pull request's own, or what Options.Replay names.
	change *change.Change
	tools  lang.Toolchain
	pool   *run.Pool
}

// execute runs the stages without downloading Git LFS files, which are mostly pictures that no check reads. Only if
// something then fails does it download them and run the stages again, so that nothing is judged by a pointer.
func execute(ctx context.Context, in input, stages func(bench) (replayed, proved)) (ran execution, err error) {
	defer catchPanic(&err)
	target, notices, err := replayTarget(ctx, in)
	if err != nil {
		return ran, err
	}
	checkouts := target.Checkouts(in.change.Base, change.Origin(in.options.Origin))
	defer checkouts.Close()
	for {
		ran, err = inSandbox(ctx, in, target, checkouts, stages)
		ran.notices = slices.Concat(notices, ran.notices)
		pointers := checkouts.Pointers()
		if err != nil || len(pointers) == 0 {
			return ran, err
		}
		files := words.Quoted(pointers, 1)
		if !ran.failed() {
			ran.notices = append(ran.notices, fmt.Sprintf("the checks passed without the content of the files in Git LFS (%s)", files))
			return ran, nil
		}
		// An attempt on pointers judges nothing, so only its steps are worth showing if there is no other.
		ran = execution{steps: ran.steps, notices: notices}
		if err := checkouts.Download(ctx); err != nil {
			return ran, fmt.Errorf("a check fails, perhaps for want of the files in Git LFS (%s): %w", files, err)
		}
	}
}

func (e execution) findings() []rules.Finding {
	return slices.Concat(e.replayed.findings, e.proved.findings)
}

func (e execution) failed() bool {
	return slices.ContainsFunc(e.replayed.facts.Replay.Results, func(r replay.Result) bool { return r.Status != replay.Passed }) ||
		slices.ContainsFunc(e.findings(), func(f rules.Finding) bool { return f.Level == policy.Block })
}

// replayTarget is the change to execute, with a notice if that is not the one that was read.
func replayTarget(ctx context.Context, in input) (*change.Change, []string, error) {
	o := in.options
	if o.Replay == "" {
		return in.change, nil, nil
	}
	span := change.Range{Base: cmp.Or(o.ReplayBase, in.change.Base.Commit), Head: o.Replay, BaseName: in.change.BaseName, MergeBase: o.ReplayBase}
	target, err := in.repo.Change(ctx, span)
	if err != nil {
		return nil, nil, err
	}
	const notice = "the replay is of %.12s in place of the head, and its failures are compared with %.12s"
	return target, []string{fmt.Sprintf(notice, target.Head.Commit, target.MergeBase.Commit)}, nil
}

// inSandbox runs the stages once, in a sandbox that lasts no longer.
func inSandbox(ctx context.Context, in input, target *change.Change, checkouts *change.Checkouts, stages func(bench) (replayed, proved)) (ran execution, err error) {
	tools, err := project.Detect(languages.Languages, in.change.Base)
	if err == nil && tools.Name == "" && tools.Suite == "" {
		// The change brings the project's first manifest, so there is no suite of the base's for it to narrow.
		tools, err = project.Detect(languages.Languages, in.change.Head)
	}
	if err != nil {
		return ran, err
	}
	paths, err := authorPaths(ctx, in, target.Head, checkouts)
	if err != nil {
		return ran, err
	}
	p, progress := in.facts.Policy, in.redactedProgress()
	env, unset := environment(p)
	ran = execution{sandbox: p.Sandbox, notices: unset}
	var box sandbox.Sandbox
	if p.Sandbox == "host" {
		box = host.New(host.Config{Env: env, Tools: languages.Languages.Tools()})
	} else {
		ran.image = cmp.Or(p.Image, tools.Image)
		if box, err = docker.New(ctx, docker.Config{Image: ran.image, Env: env, Tools: languages.Languages.Tools(), Progress: progress}); err != nil {
			return ran, err
		}
	}
	defer func() {
		if err := box.Close(); err != nil {
			ran.notices = append(ran.notices, fmt.Sprintf("the sandbox could not be removed: %v", err))
		}
	}()
	pool := &run.Pool{Languages: languages.Languages, Sandbox: box, Checkout: checkouts.Write, Paths: paths, Timeout: p.Timeout, Progress: progress}
	ran.replayed, ran.proved = stages(bench{target, tools, pool})

	seen := ran.replayed.facts.Replay
	ran.notices = append(ran.notices, seen.Notices...)
	ran.steps, ran.exercised = publicSteps(seen, ran.proved.seen), exercised(seen)
	if len(ran.steps) == 0 {
		ran.skipped = "there is no verification command or suite that can run"
	}
	return ran, errors.Join(ran.replayed.err, ran.proved.err)
}

// environment returns the NAME=value pairs that the policy passes to the sandbox, and a notice for each that is not set.
func environment(p policy.Policy) (env, notices []string) {
	for _, entry := range p.Env {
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

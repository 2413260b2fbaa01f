package verify

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/control"
	languages "github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/rules"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/docker"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/host"
	"github.com/proofmark/proofmark/verify/internal/toolchain"
)

// execute replays the change in a sandbox and judges what it saw.
func (v *verification) execute(ctx context.Context) error {
	tools, err := toolchain.Detect(v.change.Base)
	if err == nil && tools.Name == "" && tools.Suite == "" {
		// The change brings the project's first manifest, so there is no suite of the base's for it to narrow.
		tools, err = toolchain.Detect(v.change.Head)
	}
	if err != nil {
		return err
	}
	paths, err := v.authorPaths(ctx)
	if err != nil {
		return err
	}
	box, err := v.openSandbox(ctx, tools.Image)
	if err != nil {
		return err
	}
	defer func() {
		if err := box.Close(); err != nil {
			v.notice("the sandbox could not be removed: %v", err)
		}
	}()
	pool := &run.Pool{
		Languages: languages.Languages,
		Sandbox:   box, Checkout: v.checkouts.Write, Paths: paths, Timeout: v.facts.Policy.Timeout, Progress: v.options.Progress,
	}
	seen, replayErr := replay.Run(ctx, pool, v.job(tools))
	if replayErr != nil {
		// What failed before the sandbox did still counts, and a cause keeps the rest from counting as absent.
		seen.Causes = append(seen.Causes, replayErr.Error())
	}
	var recordErr error
	seen.Records, recordErr = replay.ReadRecords(v.change, v.facts.Runs, seen.Steps)
	locateErr := replay.Locate(ctx, v.replayed.Head, seen.Results)
	v.facts.Replay = seen
	v.judge(rules.Replay)
	var proofErr error
	if replayErr == nil && seen.SetUp && v.facts.Policy.Depth == "proof" {
		proofErr = v.prove(ctx, pool)
	}
	v.showReplay(seen, pool.Steps())
	return errors.Join(recordErr, locateErr, proofErr)
}

// prove runs the controls in the checkout that the replay set up, and judges what they showed.
func (v *verification) prove(ctx context.Context, pool *run.Pool) (err error) {
	job := control.Job{
		Change: v.replayed, Files: v.facts.Files, Runs: v.facts.Runs, Plans: v.facts.Diff.Scope.Plans,
		Replay: v.facts.Replay, Budget: v.facts.Policy.Budget,
	}
	if v.replayed != v.change {
		// In a queue the same edits stand on other files.
		if job.Files, err = project.Classify(v.replayed, v.facts.Policy, v.isEvidence); err != nil {
			return err
		}
	}
	v.facts.Proof, err = control.Run(ctx, pool, job)
	v.judge(rules.Proof)
	v.result.Causes = append(v.result.Causes, v.facts.Proof.Causes...)
	v.result.Proof, v.result.ProofDetail = Proof(v.facts.Proof.Whole.Status), v.facts.Proof.Whole.Detail
	return err
}

// job takes set-up and suite from the policy, and where it is silent from the base's toolchain.
func (v *verification) job(tools toolchain.Toolchain) replay.Job {
	job := replay.Job{
		Change: v.replayed, Head: v.replayed.Head.Commit, MergeBase: v.replayed.MergeBase.Commit, Runs: v.facts.Runs,
		Setup: v.facts.Policy.Setup, Suite: v.facts.Policy.Test,
	}
	if job.Setup == nil {
		job.Setup, job.SetupGuessed = tools.Setup, true
	}
	if job.Suite == "" {
		job.Suite, job.SuiteGuessed = tools.Suite, tools.Guessed
	}
	return job
}

func (v *verification) openSandbox(ctx context.Context, usualImage string) (sandbox.Sandbox, error) {
	env := v.environment()
	v.result.Sandbox = v.facts.Policy.Sandbox
	if v.result.Sandbox == "host" {
		return host.New(host.Config{Env: env}), nil
	}
	v.result.Image = cmp.Or(v.facts.Policy.Image, usualImage)
	return docker.New(ctx, docker.Config{Image: v.result.Image, Env: env, Progress: v.options.Progress})
}

// environment returns the NAME=value pairs that the policy passes to the sandbox.
func (v *verification) environment() (env []string) {
	for _, entry := range v.facts.Policy.Env {
		name, value, set := strings.Cut(entry, "=")
		if !set {
			value, set = os.LookupEnv(name)
		}
		if !set {
			v.notice("the policy passes the variable %s, which is not set here", name)
			continue
		}
		env = append(env, name+"="+value)
	}
	return env
}

package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/rules"
	"github.com/proofmark/proofmark/verify/internal/sandbox"
	"github.com/proofmark/proofmark/verify/internal/sandbox/docker"
	"github.com/proofmark/proofmark/verify/internal/sandbox/host"
	"github.com/proofmark/proofmark/verify/internal/shell"
	"github.com/proofmark/proofmark/verify/internal/testresult"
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
	box, err := v.openSandbox(ctx, tools.Image)
	if err != nil {
		return err
	}
	defer func() {
		if err := box.Close(); err != nil {
			v.notice("the sandbox could not be removed: %v", err)
		}
	}()
	session := &replay.Session{
		Sandbox: box, Checkout: v.checkouts.Write, Timeout: v.facts.Policy.Timeout, Progress: v.options.Progress,
	}
	seen, replayErr := session.Replay(ctx, v.job(tools))
	if replayErr != nil {
		// What failed before the sandbox did still counts, and a cause keeps the rest from counting as absent.
		seen.Causes = append(seen.Causes, replayErr.Error())
	}
	var recordErr error
	seen.Records, recordErr = replay.ReadRecords(v.change, v.facts.Runs, seen.Steps)
	locateErr := replay.Locate(ctx, v.replayed.Head, seen.Results)
	v.facts.Replay = seen
	v.judge(rules.Replay)
	v.showReplay(seen)
	return errors.Join(recordErr, locateErr)
}

// job takes set-up and suite from the policy, and where it is silent from the base's toolchain.
func (v *verification) job(tools toolchain.Toolchain) replay.Job {
	job := replay.Job{
		Head: v.replayed.Head.Commit, MergeBase: v.replayed.MergeBase.Commit, Runs: v.facts.Runs,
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
	env, values := v.environment()
	secrets := slices.Concat(values, v.options.Secrets)
	v.result.Sandbox = v.facts.Policy.Sandbox
	if v.result.Sandbox == "host" {
		return host.New(host.Config{Env: env, Secrets: secrets}), nil
	}
	v.result.Image = cmp.Or(v.facts.Policy.Image, usualImage)
	return docker.New(ctx, docker.Config{Image: v.result.Image, Env: env, Secrets: secrets, Progress: v.options.Progress})
}

// environment returns the NAME=value pairs that the policy passes to the sandbox, and their values alone.
func (v *verification) environment() (env, values []string) {
	for _, entry := range v.facts.Policy.Env {
		name, value, set := strings.Cut(entry, "=")
		if !set {
			value, set = os.LookupEnv(name)
		}
		if !set {
			v.notice("the policy passes the variable %s, which is not set here", name)
			continue
		}
		env, values = append(env, name+"="+value), append(values, value)
	}
	return env, values
}

func (v *verification) notice(format string, args ...any) {
	v.result.Notices = append(v.result.Notices, fmt.Sprintf(format, args...))
}

func (v *verification) showReplay(seen replay.Observed) {
	v.result.Notices = append(v.result.Notices, seen.Notices...)
	v.result.Causes = append(v.result.Causes, seen.Causes...)
	for _, step := range seen.Steps {
		v.result.Steps = append(v.result.Steps, publicStep(step))
	}
	switch {
	case seen.Ran(shell.Artifact):
		v.result.Exercised = ExercisedArtifact
	case seen.Ran(shell.Test):
		v.result.Exercised = ExercisedTests
	default:
		v.result.Exercised = ExercisedNothing
	}
	if len(seen.Steps) == 0 {
		v.result.NotExecuted = "there is no verification command or suite that can run"
	}
}

func publicStep(step *replay.Step) Step {
	public := Step{
		Kind: string(step.Kind), Command: step.Command, Tree: step.Tree, Outcome: StepPassed,
		ExitCode: step.ExitCode, Seconds: step.Duration.Seconds(), Output: step.Output,
	}
	if step.TimedOut {
		public.Outcome = StepTimedOut
	} else if step.Failed() {
		public.Outcome = StepFailed
	}
	for _, test := range step.Report.Tests {
		switch test.Status {
		case testresult.Passed:
			public.Tests.Passed++
		case testresult.Failed:
			public.Tests.Failed++
		case testresult.Skipped:
			public.Tests.Skipped++
		}
	}
	return public
}

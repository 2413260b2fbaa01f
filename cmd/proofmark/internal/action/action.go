// Package action is the container's entry point: it goes from the runner's event to a pull request, has that
// verified, and publishes the result. It judges nothing itself.
package action

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	gh "github.com/google/go-github/v60/github"

	"github.com/proofmark/proofmark/report/github"
	"github.com/proofmark/proofmark/verify"
)

const exitUsage = 2

// usageError is a fault in the workflow, which running it again will not mend.
type usageError struct{ error }

func misuse(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// step is one run of the action.
type step struct {
	settings
	job    *github.Job
	client *gh.Client
}

// Run does the whole step, from the runner's environment to the exit code: the verdict's, or 2 for a faulty workflow.
func Run(ctx context.Context, getenv func(string) string, stdout io.Writer) int {
	job := github.NewJob(getenv, stdout)
	result, err := run(ctx, getenv, job)
	if err != nil {
		result = unverified(err)
		job.Show(result)
	}
	job.SetOutput("verdict", string(result.Verdict))
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return result.Verdict.ExitCode()
}

// run fails only while there is no pull request to publish to.
func run(ctx context.Context, getenv func(string) string, job *github.Job) (verify.Result, error) {
	settings, err := readSettings(getenv)
	if err != nil {
		return verify.Result{}, err
	}
	subject, err := readEvent(settings)
	if err != nil {
		return verify.Result{}, err
	}
	client, err := github.NewClient(settings.apiURL, settings.token)
	if err != nil {
		return verify.Result{}, misuse("GITHUB_API_URL: %w", err)
	}

	s := step{settings: settings, job: job, client: client}
	result, err := s.verify(ctx, subject)
	if err != nil {
		result = unverified(err)
		result.Head = subject.head
	}
	s.publish(ctx, subject, result)
	return result, nil
}

func (s step) verify(ctx context.Context, subject subject) (verify.Result, error) {
	// A re-run replays an old event, and the pull request may have another base by now.
	pull, _, err := s.client.PullRequests.Get(ctx, s.owner, s.repo, subject.number)
	if err != nil {
		return verify.Result{}, fmt.Errorf("reading pull request %d, for which the token needs \"pull-requests: read\": %w", subject.number, err)
	}
	dir, err := os.MkdirTemp("", "proofmark-fetch-")
	if err != nil {
		return verify.Result{}, err
	}
	defer os.RemoveAll(dir)

	branch := pull.GetBase().GetRef()
	s.job.Progress(fmt.Sprintf("fetching pull request %d at %.12s and its base %q", subject.number, subject.head, branch))
	fetched, err := s.fetch(ctx, dir, branch, subject.head)
	if err != nil {
		return verify.Result{}, err
	}

	options := verify.Options{
		Repo:           dir,
		Base:           fetched.base,
		BaseName:       branch,
		Head:           subject.head,
		MergeBase:      fetched.mergeBase,
		DefaultSandbox: "docker",
		Secrets:        []string{s.token, basicCredential(s.token)},
		Progress:       s.job.Progress,
	}
	if fromFork(pull) {
		// On the host its code could read the token and reach the Docker engine, whatever the policy allows colleagues.
		options.Sandbox = "docker"
	}
	return verify.Verify(ctx, options), nil
}

// fromFork also holds for a fork that was deleted, which leaves the head without a repository.
func fromFork(pull *gh.PullRequest) bool {
	return pull.GetHead().GetRepo().GetID() != pull.GetBase().GetRepo().GetID()
}

// publish shows the result wherever it can. Nothing that fails here changes the verdict.
func (s step) publish(ctx context.Context, subject subject, result verify.Result) {
	s.job.Show(result)
	if file, err := writeEvidence(s.workspace, s.out, result); err != nil {
		s.job.Warn(fmt.Sprintf("could not write the folder %q: %v", s.out, err))
	} else {
		s.job.SetOutput("result-file", file)
	}
	if ctx.Err() != nil {
		// A cancelled job has seconds left, and has usually made way for a newer one.
		return
	}

	posted := github.PullRequest{
		Client: s.client, Owner: s.owner, Repo: s.repo, Number: subject.number, Head: subject.head, Comment: s.comment,
	}.Post(ctx, result)
	for _, problem := range posted.Problems {
		s.job.Warn(problem)
	}
	if !posted.Annotated {
		s.job.Annotate(result.Findings)
	}
}

func unverified(cause error) verify.Result {
	return verify.Result{
		Schema:      verify.Schema,
		Verdict:     verify.Unverified,
		Headline:    cause.Error(),
		Causes:      []string{cause.Error()},
		Findings:    []verify.Finding{},
		Runs:        []verify.Run{},
		Steps:       []verify.Step{},
		NotExecuted: "the pull request was not read",
	}
}

// Package action is the container's entry point: it goes from the runner's event to a pull request, has that
// verified, and publishes the result. It judges nothing itself.
package action

import (
	"context"
	"errors"
	"fmt"
	"io"

	gh "github.com/google/go-github/v60/github"

	"github.com/proofmark/proofmark/internal/tempdir"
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
	return runIn(ctx, "", getenv, stdout)
}

// RunOnHost is Run for a job with tools of its own. The token is handed over apart from the environment, which other
// processes of the same user can read.
func RunOnHost(ctx context.Context, token string, getenv func(string) string, stdout io.Writer) int {
	return runIn(ctx, "host", func(name string) string {
		if name == "INPUT_GITHUB-TOKEN" {
			return token
		}
		return getenv(name)
	}, stdout)
}

func runIn(ctx context.Context, sandbox string, getenv func(string) string, stdout io.Writer) int {
	job := github.NewJob(getenv, stdout)
	result, err := run(ctx, sandbox, getenv, job)
	if err != nil {
		result = unverified(err)
		job.Show(result)
	}
	job.SetOutput("verdict", string(result.Verdict))
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return result.Enforced().ExitCode()
}

// run verifies what the event asks for. It returns an error only when there is no result to post on a pull request.
func run(ctx context.Context, sandbox string, getenv func(string) string, job *github.Job) (verify.Result, error) {
	settings, err := readSettings(getenv)
	if err != nil {
		return verify.Result{}, err
	}
	settings.sandbox = sandbox
	subject, err := readEvent(settings)
	if err != nil {
		return verify.Result{}, err
	}
	client, err := github.NewClient(settings.apiURL, settings.token)
	if err != nil {
		return verify.Result{}, misuse("GITHUB_API_URL: %w", err)
	}

	s := step{settings: settings, job: job, client: client}
	if s.eventName == onDispatch {
		return s.dispatch(ctx, subject.number)
	}
	return s.check(ctx, subject)
}

// check verifies the pull request and publishes the result. This is the job that a branch requires.
func (s step) check(ctx context.Context, subject subject) (verify.Result, error) {
	// A re-run replays an old event, and the pull request may have another base by now.
	pull, err := s.readPull(ctx, subject.number)
	// The comment is about the head of an open pull request. Once merged, its change may read as empty.
	s.comment = s.comment && s.eventName != onQueue && pull.GetState() != "closed"
	var result verify.Result
	if err != nil {
		result = subject.unverified(err)
	} else if result, err = s.judge(ctx, subject, pull); err != nil {
		return result, err
	}
	s.publish(ctx, subject, result)
	return result, nil
}

func (s step) readPull(ctx context.Context, number int) (*gh.PullRequest, error) {
	pull, _, err := s.client.PullRequests.Get(ctx, s.owner, s.repo, number)
	if err != nil {
		return nil, fmt.Errorf("reading pull request %d, for which the token needs \"pull-requests: read\": %w", number, err)
	}
	return pull, nil
}

// judge verifies the pull request, and fails if its base branch was changed meanwhile. The results for both bases are
// posted on the same commit, and this older one must not replace the newer.
func (s step) judge(ctx context.Context, subject subject, pull *gh.PullRequest) (verify.Result, error) {
	result, err := s.verify(ctx, subject, pull)
	if err != nil {
		result = subject.unverified(err)
	}
	if now, err := s.readPull(ctx, subject.number); err == nil && now.GetBase().GetRef() != pull.GetBase().GetRef() {
		return verify.Result{}, fmt.Errorf("the base changed from %q to %q during the run; the run that this change started has the result",
			pull.GetBase().GetRef(), now.GetBase().GetRef())
	}
	return s.withEdits(ctx, subject, result), nil
}

// withEdits keeps an edit of the description from turning a block into a pass unseen.
func (s step) withEdits(ctx context.Context, subject subject, result verify.Result) verify.Result {
	if result.Verdict != verify.Pass || s.isShard() {
		return result
	}
	switch blocked, known := s.target(subject).BlockedOtherwise(ctx, result.Description); {
	case blocked:
		return result.AfterEdit("after this commit was blocked")
	case !known && subject.edited:
		return result.AfterEdit("and no earlier verdict is on record")
	}
	return result
}

func (s step) target(subject subject) github.PullRequest {
	return github.PullRequest{Client: s.client, Owner: s.owner, Repo: s.repo, Number: subject.number, Head: subject.head, Comment: s.comment}
}

func (s step) verify(ctx context.Context, subject subject, pull *gh.PullRequest) (verify.Result, error) {
	branch, head := pull.GetBase().GetRef(), subject.head
	if s.eventName == onQueue {
		branch, head = subject.queueBranch, pull.GetHead().GetSHA()
	}
	if s.shards != "" {
		want := verify.Subject{Head: head, BaseName: branch}
		if s.eventName == onQueue {
			want.Replay = subject.head
		}
		return s.merge(want)
	}

	dir, remove, err := tempdir.Empty()
	if err != nil {
		return verify.Result{}, err
	}
	defer func() { _ = remove() }()

	s.job.Progress(fmt.Sprintf("fetching pull request %d at %.12s and its base %q", subject.number, head, branch))
	fetched, err := s.fetch(ctx, dir, branch, head)
	if err != nil {
		return verify.Result{}, err
	}

	options := verify.Options{
		Repo:           dir,
		Base:           fetched.base,
		BaseName:       branch,
		Head:           head,
		MergeBase:      fetched.mergeBase,
		OfBase:         s.fetchReverted(ctx, dir, fetched),
		Origin:         verify.Origin{URL: s.cloneURL(), Token: s.token},
		Pull:           s.people(pull, fetched.own),
		Description:    pull.GetBody(),
		Sandbox:        s.sandbox,
		WithDiff:       true,
		DefaultSandbox: "docker",
		Secrets:        []string{s.token, basicCredential(s.token)},
		Shard:          s.shard,
		Progress:       s.job.Progress,
	}
	if fromFork(pull) {
		options.MayExecute = s.mayExecuteFork
	}
	if s.eventName == onQueue {
		options.Replay, options.ReplayBase = subject.head, subject.queueBase
		if err := s.fetchQueued(ctx, dir, subject); err != nil {
			return verify.Result{}, err
		}
	}
	return verify.Verify(ctx, options), nil
}

// mayExecuteFork keeps a stranger's code away from the token, the job's secrets and the Docker engine.
func (s step) mayExecuteFork(sandbox string) error {
	switch {
	case s.eventName == onTarget:
		return fmt.Errorf("a fork's code never runs under %q, which has secrets and a write token; run this workflow on %q", onTarget, onPullRequest)
	case s.sandbox == "host":
		return errors.New("a fork's code never runs with the job's own tools, where it could read the token; verify forks with the container action")
	case sandbox == "host":
		return errors.New("a fork's code never runs under \"sandbox: host\", where it could read the token; set \"sandbox: docker\" in the base's policy")
	}
	return nil
}

// fromFork also holds for a fork that was deleted, which leaves the head without a repository.
func fromFork(pull *gh.PullRequest) bool {
	return pull.GetHead().GetRepo().GetID() != pull.GetBase().GetRepo().GetID()
}

// publish shows the result wherever it can. A shard's stays in its job. Nothing that fails here changes the verdict.
func (s step) publish(ctx context.Context, subject subject, result verify.Result) {
	s.job.Show(result)
	if file, err := writeEvidence(s.workspace, s.out, result); err != nil {
		s.job.Warn(fmt.Sprintf("could not write the folder %q: %v", s.out, err))
	} else {
		s.job.SetOutput("result-file", file)
	}
	// A cancelled job has seconds left, and has usually made way for a newer one.
	if ctx.Err() != nil || s.isShard() {
		return
	}

	posted := s.target(subject).Post(ctx, result)
	for _, problem := range posted.Problems {
		s.job.Warn(problem)
	}
	if !posted.Annotated {
		s.job.Annotate(result.Findings)
	}
}

func (s subject) unverified(cause error) verify.Result {
	result := unverified(cause)
	result.Head = s.head
	return result
}

func unverified(cause error) verify.Result {
	return verify.Result{
		Schema:      verify.Schema,
		Verdict:     verify.Unverified,
		Headline:    cause.Error(),
		Causes:      []string{cause.Error()},
		NotExecuted: "the pull request was not read",
	}
}

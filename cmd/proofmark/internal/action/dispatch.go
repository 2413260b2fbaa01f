package action

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	gh "github.com/google/go-github/v60/github"

	"github.com/proofmark/proofmark/report/github"
	"github.com/proofmark/proofmark/verify"
)

// rerunWindow is how long GitHub lets a run be started again.
const rerunWindow = 30 * 24 * time.Hour

const startAnother = "push to the pull request, or close and reopen it, to start a run"

// dispatch verifies a pull request again on request. GitHub does not count this job as the required check, so the
// job that it does count is run again when it disagrees. An error means that there is nothing to post.
func (s step) dispatch(ctx context.Context, number int) (verify.Result, error) {
	pull, err := s.readPull(ctx, number)
	if err != nil {
		return verify.Result{}, err
	}
	if pull.GetState() != "open" {
		return verify.Result{}, fmt.Errorf("pull request %d is closed; reopen it to have it verified", number)
	}
	if err := checkDispatchRef(s.eventPath, pull); err != nil {
		return verify.Result{}, err
	}
	if fromFork(pull) || pull.GetUser().GetLogin() == "dependabot[bot]" {
		// GitHub keeps secrets and write access from these, and a dispatched job has both.
		return verify.Result{}, fmt.Errorf("pull request %d comes from a fork or Dependabot, so only its own job verifies it: %s", number, s.align(ctx, pull, ""))
	}

	subject := subject{number: number, head: pull.GetHead().GetSHA()}
	result, err := s.judge(ctx, subject, pull)
	if err != nil {
		return result, err
	}
	if !s.isShard() {
		result.Notices = append(result.Notices, s.align(ctx, pull, github.Conclusion(result.Enforced())))
	}
	s.publish(ctx, subject, result)
	return result, nil
}

// align runs the pull request's required job again, unless it ended with the conclusion. It says what came of that.
func (s step) align(ctx context.Context, pull *gh.PullRequest, conclusion string) string {
	if s.isShard() {
		return "the job that merges the shards sees to the required job"
	}
	run, job, err := s.requiredJob(ctx, pull)
	if err == nil {
		if conclusion != "" && job.GetConclusion() == conclusion {
			return fmt.Sprintf("the required job %q has this result already", job.GetName())
		}
		err = s.rerun(ctx, pull, run, job)
	}
	if err == nil {
		return fmt.Sprintf("the required job %q is running again at %s", job.GetName(), run.GetHTMLURL())
	}
	if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok && refusal.Response.StatusCode == http.StatusForbidden {
		err = fmt.Errorf("GitHub answered %q; check that the token has \"actions: write\"", refusal.Message)
	}
	problem := fmt.Sprintf("the required job was not run again: %v", err)
	s.job.Warn(problem)
	return problem
}

func (s step) rerun(ctx context.Context, pull *gh.PullRequest, run *gh.WorkflowRun, job *gh.WorkflowJob) error {
	if time.Since(run.GetCreatedAt().Time) > rerunWindow {
		return fmt.Errorf("its run is more than 30 days old; %s", startAnother)
	}
	// Through the workflow's concurrency group, an old head's job would cancel that of the new one.
	now, err := s.readPull(ctx, pull.GetNumber())
	if err != nil {
		return err
	}
	if head := now.GetHead().GetSHA(); head != run.GetHeadSHA() {
		return fmt.Errorf("the pull request has moved on to %.12s, which has a run of its own", head)
	}
	if s.shards != "" {
		// By itself it would merge the same results again.
		_, err = s.client.Actions.RerunWorkflowByID(ctx, s.owner, s.repo, run.GetID())
		return err
	}
	_, err = s.client.Actions.RerunJobByID(ctx, s.owner, s.repo, job.GetID())
	return err
}

// requiredJob finds this very job in the newest finished run that the pull request's head gave this workflow.
func (s step) requiredJob(ctx context.Context, pull *gh.PullRequest) (*gh.WorkflowRun, *gh.WorkflowJob, error) {
	workflow, name, err := s.identify(ctx)
	if err != nil {
		return nil, nil, err
	}
	run, err := s.newestRun(ctx, workflow, pull.GetHead())
	if err != nil {
		return nil, nil, err
	}
	if run.GetStatus() != "completed" {
		return nil, nil, fmt.Errorf("its run has not finished; wait for %s", run.GetHTMLURL())
	}
	job, err := s.findJob(ctx, run.GetID(), func(job *gh.WorkflowJob) bool { return job.GetName() == name })
	if err == nil && job == nil {
		err = fmt.Errorf("the run %s has no job %q; approve the run if it waits for that, or else %s", run.GetHTMLURL(), name, startAnother)
	}
	return run, job, err
}

// identify returns this job's workflow and name. The runner tells only the job's key, which "name:" replaces in the API.
func (s step) identify(ctx context.Context) (workflow int64, name string, err error) {
	id, err := strconv.ParseInt(s.runID, 10, 64)
	if err != nil {
		return 0, "", fmt.Errorf("GITHUB_RUN_ID is %q, not a number", s.runID)
	}
	run, _, err := s.client.Actions.GetWorkflowRunByID(ctx, s.owner, s.repo, id)
	if err != nil {
		return 0, "", err
	}
	job, err := s.findJob(ctx, id, func(job *gh.WorkflowJob) bool {
		return job.GetStatus() == "in_progress" && job.GetRunnerName() == s.runner
	})
	if job == nil {
		return run.GetWorkflowID(), s.jobID, err
	}
	return run.GetWorkflowID(), job.GetName(), nil
}

// newestRun finds the workflow's latest run for a pull request. It matches the repository, branch and commit, because
// GitHub lists no pull request on the run of a fork.
func (s step) newestRun(ctx context.Context, workflow int64, head *gh.PullRequestBranch) (*gh.WorkflowRun, error) {
	options := &gh.ListWorkflowRunsOptions{HeadSHA: head.GetSHA(), ListOptions: gh.ListOptions{PerPage: 100}}
	runs, _, err := s.client.Actions.ListWorkflowRunsByID(ctx, s.owner, s.repo, workflow, options)
	if err != nil {
		return nil, err
	}
	for _, run := range runs.WorkflowRuns {
		counts := run.GetEvent() == onPullRequest || run.GetEvent() == onTarget
		if counts && run.GetHeadBranch() == head.GetRef() && run.GetHeadRepository().GetID() == head.GetRepo().GetID() {
			return run, nil
		}
	}
	return nil, fmt.Errorf("this workflow has no %q run for %.12s; resolve any merge conflict, then %s", onPullRequest, head.GetSHA(), startAnother)
}

// findJob returns the first job of the run's latest attempt that matches, or nil.
func (s step) findJob(ctx context.Context, run int64, matches func(*gh.WorkflowJob) bool) (*gh.WorkflowJob, error) {
	options := &gh.ListWorkflowJobsOptions{ListOptions: gh.ListOptions{PerPage: 100}}
	for {
		jobs, response, err := s.client.Actions.ListWorkflowJobs(ctx, s.owner, s.repo, run, options)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(jobs.Jobs, matches); i >= 0 {
			return jobs.Jobs[i], nil
		}
		if options.Page = response.NextPage; options.Page == 0 {
			return nil, nil
		}
	}
}

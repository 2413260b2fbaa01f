package github

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

// CheckName differs from any job's name, because the job is the required check and GitHub has no rule for a tie.
const CheckName = "Proofmark receipts"

// These are GitHub's limits. Its documentation speaks of characters, but the service counts bytes.
const (
	checkSummaryBytes     = 65_000
	titleBytes            = 255
	annotationBytes       = 60_000
	annotationsPerRequest = 50
	// mostAnnotations keeps a huge change from spending the repository's rate limit. Blocks come first.
	mostAnnotations = 1000
)

// Conclusion is GitHub's word for a verdict. GitHub counts "neutral" as passing, so unverified is a failure too.
func Conclusion(verdict verify.Verdict) string {
	if verdict == verify.Pass {
		return "success"
	}
	return "failure"
}

// checkConclusion neither stops a merge nor shows a tick for a verdict that is only reported.
func checkConclusion(result verify.Result) string {
	if result.Enforced() != result.Verdict {
		return "neutral"
	}
	return Conclusion(result.Verdict)
}

// postCheckRun creates the run already completed, so that no crash can leave one in progress.
func (p PullRequest) postCheckRun(ctx context.Context, result verify.Result) (*gh.CheckRun, error) {
	title, summary := cut(headline(result), titleBytes), report.Markdown(result, checkSummaryBytes)
	all := annotations(result)
	pending := all
	nextOutput := func() *gh.CheckRunOutput {
		batch := pending[:min(len(pending), annotationsPerRequest)]
		pending = pending[len(batch):]
		return &gh.CheckRunOutput{Title: &title, Summary: &summary, Annotations: batch}
	}

	run, err := p.createCheckRun(ctx, gh.CreateCheckRunOptions{
		Name:       CheckName,
		ExternalID: gh.String(rand.Text() + stamp(result)),
		HeadSHA:    p.Head,
		Status:     gh.String("completed"),
		Conclusion: gh.String(checkConclusion(result)),
		Output:     nextOutput(),
	})
	if err != nil {
		return nil, err
	}
	for len(pending) > 0 {
		output := nextOutput()
		if err := p.addAnnotations(ctx, run.GetID(), output, len(all)-len(pending)); err != nil {
			return run, fmt.Errorf("adding annotations: %w", err)
		}
	}
	return run, nil
}

// createCheckRun creates the run exactly once. If the answer is lost, it looks for the run by its random external id,
// since other jobs may have made runs of the same name.
func (p PullRequest) createCheckRun(ctx context.Context, options gh.CreateCheckRunOptions) (run *gh.CheckRun, err error) {
	err = writeOnce(ctx, func() (err error) {
		run, _, err = p.Client.Checks.CreateCheckRun(ctx, p.Owner, p.Repo, options)
		return err
	}, func() (bool, error) {
		runs, err := p.checkRuns(ctx)
		i := slices.IndexFunc(runs, func(listed *gh.CheckRun) bool { return listed.GetExternalID() == *options.ExternalID })
		if i >= 0 {
			run = runs[i]
		}
		return i >= 0, err
	})
	return run, err
}

// checkRuns lists all of Proofmark's runs on the head.
func (p PullRequest) checkRuns(ctx context.Context) (runs []*gh.CheckRun, err error) {
	query := &gh.ListCheckRunsOptions{CheckName: gh.String(CheckName), Filter: gh.String("all"), ListOptions: gh.ListOptions{PerPage: 100}}
	for {
		list, response, err := p.Client.Checks.ListCheckRunsForRef(ctx, p.Owner, p.Repo, p.Head, query)
		if err != nil {
			return nil, err
		}
		runs = append(runs, list.CheckRuns...)
		if query.Page = response.NextPage; query.Page == 0 {
			return runs, nil
		}
	}
}

// stamp ends a run's external id, so that a later run can tell what this one saw and said.
func stamp(result verify.Result) string {
	return ":" + string(result.Verdict) + ":" + result.Description
}

// BlockedOtherwise says whether the head was blocked while the description had another digest. It is not known where
// no run of the head is on record, as for a fork.
func (p PullRequest) BlockedOtherwise(ctx context.Context, digest string) (blocked, known bool) {
	runs, _ := p.checkRuns(ctx) // Without the list nothing is known.
	for _, run := range runs {
		_, earlier, wasBlocked := strings.Cut(run.GetExternalID(), stamp(verify.Result{Verdict: verify.Blocked}))
		blocked = blocked || wasBlocked && earlier != digest
	}
	return blocked, len(runs) > 0
}

// addAnnotations appends those of output, which bring the run's count to total.
func (p PullRequest) addAnnotations(ctx context.Context, id int64, output *gh.CheckRunOutput, total int) error {
	return writeOnce(ctx, func() error {
		_, _, err := p.Client.Checks.UpdateCheckRun(ctx, p.Owner, p.Repo, id, gh.UpdateCheckRunOptions{Name: CheckName, Output: output})
		return err
	}, func() (bool, error) {
		run, _, err := p.Client.Checks.GetCheckRun(ctx, p.Owner, p.Repo, id)
		return run.GetOutput().GetAnnotationsCount() >= total, err
	})
}

func headline(result verify.Result) string {
	verdict := string(result.Verdict)
	if result.Verdict == verify.Blocked && result.Enforced() == verify.Pass {
		verdict = "would block"
	}
	return report.Plain(verdict + ": " + result.Headline)
}

// cut shortens text to at most limit bytes, on a character's boundary.
func cut(text string, limit int) string {
	const ellipsis = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}

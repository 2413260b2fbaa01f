package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	gh "github.com/google/go-github/v60/github"

	"github.com/proofmark/proofmark/verify"
)

// PullRequest is where a result is posted.
type PullRequest struct {
	Client      *gh.Client
	Owner, Repo string
	Number      int
	// Head is the commit that was verified.
	Head string
	// Comment asks for the comment as well as the check run.
	Comment bool
}

// Posted says how far Post came.
type Posted struct {
	// Annotated means that every finding with a place is on the check run.
	Annotated bool
	// Problems say what is not on GitHub, and why.
	Problems []string
}

// Post creates the check run and brings the comment up to date. Either is tried even when the other fails.
func (p PullRequest) Post(ctx context.Context, result verify.Result) Posted {
	// Each request is bounded, but there can be dozens.
	ctx, cancel := context.WithTimeout(ctx, 2*PatienceOf(ctx).Total)
	defer cancel()

	var posted Posted
	run, err := p.postCheckRun(ctx, result)
	posted.Annotated = err == nil
	if err != nil {
		posted.Problems = append(posted.Problems, problem("the check run", "checks: write", err))
	}
	if p.Comment {
		if err := p.postComment(ctx, result, botOf(run)); err != nil {
			posted.Problems = append(posted.Problems, problem("the comment", "pull-requests: write", err))
		}
	}
	return posted
}

// forbidden gives GitHub's words when err is a missing permission, which a rate limit is not.
func forbidden(err error) (message string, denied bool) {
	refusal, ok := errors.AsType[*gh.ErrorResponse](err)
	if !ok || refusal.Response.StatusCode != http.StatusForbidden {
		return "", false
	}
	_, limited := rateLimit(refusal.Response, []byte(refusal.Message))
	return refusal.Message, !limited
}

func problem(what, permission string, err error) string {
	if message, denied := forbidden(err); denied {
		return fmt.Sprintf("could not post %s (%s): the token needs %q, which it never has for a fork; the job summary has the report",
			what, message, permission)
	}
	return fmt.Sprintf("could not post %s: %v", what, err)
}

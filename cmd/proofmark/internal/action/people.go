package action

import (
	"context"
	"fmt"
	"net/http"

	gh "github.com/google/go-github/v60/github"

	"github.com/proofmark/proofmark/verify"
)

// githubCommitter is the account under which GitHub signs a commit that it makes for someone it has authenticated.
const githubCommitter = "web-flow"

// people tells who wrote and who reviewed the pull request. Reviews are read when asked for, never from the event,
// which a re-run repeats unchanged.
func (s step) people(pull *gh.PullRequest, commits []*gh.RepositoryCommit) *verify.PullRequest {
	writers := map[string]bool{}
	facts := &verify.PullRequest{
		Author:  pull.GetUser().GetLogin(),
		Reviews: func(ctx context.Context) ([]verify.Review, error) { return s.reviews(ctx, pull.GetNumber()) },
		CanWrite: func(ctx context.Context, login string) (bool, error) {
			if _, known := writers[login]; !known {
				writes, err := s.canWrite(ctx, login)
				if err != nil {
					return false, err
				}
				writers[login] = writes
			}
			return writers[login], nil
		},
	}
	for _, commit := range commits {
		facts.Commits = append(facts.Commits, verify.Commit{ID: commit.GetSHA(), SignedAuthor: signedAuthor(commit)})
	}
	return facts
}

// signedAuthor returns a commit's author only if a signature proves who that is. GitHub finds the author by an email
// address that anyone can write, and a signature speaks only for the committer.
func signedAuthor(commit *gh.RepositoryCommit) string {
	author, committer := commit.GetAuthor().GetLogin(), commit.GetCommitter().GetLogin()
	if commit.GetCommit().GetVerification().GetVerified() && (committer == author || committer == githubCommitter) {
		return author
	}
	return ""
}

func (s step) reviews(ctx context.Context, number int) (all []verify.Review, err error) {
	options := &gh.ListOptions{PerPage: 100}
	for {
		reviews, response, err := s.client.PullRequests.ListReviews(ctx, s.owner, s.repo, number, options)
		if err != nil {
			return nil, fmt.Errorf("reading the reviews: %w", err)
		}
		for _, review := range reviews {
			// A deleted account leaves its reviews without a user.
			if user := review.GetUser(); user != nil {
				all = append(all, verify.Review{
					By: user.GetLogin(), Bot: user.GetType() == "Bot", Commit: review.GetCommitID(), Body: review.GetBody(),
					Dismissed: review.GetState() == "DISMISSED", Pending: review.GetState() == "PENDING",
				})
			}
		}
		if options.Page = response.NextPage; options.Page == 0 {
			return all, nil
		}
	}
}

// canWrite says whether someone has write access. In this answer GitHub reports the role "maintain" as write, and
// "triage" as read.
func (s step) canWrite(ctx context.Context, login string) (bool, error) {
	level, response, err := s.client.Repositories.GetPermissionLevel(ctx, s.owner, s.repo, login)
	if err != nil && (response == nil || response.StatusCode != http.StatusNotFound) {
		return false, fmt.Errorf("reading the permission of %s: %w", login, err)
	}
	return level.GetPermission() == "admin" || level.GetPermission() == "write", nil
}

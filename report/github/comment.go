package github

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	gh "github.com/google/go-github/v60/github"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

// Marker opens Proofmark's comment. Anyone can paste it, so it counts only together with the author.
const Marker = "<!-- proofmark -->"

const commentBytes = 65_000

// botOf is the login under which the token that made run comments. Without a run it is that of a workflow's own token.
func botOf(run *gh.CheckRun) string {
	return cmp.Or(run.GetApp().GetSlug(), "github-actions") + "[bot]"
}

func (p PullRequest) postComment(ctx context.Context, result verify.Result, bot string) error {
	existing, err := p.findComment(ctx, bot)
	if err != nil {
		return err
	}
	pull, _, err := p.Client.PullRequests.Get(ctx, p.Owner, p.Repo, p.Number)
	if err != nil {
		return err
	}
	if head := pull.GetHead().GetSHA(); head != p.Head {
		return fmt.Errorf("the pull request has moved on to %.12s, and the comment belongs to that commit's run", head)
	}

	const opening = Marker + "\n\n"
	comment := &gh.IssueComment{Body: gh.String(opening + report.Markdown(result, commentBytes-len(opening)))}
	switch {
	case existing == nil:
		_, _, err = p.Client.Issues.CreateComment(ctx, p.Owner, p.Repo, p.Number, comment)
	case existing.GetBody() != comment.GetBody():
		_, _, err = p.Client.Issues.EditComment(ctx, p.Owner, p.Repo, existing.GetID(), comment)
	}
	return err
}

// findComment returns the comment of an earlier run, or nil.
func (p PullRequest) findComment(ctx context.Context, bot string) (*gh.IssueComment, error) {
	// Only a personal token can ask who it is. For any other the refusal leaves the login empty.
	person := sync.OnceValue(func() string {
		user, _, _ := p.Client.Users.Get(ctx, "")
		return user.GetLogin()
	})
	ours := func(author *gh.User) bool {
		return author.GetLogin() == bot || (author.GetType() == "User" && author.GetLogin() == person())
	}

	options := &gh.IssueListCommentsOptions{ListOptions: gh.ListOptions{PerPage: 100}}
	for {
		comments, response, err := p.Client.Issues.ListComments(ctx, p.Owner, p.Repo, p.Number, options)
		if err != nil {
			return nil, err
		}
		for _, comment := range comments {
			if strings.HasPrefix(comment.GetBody(), Marker) && ours(comment.GetUser()) {
				return comment, nil
			}
		}
		if response.NextPage == 0 {
			return nil, nil
		}
		options.Page = response.NextPage
	}
}

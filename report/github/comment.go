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

// botOf returns the login under which the token comments, which is that of the app that made the check run. Without a
// run it assumes the workflow's own token.
func botOf(run *gh.CheckRun) string {
	return cmp.Or(run.GetApp().GetSlug(), "github-actions") + "[bot]"
}

func (p PullRequest) postComment(ctx context.Context, result verify.Result, bot string) error {
	const opening = Marker + "\n\n"
	body := opening + report.Markdown(result, commentBytes-len(opening))
	var existing *gh.IssueComment
	upToDate := func() (done bool, err error) {
		existing, err = p.findComment(ctx, bot)
		return existing.GetBody() == body, err
	}
	if done, err := upToDate(); done || err != nil {
		return err
	}
	return writeOnce(ctx, func() error { return p.writeComment(ctx, existing, body) }, upToDate)
}

// writeComment edits the existing comment or, without one, adds it.
func (p PullRequest) writeComment(ctx context.Context, existing *gh.IssueComment, body string) error {
	pull, _, err := p.Client.PullRequests.Get(ctx, p.Owner, p.Repo, p.Number)
	if err != nil {
		return err
	}
	if head := pull.GetHead().GetSHA(); head != p.Head {
		return fmt.Errorf("the pull request has moved on to %.12s, and the comment belongs to that commit's run", head)
	}

	comment := &gh.IssueComment{Body: &body}
	if existing == nil {
		_, _, err = p.Client.Issues.CreateComment(ctx, p.Owner, p.Repo, p.Number, comment)
	} else {
		_, _, err = p.Client.Issues.EditComment(ctx, p.Owner, p.Repo, existing.GetID(), comment)
	}
	return err
}

// person returns the login of a personal token's owner. GitHub refuses this request to any other token, and the login
// is then empty.
func (p PullRequest) person(ctx context.Context) (string, error) {
	user, _, err := p.Client.Users.Get(ctx, "")
	if _, denied := forbidden(err); denied {
		return "", nil
	}
	return user.GetLogin(), err
}

// findComment returns the comment that this token posted, or nil.
func (p PullRequest) findComment(ctx context.Context, bot string) (*gh.IssueComment, error) {
	person := sync.OnceValues(func() (string, error) { return p.person(ctx) })
	ours := func(author *gh.User) (bool, error) {
		if author.GetType() != "User" {
			return author.GetLogin() == bot, nil
		}
		login, err := person()
		return author.GetLogin() == login, err
	}

	options := &gh.IssueListCommentsOptions{ListOptions: gh.ListOptions{PerPage: 100}}
	for {
		comments, response, err := p.Client.Issues.ListComments(ctx, p.Owner, p.Repo, p.Number, options)
		if err != nil {
			return nil, err
		}
		for _, comment := range comments {
			if !strings.HasPrefix(comment.GetBody(), Marker) {
				continue
			}
			if found, err := ours(comment.GetUser()); err != nil {
				return nil, err
			} else if found {
				return comment, nil
			}
		}
		if response.NextPage == 0 {
			return nil, nil
		}
		options.Page = response.NextPage
	}
}

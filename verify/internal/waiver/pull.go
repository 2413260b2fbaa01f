package waiver

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// PullRequest is what the forge knows of the people behind a change. They go by their logins.
type PullRequest struct {
	Author string
	// Commits are all those that the head has and the base lacks.
	Commits []Commit
	// Reviews lists them all, oldest first. It is called only when something blocks.
	Reviews func(context.Context) ([]Review, error)
	// CanWrite says whether someone has write access to the repository.
	CanWrite func(ctx context.Context, login string) (bool, error)
}

// Commit is one of a pull request's commits.
type Commit struct {
	ID string
	// SignedAuthor is empty unless a verified signature stands behind the commit's author.
	SignedAuthor string
}

// Review is one review of a pull request.
type Review struct {
	By  string
	Bot bool
	// Commit is the head that was reviewed.
	Commit string
	// Body is Markdown.
	Body               string
	Dismissed, Pending bool
}

// ExemptsAuthor says whether the author is among the logins, and every commit is surely theirs. The notice is empty
// for an author who is not listed.
func ExemptsAuthor(p PullRequest, logins []string) (exempt bool, notice string) {
	isAuthor := func(login string) bool { return strings.EqualFold(strings.TrimPrefix(login, "@"), p.Author) }
	if len(p.Commits) == 0 || !slices.ContainsFunc(logins, isAuthor) {
		return false, ""
	}
	for _, commit := range p.Commits {
		if !isAuthor(commit.SignedAuthor) {
			return false, fmt.Sprintf("%s is not exempt from evidence here: commit %.7s is not theirs by a verified signature", p.Author, commit.ID)
		}
	}
	return true, p.Author + " is exempt from evidence, and every commit is theirs"
}

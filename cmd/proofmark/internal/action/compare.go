package action

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify"
)

// compare returns the merge base, and every commit that head has and base lacks.
func (s step) compare(ctx context.Context, base, head string) (mergeBase string, own []*gh.RepositoryCommit, err error) {
	for page := 1; ; page++ {
		comparison, response, err := s.client.Repositories.CompareCommits(ctx, s.owner, s.repo, base, head, &gh.ListOptions{Page: page, PerPage: 100})
		if err != nil && ctx.Err() == nil && gaveUp(response) {
			s.job.Progress("GitHub could not compare the commits, so their history is fetched")
			mergeBase, own, gitErr := s.compareWithGit(ctx, base, head)
			if gitErr != nil {
				return "", nil, errors.Join(err, gitErr)
			}
			return mergeBase, own, nil
		}
		if err != nil {
			return "", nil, err
		}
		own = append(own, comparison.Commits...)
		switch total := comparison.GetTotalCommits(); {
		case total > verify.MaxCommits:
			return "", nil, tooManyCommits(total)
		case len(own) >= total:
			return comparison.GetMergeBaseCommit().GetSHA(), own, nil
		case len(comparison.Commits) == 0:
			// With a partial list, one of the change's own commits would pass for the base's.
			return "", nil, fmt.Errorf("GitHub listed only %d of %d commits", len(own), total)
		}
	}
}

// gaveUp says whether GitHub ended a request as it does when a diff takes too long to build.
func gaveUp(response *gh.Response) bool {
	return response == nil || response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusUnprocessableEntity
}

func tooManyCommits(total int) error {
	return fmt.Errorf("the pull request has %d commits, and the limit is %d; check its base, or split it", total, verify.MaxCommits)
}

// compareWithGit fetches both histories without their files. Its commits say nothing of who signed them.
func (s step) compareWithGit(ctx context.Context, base, head string) (mergeBase string, own []*gh.RepositoryCommit, err error) {
	dir, remove, err := tempdir.Empty()
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = remove() }()
	repo, err := s.newRepository(ctx, dir)
	if err != nil {
		return "", nil, err
	}
	if err := repo.fetchCommits(ctx, []string{base, head}, "--filter=tree:0"); err != nil {
		return "", nil, err
	}
	if mergeBase, err = repo.git(ctx, "", "merge-base", base, head); err != nil {
		return "", nil, fmt.Errorf("finding a commit that both have: %w", err)
	}
	list, err := repo.git(ctx, "", "rev-list", "--reverse", "--parents", base+".."+head)
	if err != nil {
		return "", nil, err
	}
	for line := range strings.Lines(list) {
		ids := strings.Fields(line)
		commit := &gh.RepositoryCommit{SHA: &ids[0]}
		for _, parent := range ids[1:] {
			commit.Parents = append(commit.Parents, &gh.Commit{SHA: &parent})
		}
		own = append(own, commit)
	}
	if len(own) > verify.MaxCommits {
		return "", nil, tooManyCommits(len(own))
	}
	return mergeBase, own, nil
}

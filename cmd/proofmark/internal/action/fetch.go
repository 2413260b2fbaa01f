package action

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"
)

// longestFetch keeps a trickling transfer from holding the check for hours.
const longestFetch = 20 * time.Minute

// fetched names the commits that the head is held against.
type fetched struct {
	base, mergeBase string
	// own are the commits that the head has and the base lacks.
	own []*gh.RepositoryCommit
}

// fetch fills a new bare repository in dir with the branch's tip, the change's own commits and the commits of the base
// that they stand on. Those last come first, each without its history, so the server stops at them when it sends the head.
func (s step) fetch(ctx context.Context, dir, branch, head string) (fetched, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, longestFetch, fmt.Errorf("not done after %s", longestFetch))
	defer cancel()
	repo, err := s.newRepository(ctx, dir)
	if err != nil {
		return fetched{}, err
	}
	base, err := repo.fetchTip(ctx, branch)
	if err != nil {
		return fetched{}, fmt.Errorf("fetching the base %q, for which the token needs \"contents: read\": %w", branch, err)
	}
	mergeBase, own, err := s.compare(ctx, base, head)
	if err != nil {
		return fetched{}, fmt.Errorf("comparing %.12s with the base %q: %w", head, branch, err)
	}
	if err := repo.fetchCommits(ctx, boundary(mergeBase, own), "--depth=1"); err != nil {
		return fetched{}, fmt.Errorf("fetching the merge base %.12s: %w", mergeBase, err)
	}
	if err := repo.fetchCommits(ctx, []string{head}); err != nil {
		return fetched{}, fmt.Errorf("fetching the head %.12s: %w", head, err)
	}
	return fetched{base: base, mergeBase: mergeBase, own: own}, nil
}

// newRepository makes a bare one in dir. GitHub serves SHA-1, whatever git's default is.
func (s step) newRepository(ctx context.Context, dir string) (repository, error) {
	repo := repository{dir: dir, url: s.cloneURL(), token: s.token}
	if _, err := repo.git(ctx, "", "init", "--quiet", "--bare", "--template=", "--object-format=sha1"); err != nil {
		return repo, fmt.Errorf("making a repository to fetch into: %w", err)
	}
	return repo, nil
}

// boundary is the merge base, and each parent that is not one of the change's own commits. There are several when the
// base was merged into the branch.
func boundary(mergeBase string, own []*gh.RepositoryCommit) []string {
	seen := map[string]bool{mergeBase: true}
	for _, commit := range own {
		seen[commit.GetSHA()] = true
	}
	commits := []string{mergeBase}
	for _, commit := range own {
		for _, parent := range commit.Parents {
			if id := parent.GetSHA(); !seen[id] {
				seen[id] = true
				commits = append(commits, id)
			}
		}
	}
	return commits
}

func (s step) cloneURL() string {
	return fmt.Sprintf("%s/%s/%s.git", s.serverURL, s.owner, s.repo)
}

// fetchQueued adds the queue's commit to the repository in dir, with its history down to the queue's base.
func (s step) fetchQueued(ctx context.Context, dir string, subject subject) error {
	repo := repository{dir: dir, url: s.cloneURL(), token: s.token}
	err := repo.fetchCommits(ctx, []string{subject.queueBase}, "--depth=1")
	if err == nil {
		err = repo.fetchCommits(ctx, []string{subject.head})
	}
	if err != nil {
		return fmt.Errorf("fetching the queue's commit %.12s: %w", subject.head, err)
	}
	return nil
}

var revertedCommit = regexp.MustCompile(`reverts commit ([0-9a-f]{40})\b`)

// fetchReverted brings the base's commits that the change says it reverts, so that this can be checked. Where that
// fails, the change is judged as any other.
func (s step) fetchReverted(ctx context.Context, dir string, found fetched) (ofBase []string) {
	const most = 3
	var messages strings.Builder
	for _, commit := range found.own {
		messages.WriteString(commit.GetCommit().GetMessage() + "\n")
	}
	repo := repository{dir: dir, url: s.cloneURL(), token: s.token}
	for _, match := range revertedCommit.FindAllStringSubmatch(messages.String(), most) {
		// Anyone can have GitHub serve a commit, through a fork.
		comparison, _, err := s.client.Repositories.CompareCommits(ctx, s.owner, s.repo, found.mergeBase, match[1], &gh.ListOptions{PerPage: 1})
		if err == nil && comparison.GetMergeBaseCommit().GetSHA() == match[1] && repo.fetchCommits(ctx, match[1:], "--depth=2") == nil {
			ofBase = append(ofBase, match[1])
		}
	}
	return ofBase
}

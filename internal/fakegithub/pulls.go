package fakegithub

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gh "github.com/google/go-github/v60/github"
)

// Pull is a pull request between two branches of the served repository. It follows them as they move.
type Pull struct {
	Base, Head string
	// Fork presents the head as another repository's.
	Fork bool
	// Author is a login. Empty means "contributor".
	Author string
	Closed bool
	// Body is the description.
	Body string

	number  int
	reviews []*gh.PullRequestReview
}

// Open adds a pull request and returns its number.
func (s *Server) Open(pull Pull) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	pull.number = len(s.pulls) + 1
	s.pulls = append(s.pulls, pull)
	return pull.number
}

// Retarget changes a pull request's base.
func (s *Server) Retarget(number int, base string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.pulls[number-1].Base = base
}

// Edit changes a pull request's description, and returns the file of the event that this sends.
func (s *Server) Edit(number int, body string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	pull := &s.pulls[number-1]
	changes := &gh.EditChange{Body: &gh.EditBody{From: gh.String(pull.Body)}}
	pull.Body = body
	return eventFile(s.t, gh.PullRequestEvent{Action: gh.String("edited"), Number: &number, PullRequest: s.describe(*pull), Changes: changes})
}

// EventFile writes the pull_request event for the pull request as it is now, and returns the file's path.
func (s *Server) EventFile(number int) string {
	s.t.Helper()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	pull := s.describe(s.pulls[number-1])
	return eventFile(s.t, gh.PullRequestEvent{Action: gh.String("opened"), Number: &number, PullRequest: pull, Repo: pull.Base.Repo})
}

// JobEnv is what a runner sets for the action on the pull request as it is now, with a token that can write.
func (s *Server) JobEnv(number int) map[string]string {
	s.t.Helper()
	files := s.t.TempDir()
	return map[string]string{
		"INPUT_GITHUB-TOKEN":  WriteToken,
		"GITHUB_EVENT_NAME":   "pull_request",
		"GITHUB_EVENT_PATH":   s.EventFile(number),
		"GITHUB_REPOSITORY":   Repository,
		"GITHUB_API_URL":      s.APIURL,
		"GITHUB_SERVER_URL":   s.URL,
		"GITHUB_WORKSPACE":    s.t.TempDir(),
		"GITHUB_OUTPUT":       filepath.Join(files, "output"),
		"GITHUB_STEP_SUMMARY": filepath.Join(files, "summary"),
	}
}

// QueueEventFile writes the merge_group event for the pull request's entry, which is the branch entry and was built on
// the branch ahead.
func (s *Server) QueueEventFile(number int, ahead, entry string) string {
	s.t.Helper()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	base := s.pulls[number-1].Base
	return eventFile(s.t, gh.MergeGroupEvent{Action: gh.String("checks_requested"), MergeGroup: &gh.MergeGroup{
		HeadSHA: gh.String(s.Tip(entry)),
		HeadRef: gh.String(fmt.Sprintf("refs/heads/gh-readonly-queue/%s/pr-%d-%s", base, number, s.Tip(ahead))),
		BaseSHA: gh.String(s.Tip(ahead)),
		BaseRef: gh.String("refs/heads/" + base),
	}})
}

// DispatchEventFile writes the workflow_dispatch event that asks for the pull request.
func (s *Server) DispatchEventFile(number int) string {
	s.t.Helper()
	return eventFile(s.t, gh.WorkflowDispatchEvent{Ref: gh.String("refs/heads/main"), Inputs: fmt.Appendf(nil, `{"pull-request": "%d"}`, number)})
}

func eventFile[Event any](t testing.TB, event Event) string {
	t.Helper()
	payload, err := json.Marshal(event)
	path := filepath.Join(t.TempDir(), "event.json")
	if err == nil {
		err = os.WriteFile(path, payload, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func (s *Server) describe(pull Pull) *gh.PullRequest {
	home := &gh.Repository{ID: gh.Int64(1), FullName: gh.String(Repository), DefaultBranch: gh.String("main")}
	source := home
	if pull.Fork {
		source = &gh.Repository{ID: gh.Int64(2), FullName: gh.String("contributor/" + Name)}
	}
	state := "open"
	if pull.Closed {
		state = "closed"
	}
	return &gh.PullRequest{
		Number: &pull.number,
		State:  &state,
		Body:   &pull.Body,
		User:   account(cmp.Or(pull.Author, "contributor")),
		Base:   &gh.PullRequestBranch{Ref: &pull.Base, SHA: gh.String(s.Tip(pull.Base)), Repo: home},
		Head:   &gh.PullRequestBranch{Ref: &pull.Head, SHA: gh.String(s.Tip(pull.Head)), Repo: source},
	}
}

func (s *Server) getPull(w http.ResponseWriter, r *http.Request) {
	if pull, ok := numbered(w, r, "number", s.pulls); ok {
		answer(w, http.StatusOK, s.describe(pull))
	}
}

func (s *Server) compare(w http.ResponseWriter, r *http.Request) {
	base, head, _ := strings.Cut(r.PathValue("commits"), "...")
	mergeBase, err := s.git("merge-base", "--end-of-options", base, head)
	if err != nil {
		refuse(w, http.StatusNotFound, "No common ancestor between "+base+" and "+head+".")
		return
	}
	list, err := s.git("rev-list", "--reverse", "--parents", "--end-of-options", base+".."+head)
	if err != nil {
		refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	var commits []*gh.RepositoryCommit
	for line := range strings.Lines(list) {
		ids := strings.Fields(line)
		commit := s.describeCommit(ids[0])
		for _, parent := range ids[1:] {
			commit.Parents = append(commit.Parents, &gh.Commit{SHA: &parent})
		}
		commits = append(commits, commit)
	}
	answer(w, http.StatusOK, gh.CommitsComparison{
		MergeBaseCommit: &gh.RepositoryCommit{SHA: &mergeBase},
		TotalCommits:    gh.Int(len(commits)),
		Commits:         page(s, w, r, commits),
	})
}

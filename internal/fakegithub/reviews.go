package fakegithub

import (
	"cmp"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v60/github"
)

// Review is a review of a pull request.
type Review struct {
	// By is a login. One that ends in "[bot]" is a bot's.
	By, Body string
	// State is GitHub's word. Empty means COMMENTED.
	State string
}

// AddReview reviews the head that the pull request has now.
func (s *Server) AddReview(number int, review Review) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	pull := &s.pulls[number-1]
	pull.reviews = append(pull.reviews, &gh.PullRequestReview{
		User: account(review.By), Body: &review.Body, State: gh.String(cmp.Or(review.State, "COMMENTED")), CommitID: gh.String(s.Tip(pull.Head)),
	})
}

// Permit gives someone the permission admin, write, read or none. Unless told, Owner has admin and all others read.
func (s *Server) Permit(login, permission string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.permissions[login] = permission
}

// Attribution is whose accounts a commit's addresses belong to, and whether the committer's signature holds.
type Attribution struct {
	Author, Committer string
	Verified          bool
}

// Attribute sets what the API says of a commit, which is otherwise nobody's and unsigned.
func (s *Server) Attribute(commit string, attribution Attribution) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.attributions[commit] = attribution
}

func (s *Server) describeCommit(id string) *gh.RepositoryCommit {
	by := s.attributions[id]
	message, _ := s.git("log", "-1", "--format=%B", id) // The id comes from git itself.
	return &gh.RepositoryCommit{
		SHA: &id, Author: account(by.Author), Committer: account(by.Committer),
		Commit: &gh.Commit{Message: &message, Verification: &gh.SignatureVerification{Verified: &by.Verified}},
	}
}

func account(login string) *gh.User {
	switch {
	case login == "":
		return nil
	case strings.HasSuffix(login, "[bot]"):
		return &gh.User{Login: &login, Type: gh.String("Bot")}
	}
	return &gh.User{Login: &login, Type: gh.String("User")}
}

func (s *Server) listReviews(w http.ResponseWriter, r *http.Request) {
	if pull, ok := numbered(w, r, "number", s.pulls); ok {
		answer(w, http.StatusOK, page(s, w, r, append([]*gh.PullRequestReview{}, pull.reviews...)))
	}
}

func (s *Server) getPermission(w http.ResponseWriter, r *http.Request) {
	login := r.PathValue("login")
	answer(w, http.StatusOK, gh.RepositoryPermissionLevel{User: account(login), Permission: gh.String(cmp.Or(s.permissions[login], "read"))})
}

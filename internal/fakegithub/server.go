// Package fakegithub is a stand-in for GitHub on loopback. It serves a real repository through git, keeps pull
// requests, reviews, check runs and comments, enforces the service's limits, and fails the test on a request that GitHub's API
// description does not allow.
package fakegithub

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	gh "github.com/google/go-github/v60/github"
)

// The one repository, which is private.
const (
	Owner      = "maintainer"
	Name       = "project"
	Repository = Owner + "/" + Name
)

// The tokens that the server knows. Each can read the repository.
const (
	// WriteToken is a workflow's token with checks: write and pull-requests: write.
	WriteToken = "stand-in-write-token"
	// ReadToken is what a workflow gets for a fork.
	ReadToken = "stand-in-read-token"
	// AppToken belongs to a GitHub App of the owner's.
	AppToken = "stand-in-app-token"
	// PersonalToken is the owner's. It can comment, but not write checks.
	PersonalToken = "stand-in-personal-token"
)

// identity is who a token stands for: an app, or else the owner.
type identity struct {
	app      string
	readOnly bool
}

var identities = map[string]identity{
	WriteToken:    {app: "github-actions"},
	ReadToken:     {app: "github-actions", readOnly: true},
	AppToken:      {app: "gatekeeper"},
	PersonalToken: {},
}

func caller(r *http.Request) (identity, bool) {
	who, known := identities[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	return who, known
}

func (i identity) user() *gh.User {
	if i.app == "" {
		return account(Owner)
	}
	return account(i.app + "[bot]")
}

// Server is the stand-in. It stops when its test ends.
type Server struct {
	// URL and APIURL are what a runner calls GITHUB_SERVER_URL and GITHUB_API_URL.
	URL, APIURL string

	t    testing.TB
	repo string
	sent atomic.Int64

	mutex     sync.Mutex
	pulls     []Pull
	runs      []Run
	reruns    []string
	checkRuns []*gh.CheckRun
	comments  []comment
	faults    []*Fault
	calls     []Call

	permissions  map[string]string
	attributions map[string]Attribution
}

// New serves the git repository in the folder repo.
func New(t testing.TB, repo string) *Server {
	t.Helper()
	s := &Server{t: t, repo: repo, permissions: map[string]string{Owner: "admin"}, attributions: map[string]Attribution{}}

	const prefix = "/repos/" + Repository
	described := http.NewServeMux()
	described.HandleFunc("GET "+prefix+"/pulls/{number}", s.getPull)
	described.HandleFunc("GET "+prefix+"/pulls/{number}/reviews", s.listReviews)
	described.HandleFunc("GET "+prefix+"/collaborators/{login}/permission", s.getPermission)
	described.HandleFunc("GET "+prefix+"/compare/{commits}", s.compare)
	described.HandleFunc("POST "+prefix+"/check-runs", s.createCheckRun)
	described.HandleFunc("GET "+prefix+"/check-runs/{id}", s.getCheckRun)
	described.HandleFunc("GET "+prefix+"/commits/{ref}/check-runs", s.listCheckRuns)
	described.HandleFunc("PATCH "+prefix+"/check-runs/{id}", s.updateCheckRun)
	described.HandleFunc("GET "+prefix+"/issues/{number}/comments", s.listComments)
	described.HandleFunc("POST "+prefix+"/issues/{number}/comments", s.createComment)
	described.HandleFunc("PATCH "+prefix+"/issues/comments/{id}", s.editComment)
	described.HandleFunc("GET "+prefix+"/actions/runs/{id}", s.getRun)
	described.HandleFunc("GET "+prefix+"/actions/runs/{id}/jobs", s.listJobs)
	described.HandleFunc("GET "+prefix+"/actions/workflows/{id}/runs", s.listRuns)

	api := http.NewServeMux()
	api.Handle("/", validated(t, described))
	// The description at hand covers only a repository's operations, and this one has no parameters to get wrong.
	api.HandleFunc("GET /user", getUser)
	// It lacks these too, which have no body.
	api.HandleFunc("POST "+prefix+"/actions/runs/{id}/rerun", s.rerunAll)
	api.HandleFunc("POST "+prefix+"/actions/jobs/{id}/rerun", s.rerunJob)

	all := http.NewServeMux()
	all.Handle("/api/v3/", http.StripPrefix("/api/v3", s.authorized(api)))
	all.Handle("/"+Repository+".git/", s.gitBackend())
	server := httptest.NewServer(s.faulty(s.counted(all)))
	t.Cleanup(server.Close)
	s.URL, s.APIURL = server.URL, server.URL+"/api/v3"
	return s
}

// authorized lets one permitted request at a time through to the state.
func (s *Server) authorized(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch who, known := caller(r); {
		case !known:
			refuse(w, http.StatusUnauthorized, "Bad credentials")
		case who.readOnly && r.Method != http.MethodGet:
			refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		default:
			s.mutex.Lock()
			defer s.mutex.Unlock()
			next.ServeHTTP(w, r)
		}
	})
}

func getUser(w http.ResponseWriter, r *http.Request) {
	if who, _ := caller(r); who.app == "" {
		answer(w, http.StatusOK, who.user())
	} else {
		refuse(w, http.StatusForbidden, "Resource not accessible by integration")
	}
}

func answer[Body any](w http.ResponseWriter, status int, body Body) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client may have hung up.
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, struct {
		Message string `json:"message"`
	}{message})
}

// decode reads the request's body, or refuses the request.
func decode[Body any](w http.ResponseWriter, r *http.Request) (body Body, ok bool) {
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		refuse(w, http.StatusBadRequest, "Problems parsing JSON")
		return body, false
	}
	return body, true
}

// numbered returns the item that the path names, counting from 1, or refuses the request.
func numbered[Item any](w http.ResponseWriter, r *http.Request, wildcard string, items []Item) (item Item, ok bool) {
	number, err := strconv.Atoi(r.PathValue(wildcard))
	if err != nil || number < 1 || number > len(items) {
		refuse(w, http.StatusNotFound, "Not Found")
		return item, false
	}
	return items[number-1], true
}

// page returns the requested page of items, and links to the next.
func page[Item any](s *Server, w http.ResponseWriter, r *http.Request, items []Item) []Item {
	query := r.URL.Query()
	size, err := strconv.Atoi(query.Get("per_page"))
	if err != nil {
		size = 30
	}
	size = min(size, 100)
	number, _ := strconv.Atoi(query.Get("page"))
	number = max(number, 1)
	if number*size < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		w.Header().Set("Link", "<"+s.APIURL+r.URL.Path+"?"+query.Encode()+`>; rel="next"`)
	}
	return items[min((number-1)*size, len(items)):min(number*size, len(items))]
}

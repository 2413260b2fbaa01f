package fakegithub

import (
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"

	"github.com/proofmark/proofmark/internal/scenario"
)

// gitBackend serves the repository to those who have a token.
func (s *Server) gitBackend() http.Handler {
	program, err := exec.LookPath("git")
	if err != nil {
		s.t.Fatal(err)
	}
	backend := &cgi.Handler{
		Path: program,
		// GitHub serves any commit by its id, and a history without its files.
		Args: []string{"-c", "uploadpack.allowAnySHA1InWant=true", "-c", "uploadpack.allowFilter=true", "http-backend"},
		Root: "/" + Repository + ".git",
		Env:  []string{"GIT_PROJECT_ROOT=" + s.repo, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, token, _ := r.BasicAuth()
		if _, known := identities[token]; !known {
			w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
			http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	})
}

func (s *Server) git(args ...string) (string, error) {
	return scenario.Git(s.t.Context(), s.repo, args...)
}

// Tip is the newest commit of a branch.
func (s *Server) Tip(branch string) string {
	id, err := s.git("rev-parse", "--verify", "refs/heads/"+branch)
	if err != nil {
		s.t.Errorf("the repository has no branch %q: %v", branch, err)
	}
	return id
}

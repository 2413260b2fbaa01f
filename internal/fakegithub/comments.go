package fakegithub

import (
	"net/http"
	"unicode/utf8"

	gh "github.com/google/go-github/v60/github"
)

type comment struct {
	*gh.IssueComment
	pull int
}

// Comments returns a pull request's comments, oldest first.
func (s *Server) Comments(pull int) []*gh.IssueComment {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.commentsOn(pull)
}

// AddComment comments as someone else, whose kind is User or Bot.
func (s *Server) AddComment(pull int, login, kind, body string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.addComment(pull, &gh.User{Login: &login, Type: &kind}, body)
}

func (s *Server) addComment(pull int, author *gh.User, body string) *gh.IssueComment {
	added := &gh.IssueComment{ID: gh.Int64(int64(len(s.comments) + 1)), User: author, Body: &body}
	s.comments = append(s.comments, comment{added, pull})
	return added
}

func (s *Server) commentsOn(pull int) []*gh.IssueComment {
	found := []*gh.IssueComment{}
	for _, c := range s.comments {
		if c.pull == pull {
			found = append(found, c.IssueComment)
		}
	}
	return found
}

func (s *Server) listComments(w http.ResponseWriter, r *http.Request) {
	if pull, ok := numbered(w, r, "number", s.pulls); ok {
		answer(w, http.StatusOK, page(s, w, r, s.commentsOn(pull.number)))
	}
}

func (s *Server) createComment(w http.ResponseWriter, r *http.Request) {
	pull, ok := numbered(w, r, "number", s.pulls)
	if !ok {
		return
	}
	if body, ok := commentBody(w, r); ok {
		who, _ := caller(r)
		answer(w, http.StatusCreated, s.addComment(pull.number, who.user(), body))
	}
}

// editComment lets any writer edit anyone's comment, as GitHub does.
func (s *Server) editComment(w http.ResponseWriter, r *http.Request) {
	edited, ok := numbered(w, r, "id", s.comments)
	if !ok {
		return
	}
	if body, ok := commentBody(w, r); ok {
		edited.Body = &body
		answer(w, http.StatusOK, edited.IssueComment)
	}
}

func commentBody(w http.ResponseWriter, r *http.Request) (string, bool) {
	posted, ok := decode[gh.IssueComment](w, r)
	if ok && utf8.RuneCountInString(posted.GetBody()) > 65536 {
		refuse(w, http.StatusUnprocessableEntity, "Body is too long (maximum is 65536 characters)")
		return "", false
	}
	return posted.GetBody(), ok
}

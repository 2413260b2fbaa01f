package fakegithub

import (
	"net/http"
	"slices"
	"unicode/utf8"

	gh "github.com/google/go-github/v60/github"
)

// CheckRuns returns the check runs, oldest first, each with all its annotations.
func (s *Server) CheckRuns() []*gh.CheckRun {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.checkRuns)
}

func (s *Server) createCheckRun(w http.ResponseWriter, r *http.Request) {
	who, _ := caller(r)
	if who.app == "" {
		refuse(w, http.StatusForbidden, "You must authenticate via a GitHub App.")
		return
	}
	options, ok := decode[gh.CreateCheckRunOptions](w, r)
	if !ok || !withinLimits(w, options.Output) {
		return
	}
	if _, err := s.git("cat-file", "commit", options.HeadSHA); err != nil {
		refuse(w, http.StatusUnprocessableEntity, "No commit found for SHA: "+options.HeadSHA)
		return
	}
	run := &gh.CheckRun{
		ID:         gh.Int64(int64(len(s.checkRuns) + 1)),
		App:        &gh.App{Slug: &who.app},
		Name:       &options.Name,
		HeadSHA:    &options.HeadSHA,
		Status:     options.Status,
		Conclusion: options.Conclusion,
		Output:     options.Output,
	}
	s.checkRuns = append(s.checkRuns, run)
	answer(w, http.StatusCreated, run)
}

func (s *Server) updateCheckRun(w http.ResponseWriter, r *http.Request) {
	run, ok := numbered(w, r, "id", s.checkRuns)
	if !ok {
		return
	}
	options, ok := decode[gh.UpdateCheckRunOptions](w, r)
	if !ok || !withinLimits(w, options.Output) {
		return
	}
	run.Name = &options.Name
	if options.Output != nil && run.Output != nil {
		options.Output.Annotations = slices.Concat(run.Output.Annotations, options.Output.Annotations)
		run.Output = options.Output
	}
	answer(w, http.StatusOK, run)
}

// withinLimits refuses what the service refuses, which is more than its description says.
func withinLimits(w http.ResponseWriter, output *gh.CheckRunOutput) bool {
	if output == nil {
		return true
	}
	unfit := func(annotation *gh.CheckRunAnnotation) bool {
		return annotation.GetStartLine() < 1 || annotation.GetMessage() == "" || len(annotation.GetMessage()) > 64<<10 ||
			utf8.RuneCountInString(annotation.GetTitle()) > 255
	}
	if len(output.GetSummary()) > 65535 || len(output.GetText()) > 65535 || len(output.Annotations) > 50 ||
		slices.ContainsFunc(output.Annotations, unfit) {
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return false
	}
	return true
}

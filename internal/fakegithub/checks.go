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
		ExternalID: options.ExternalID,
		HeadSHA:    &options.HeadSHA,
		Status:     options.Status,
		Conclusion: options.Conclusion,
		Output:     options.Output,
	}
	s.checkRuns = append(s.checkRuns, run)
	answer(w, http.StatusCreated, summarized(run))
}

// summarized is a check run as the API gives it, with the annotations only counted.
func summarized(run *gh.CheckRun) *gh.CheckRun {
	shown := *run
	if run.Output != nil {
		shown.Output = &gh.CheckRunOutput{Title: run.Output.Title, Summary: run.Output.Summary, AnnotationsCount: gh.Int(len(run.Output.Annotations))}
	}
	return &shown
}

func (s *Server) getCheckRun(w http.ResponseWriter, r *http.Request) {
	if run, ok := numbered(w, r, "id", s.checkRuns); ok {
		answer(w, http.StatusOK, summarized(run))
	}
}

// listCheckRuns gives the newest first, and unless asked for all only the newest of each name.
func (s *Server) listCheckRuns(w http.ResponseWriter, r *http.Request) {
	var found []*gh.CheckRun
	name, all, seen := r.FormValue("check_name"), r.FormValue("filter") == "all", map[string]bool{}
	for _, run := range slices.Backward(s.checkRuns) {
		if run.GetHeadSHA() == r.PathValue("ref") && (name == "" || name == run.GetName()) && (all || !seen[run.GetName()]) {
			seen[run.GetName()] = true
			found = append(found, summarized(run))
		}
	}
	answer(w, http.StatusOK, gh.ListCheckRunsResults{Total: gh.Int(len(found)), CheckRuns: page(s, w, r, found)})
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
	answer(w, http.StatusOK, summarized(run))
}

// withinLimits refuses what the service refuses, which is more than its description says.
func withinLimits(w http.ResponseWriter, output *gh.CheckRunOutput) bool {
	if output == nil {
		return true
	}
	unfit := func(annotation *gh.CheckRunAnnotation) bool {
		return annotation.GetStartLine() < 1 || annotation.GetMessage() == "" || annotation.GetEndLine() < annotation.GetStartLine() ||
			len(annotation.GetMessage()) > 64<<10 || len(annotation.GetRawDetails()) > 64<<10 ||
			utf8.RuneCountInString(annotation.GetTitle()) > 255
	}
	if len(output.GetSummary()) > 65535 || len(output.GetText()) > 65535 || len(output.Annotations) > 50 ||
		slices.ContainsFunc(output.Annotations, unfit) {
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return false
	}
	return true
}

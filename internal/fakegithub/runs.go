package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	gh "github.com/google/go-github/v60/github"
)

// Run is a run of a workflow. It is completed when all its jobs are.
type Run struct {
	Workflow int64
	Event    string
	// Pull is the number of the pull request that started it, or 0.
	Pull int
	Age  time.Duration
	Jobs []Job

	described *gh.WorkflowRun
}

// Job is a job of a run. It is in progress while it has no conclusion.
type Job struct {
	Name, Conclusion, Runner string
}

// A job's id is its run's id times this, plus its place in the run.
const jobsPerRun = 1000

// AddRun adds a run, on the head that its pull request has now, and returns its id.
func (s *Server) AddRun(run Run) int64 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	id := int64(len(s.runs) + 1)
	run.described = &gh.WorkflowRun{
		ID: &id, WorkflowID: &run.Workflow, Event: &run.Event, Status: gh.String(status(run.Jobs...)),
		CreatedAt: &gh.Timestamp{Time: time.Now().Add(-run.Age)},
		HTMLURL:   gh.String(fmt.Sprintf("%s/%s/actions/runs/%d", s.URL, Repository, id)),
	}
	if run.Pull != 0 {
		head := s.describe(s.pulls[run.Pull-1]).Head
		run.described.HeadSHA, run.described.HeadBranch, run.described.HeadRepository = head.SHA, head.Ref, head.Repo
	}
	s.runs = append(s.runs, run)
	return id
}

// Reruns lists the jobs that were started again, each as "RUN/NAME".
func (s *Server) Reruns() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.reruns)
}

func status(jobs ...Job) string {
	if slices.ContainsFunc(jobs, func(job Job) bool { return job.Conclusion == "" }) {
		return "in_progress"
	}
	return "completed"
}

func (s *Server) getRun(w http.ResponseWriter, r *http.Request) {
	if run, ok := numbered(w, r, "id", s.runs); ok {
		answer(w, http.StatusOK, run.described)
	}
}

func (s *Server) listRuns(w http.ResponseWriter, r *http.Request) {
	var found []*gh.WorkflowRun
	for _, run := range slices.Backward(s.runs) {
		head := run.described.GetHeadSHA()
		if strconv.FormatInt(run.Workflow, 10) == r.PathValue("id") && head == cmp.Or(r.URL.Query().Get("head_sha"), head) {
			found = append(found, run.described)
		}
	}
	answer(w, http.StatusOK, gh.WorkflowRuns{TotalCount: gh.Int(len(found)), WorkflowRuns: page(s, w, r, found)})
}

func (s *Server) listJobs(w http.ResponseWriter, r *http.Request) {
	run, ok := numbered(w, r, "id", s.runs)
	if !ok {
		return
	}
	var jobs []*gh.WorkflowJob
	for i, job := range run.Jobs {
		jobs = append(jobs, &gh.WorkflowJob{
			ID:   gh.Int64(run.described.GetID()*jobsPerRun + int64(i)),
			Name: &job.Name, Status: gh.String(status(job)), Conclusion: &job.Conclusion, RunnerName: &job.Runner,
		})
	}
	answer(w, http.StatusOK, gh.Jobs{TotalCount: gh.Int(len(jobs)), Jobs: page(s, w, r, jobs)})
}

func (s *Server) rerunJob(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.Atoi(r.PathValue("id"))
	runID, place := id/jobsPerRun, id%jobsPerRun
	if runID < 1 || runID > len(s.runs) || place >= len(s.runs[runID-1].Jobs) {
		refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	s.rerun(w, s.runs[runID-1], s.runs[runID-1].Jobs[place:place+1])
}

func (s *Server) rerunAll(w http.ResponseWriter, r *http.Request) {
	if run, ok := numbered(w, r, "id", s.runs); ok {
		s.rerun(w, run, run.Jobs)
	}
}

func (s *Server) rerun(w http.ResponseWriter, run Run, jobs []Job) {
	if status(run.Jobs...) != "completed" || run.Age > 30*24*time.Hour {
		refuse(w, http.StatusForbidden, "This workflow run cannot be retried")
		return
	}
	for _, job := range jobs {
		s.reruns = append(s.reruns, fmt.Sprintf("%d/%s", run.described.GetID(), job.Name))
	}
	answer(w, http.StatusCreated, struct{}{})
}

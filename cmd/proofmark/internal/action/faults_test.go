package action

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/report/github"
	"github.com/proofmark/proofmark/verify"
)

var faults = map[string]fakegithub.Fault{
	"403 with Retry-After": {Status: 403, Header: http.Header{"Retry-After": {"0"}}},
	"429 with Retry-After": {Status: 429, Header: http.Header{"Retry-After": {"0"}}},
	"the primary limit":    {Status: 403, Header: http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {"1"}}},
	"500":                  {Status: 500},
	"502, applied":         {Status: 502, Applied: true},
	"a hang":               {Breakage: fakegithub.Hang},
	"a hang, applied":      {Breakage: fakegithub.Hang, Applied: true},
	"a drop":               {Breakage: fakegithub.Drop},
	"a drop, applied":      {Breakage: fakegithub.Drop, Applied: true},
	"half an answer":       {Breakage: fakegithub.BreakOff, Applied: true},
}

// trial is one run against a server of its own.
type trial struct {
	*job
	code int
}

// try runs the job afresh, with the fault at each of the calls.
func (j *job) try(t *testing.T, fault fakegithub.Fault, calls ...fakegithub.Call) trial {
	t.Helper()
	fresh := &job{t: t, repo: j.repo, server: fakegithub.New(t, j.repo)}
	fresh.env = fresh.server.JobEnv(fresh.server.Open(fakegithub.Pull{Base: scenario.Base, Head: scenario.Head}))
	fresh.env["GITHUB_EVENT_NAME"], fresh.env["GITHUB_EVENT_PATH"] = j.env["GITHUB_EVENT_NAME"], j.env["GITHUB_EVENT_PATH"]
	// It waives too little, but has a blocked run ask for a permission.
	fresh.review(fakegithub.Owner, waive)
	if j.env["GITHUB_EVENT_NAME"] == onDispatch {
		fresh.dispatch(1, required("cancelled"))
	}
	for _, call := range calls {
		fault.Method, fault.Path = call.Method, call.Path
		fresh.server.Inject(fault)
	}
	patience := github.Patience{Answer: time.Minute, Stall: time.Minute, Pause: time.Millisecond, Total: time.Minute}
	if fault.Breakage == fakegithub.Hang {
		patience.Answer, patience.Stall = time.Second, time.Second
	}
	code := Run(github.WithPatience(t.Context(), patience), func(name string) string { return fresh.env[name] }, io.Discard)
	return trial{fresh, code}
}

// posted counts check runs, annotations and comments, none of which may contradict the exit code.
func (r trial) posted() (counts [3]int) {
	r.t.Helper()
	for _, run := range r.server.CheckRuns() {
		counts[0]++
		counts[1] += len(run.Output.Annotations)
		if run.GetStatus() != "completed" || (run.GetConclusion() == "success") != (r.code == 0) {
			r.t.Errorf("exit %d left a check run %s as %q", r.code, run.GetStatus(), run.GetConclusion())
		}
	}
	for _, comment := range r.server.Comments(1) {
		counts[2]++
		if strings.Contains(comment.GetBody(), "Proofmark: pass") != (r.code == 0) {
			r.t.Errorf("exit %d left the comment:\n%s", r.code, comment.GetBody())
		}
	}
	return counts
}

func distinct(calls []fakegithub.Call) (found []fakegithub.Call) {
	for _, call := range calls {
		if !slices.Contains(found, call) {
			found = append(found, call)
		}
	}
	return found
}

func TestNoFaultGivesAWrongVerdict(t *testing.T) {
	t.Parallel()
	for _, event := range []string{onPullRequest, onDispatch, onQueue} {
		for _, verdict := range []verify.Verdict{verify.Pass, verify.Blocked} {
			t.Run(event+" "+string(verdict), func(t *testing.T) {
				j := newJob(t, static, false)
				if verdict == verify.Blocked {
					j.addPlan(20, "VERDICT: FAIL\n")
				}
				j.env["GITHUB_EVENT_NAME"] = event
				if event == onQueue {
					j.enqueue("--no-ff", "NOTES.md", "Ahead.\n")
				}
				clean := j.try(t, fakegithub.Fault{})
				if counts := clean.posted(); clean.code != verdict.ExitCode() || verdict == verify.Blocked && counts[1] <= 50 {
					t.Fatalf("the clean run ends with %d and posts %v", clean.code, counts)
				}
				// Every run costs dozens of processes, so the other events get the faults that could post twice.
				names := []string{"502, applied", "a drop"}
				if event == onPullRequest {
					names = slices.Sorted(maps.Keys(faults))
				}
				j.recoversFromPassingFaults(clean, names)
				j.withstandsLastingFaults(clean)
			})
		}
	}
}

// recoversFromPassingFaults fails every call of the clean run once, in each of the named ways.
func (j *job) recoversFromPassingFaults(clean trial, names []string) {
	var hangs sync.WaitGroup
	for _, name := range names {
		fault := faults[name]
		fault.Times = 1
		test := func() {
			j.t.Run(name, func(t *testing.T) {
				got := j.try(t, fault, distinct(clean.server.Calls())...)
				if got.code != clean.code || got.posted() != clean.posted() || len(got.server.Reruns()) > 1 {
					t.Errorf("exit %d, posts %v and re-runs %q; want %d and %v", got.code, got.posted(), got.server.Reruns(), clean.code, clean.posted())
				}
				if left := got.server.Unspent(); len(left) > 0 {
					t.Errorf("never met %+v", left)
				}
			})
		}
		if fault.Breakage == fakegithub.Hang {
			hangs.Go(test)
		} else {
			test()
		}
	}
	hangs.Wait()
}

// withstandsLastingFaults fails each call for good. That may cost the verdict only until there is one.
func (j *job) withstandsLastingFaults(clean trial) {
	calls := clean.server.Calls()
	publishing := slices.IndexFunc(calls, func(call fakegithub.Call) bool { return strings.HasSuffix(call.Path, "/check-runs") })
	met := map[fakegithub.Call]int{}
	for i, call := range calls {
		fault := faults[[]string{"500", "a drop, applied", "429 with Retry-After"}[i%3]]
		fault.Skip, fault.Times = met[call], 99
		met[call]++
		// A fetch is several requests that fail as one, so its first stands for them.
		if call.Method == http.MethodPost && strings.Contains(call.Path, ".git/") {
			continue
		}
		j.t.Run(fmt.Sprintf("from call %d on", i), func(t *testing.T) {
			got := j.try(t, fault, call)
			if got.code != clean.code && (i >= publishing || got.code != verify.Unverified.ExitCode()) {
				t.Errorf("%v gives exit %d, want %d", call, got.code, clean.code)
			}
			for kind, count := range got.posted() {
				if count > max(1, clean.posted()[kind]) {
					t.Errorf("%v posts %v, a clean run %v", call, got.posted(), clean.posted())
				}
			}
		})
	}
}

func TestTheTokenFollowsNoRedirect(t *testing.T) {
	j := newJob(t, static, false)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("%s %s was redirected", r.Method, r.URL)
	}))
	defer elsewhere.Close()
	for _, call := range distinct(j.try(t, fakegithub.Fault{}).server.Calls()) {
		j.try(t, fakegithub.Fault{Times: 99, Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {elsewhere.URL}}}, call).posted()
	}
}

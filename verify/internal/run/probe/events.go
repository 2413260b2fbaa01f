package probe

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// event is a line of JSON that a hook inside a runner appends to a file of the kind "events".
// Without a name it is about a whole suite.
type event struct {
	Runner testresult.Runner
	// Event is "runner", "start", or one that ends a start: a Status, "broken", or "drop" for no result.
	Event  string
	Suite  string
	Name   string
	Cause  testresult.Cause
	Detail string
}

func readEvents(text string) testresult.Report {
	var report testresult.Report
	var starts []event
	running := map[[2]string]bool{}
	for line := range strings.Lines(text) {
		var e event
		if json.Unmarshal([]byte(line), &e) != nil || e.Runner == "" {
			continue // The process was killed while it wrote.
		}
		if !slices.Contains(report.Runners, e.Runner) {
			report.Runners = append(report.Runners, e.Runner)
		}
		running[[2]string{e.Suite, e.Name}] = e.Event == "start"
		if e.Event == "start" {
			starts = append(starts, e)
		}
		e.addTo(&report)
	}
	for _, e := range starts {
		if running[[2]string{e.Suite, e.Name}] {
			e.Event, e.Cause, e.Detail = string(testresult.Failed), testresult.Crash, testresult.Unfinished
			e.addTo(&report)
		}
	}
	return report
}

func (e event) addTo(report *testresult.Report) {
	status := testresult.Status(e.Event)
	switch {
	case e.Event == "broken" || status == testresult.Failed && e.Name == "":
		report.Broken = append(report.Broken, testresult.Broken{Runner: e.Runner, Suite: e.Suite, Cause: e.Cause, Detail: e.Detail})
	case status == testresult.Passed || status == testresult.Failed || status == testresult.Skipped:
		report.Tests = append(report.Tests, testresult.Test{Runner: e.Runner, Suite: e.Suite, Name: e.Name, Status: status, Cause: e.Cause, Detail: e.Detail})
	}
}

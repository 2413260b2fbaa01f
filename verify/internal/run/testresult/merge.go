package testresult

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/ansi"
)

// Merge joins reports, with one result for each test. A failure outranks a pass, and a pass a skip. Details lose
// their colours and, when long, their middle.
func Merge(reports ...Report) Report {
	type key struct {
		runner      Runner
		suite, name string
	}
	var merged Report
	tests, broken := map[key]int{}, map[key]bool{}
	rank := map[Status]int{Skipped: 0, Passed: 1, Failed: 2}
	for _, report := range reports {
		merged.Unloaded = merged.Unloaded || report.Unloaded
		merged.Counted = merged.Counted || report.Counted
		for _, runner := range report.Runners {
			merged.Saw(runner)
		}
		for _, test := range report.Tests {
			merged.Saw(test.Runner)
			if test.Status != Failed {
				test.Detail, test.Cause = "", ""
			}
			test.Detail = Tidy(test.Detail)
			id := key{test.Runner, test.Suite, test.Name}
			if at, seen := tests[id]; !seen {
				tests[id] = len(merged.Tests)
				merged.Tests = append(merged.Tests, test)
			} else if old := merged.Tests[at]; rank[test.Status] > rank[old.Status] || old.Detail == "" && test.Detail != "" {
				test.Cause = cmp.Or(test.Cause, old.Cause)
				merged.Tests[at] = test
			} else {
				merged.Tests[at].Cause = cmp.Or(old.Cause, test.Cause)
			}
		}
		for _, suite := range report.Broken {
			merged.Saw(suite.Runner)
			if id := (key{suite.Runner, suite.Suite, ""}); !broken[id] {
				broken[id] = true
				suite.Detail = Tidy(suite.Detail)
				merged.Broken = append(merged.Broken, suite)
			}
		}
	}
	return merged
}

// Saw notes that a runner ran.
func (r *Report) Saw(runner Runner) {
	if !slices.Contains(r.Runners, runner) {
		r.Runners = append(r.Runners, runner)
	}
}

// Tidy takes the colours out of a detail, and the middle out of a long one.
func Tidy(detail string) string {
	detail = strings.TrimSpace(unseen.Replace(ansi.Strip(detail)))
	if len(detail) <= detailBytes {
		return detail
	}
	const half = detailBytes/2 - 8
	return strings.ToValidUTF8(detail[:half]+"\n…\n"+detail[len(detail)-half:], "")
}

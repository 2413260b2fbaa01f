package python

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const unittestName = `([\pL\pN_.]+) \(((?:[\pL\pN_<>]+\.)+[\pL_][\pL\pN_]*)\)`

var (
	unittestStart   = regexp.MustCompile(`^(?:.* \.\.\. )?` + unittestName + `(?: [\[(].*?[\])])?(?: \.\.\.(?: .*)?)?$`)
	unittestEnd     = regexp.MustCompile(`(?:^|\.\.\. )(ok|FAIL|ERROR|skipped(?: ['"].*)?|expected failure|unexpected success)$`)
	unittestFailure = regexp.MustCompile(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): ` + unittestName)
	unittestSummary = regexp.MustCompile(`^Ran \d+ tests? in [\d.]+s$`)
)

func readUnittest(lines []testresult.Line) testresult.Report {
	var report testresult.Report
	var open []string // The test whose result is still to come, after its docstring or its own output.
	for i, l := range lines {
		if match := unittestFailure.FindStringSubmatch(l.Text); match != nil {
			addUnittest(&report, match[1], match[2], testresult.Failed, traceback(lines[i+1:]))
			open = nil
			continue
		}
		if unittestSummary.MatchString(l.Text) {
			report.Saw(unittest)
			report.Counted = report.Counted || !strings.HasPrefix(l.Text, "Ran 0 ")
			open = nil
		}
		if match := unittestStart.FindStringSubmatch(l.Text); match != nil {
			if strings.Contains(l.Text, " ...") || i+1 < len(lines) && strings.Contains(lines[i+1].Text, " ...") {
				open = match
			}
		}
		if match := unittestEnd.FindStringSubmatch(l.Text); match != nil && open != nil {
			status := unittestStatus(match[1])
			// What failed to load is taken from its failure section, which has the cause.
			if status != testresult.Failed || !unittestBroken(open[1], open[2]) {
				addUnittest(&report, open[1], open[2], status, "")
			}
			open = nil
		}
	}
	return report.Explained(printedCause)
}

// traceback is the text between a failure's first rule and the next.
func traceback(lines []testresult.Line) string {
	isRule := func(l testresult.Line) bool {
		return strings.HasPrefix(l.Text, "==========") || strings.HasPrefix(l.Text, "----------")
	}
	// A docstring may come before the rule.
	start := slices.IndexFunc(lines[:min(len(lines), 2)], isRule)
	return testresult.Until(lines[start+1:], isRule)
}

func unittestStatus(word string) testresult.Status {
	switch {
	case word == "ok":
		return testresult.Passed
	case word == "expected failure" || strings.HasPrefix(word, "skipped"):
		return testresult.Skipped
	}
	return testresult.Failed
}

func unittestBroken(method, owner string) bool {
	return strings.HasPrefix(owner, "unittest.loader._FailedTest") || strings.HasPrefix(method, "setUp") || strings.HasPrefix(method, "tearDown")
}

// addUnittest takes "method (module.Class)", which Python 3.11 and later write "method (module.Class.method)".
func addUnittest(r *testresult.Report, method, owner string, status testresult.Status, detail string) {
	owner = strings.TrimSuffix(owner, "."+method)
	if status == testresult.Failed && unittestBroken(method, owner) {
		if strings.HasPrefix(owner, "unittest.loader.") {
			owner = method
		}
		r.Broken = append(r.Broken, testresult.Broken{Runner: unittest, Suite: owner, Detail: detail})
		return
	}
	if strings.HasPrefix(owner, "unittest.loader.") { // A module that skipped itself.
		return
	}
	dot := strings.LastIndex(owner, ".")
	r.Tests = append(r.Tests, testresult.Test{Runner: unittest, Suite: owner[:max(dot, 0)], Name: owner[dot+1:] + "." + method, Status: status, Detail: detail})
}

package testresult

import (
	"regexp"
	"slices"
	"strings"
)

const unittestName = `([\pL\pN_.]+) \(((?:[\pL\pN_<>]+\.)+[\pL_][\pL\pN_]*)\)`

var (
	unittestStart   = regexp.MustCompile(`^(?:.* \.\.\. )?` + unittestName + `(?: [\[(].*?[\])])?(?: \.\.\.(?: .*)?)?$`)
	unittestEnd     = regexp.MustCompile(`(?:^|\.\.\. )(ok|FAIL|ERROR|skipped(?: ['"].*)?|expected failure|unexpected success)$`)
	unittestFailure = regexp.MustCompile(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): ` + unittestName)
	unittestSummary = regexp.MustCompile(`^Ran \d+ tests? in [\d.]+s$`)
)

func readUnittest(lines []line) Report {
	var report Report
	var open []string // The test whose result is still to come, after its docstring or its own output.
	for i, l := range lines {
		if match := unittestFailure.FindStringSubmatch(l.text); match != nil {
			report.addUnittest(match[1], match[2], Failed, traceback(lines[i+1:]))
			open = nil
			continue
		}
		if unittestSummary.MatchString(l.text) {
			report.saw(Unittest)
			open = nil
		}
		if match := unittestStart.FindStringSubmatch(l.text); match != nil {
			if strings.Contains(l.text, " ...") || i+1 < len(lines) && strings.Contains(lines[i+1].text, " ...") {
				open = match
			}
		}
		if match := unittestEnd.FindStringSubmatch(l.text); match != nil && open != nil {
			status := unittestStatus(match[1])
			// What failed to load is taken from its failure section, which has the cause.
			if status != Failed || !unittestBroken(open[1], open[2]) {
				report.addUnittest(open[1], open[2], status, "")
			}
			open = nil
		}
	}
	return report
}

// traceback is the text between a failure's first rule and the next.
func traceback(lines []line) string {
	isRule := func(l line) bool {
		return strings.HasPrefix(l.text, "==========") || strings.HasPrefix(l.text, "----------")
	}
	// A docstring may come before the rule.
	start := slices.IndexFunc(lines[:min(len(lines), 2)], isRule)
	return until(lines[start+1:], isRule)
}

func unittestStatus(word string) Status {
	switch {
	case word == "ok":
		return Passed
	case word == "expected failure" || strings.HasPrefix(word, "skipped"):
		return Skipped
	}
	return Failed
}

func unittestBroken(method, owner string) bool {
	return strings.HasPrefix(owner, "unittest.loader._FailedTest") || strings.HasPrefix(method, "setUp") || strings.HasPrefix(method, "tearDown")
}

// addUnittest takes "method (module.Class)", which Python 3.11 and later write "method (module.Class.method)".
func (r *Report) addUnittest(method, owner string, status Status, detail string) {
	owner = strings.TrimSuffix(owner, "."+method)
	if status == Failed && unittestBroken(method, owner) {
		if strings.HasPrefix(owner, "unittest.loader.") {
			owner = method
		}
		r.Broken = append(r.Broken, Broken{Unittest, owner, detail})
		return
	}
	if strings.HasPrefix(owner, "unittest.loader.") { // A module that skipped itself.
		return
	}
	dot := strings.LastIndex(owner, ".")
	r.Tests = append(r.Tests, Test{Unittest, owner[:max(dot, 0)], owner[dot+1:] + "." + method, status, detail})
}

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

	pytestVerbose = regexp.MustCompile(`^(\S+\.\w+)::(\S+?(?:\[.*\])?)(?: <- \S+)? +(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: \(.*\))?(?: +\[[ \d%/]+\])?$`)
	pytestShort   = regexp.MustCompile(`^(?:\[gw\d+\] (?:\[[ \d%]+\] )?)?(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS) (\S+\.py)(?:::([^\s\[]+(?:\[.*?\])?))?(?: - (.*))?$`)
	pytestSection = regexp.MustCompile(`^_+ (?:ERROR (?:collecting|at \w+ of) )?(.*[^_ ].*?) _+$`)
	pytestSummary = regexp.MustCompile(`^=+ test session starts =+$|^(?:=+ )?(?:no tests ran|\d+ (?:passed|failed|skipped|errors?|deselected|xfailed)(?:, \d+ \w+)*) in [\d.]+s(?: \(\S+\))?(?: =+)?$`)
	pytestStatus  = map[string]Status{"PASSED": Passed, "XPASS": Passed, "FAILED": Failed, "ERROR": Failed, "SKIPPED": Skipped, "XFAIL": Skipped}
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

func readPytest(lines []line) Report {
	var report Report
	errors := pytestErrors(lines)
	add := func(word, file, name, message string) {
		if name == "" && word == "ERROR" && errors[file]+message != "" {
			report.Broken = append(report.Broken, Broken{Pytest, file, message + "\n" + errors[file]})
		} else if name != "" {
			report.Tests = append(report.Tests, Test{Pytest, file, name, pytestStatus[word], message + "\n" + errors[strings.ReplaceAll(name, "::", ".")]})
		}
	}
	for _, l := range lines {
		if match := pytestVerbose.FindStringSubmatch(l.text); match != nil {
			add(match[3], match[1], match[2], "")
		} else if match := pytestShort.FindStringSubmatch(l.text); match != nil {
			add(match[1], match[2], match[3], match[4])
		} else if pytestSummary.MatchString(l.text) {
			report.saw(Pytest)
		}
	}
	return report
}

var pytestCause = regexp.MustCompile(`^E\s|^\S+:\d+: \w+$`)

// pytestErrors maps each failure section's title to its error lines, without the source that it lists.
func pytestErrors(lines []line) map[string]string {
	causes := map[string][]string{}
	title := ""
	for _, l := range lines {
		if match := pytestSection.FindStringSubmatch(l.text); match != nil {
			title = match[1]
		} else if title != "" && pytestCause.MatchString(l.text) {
			causes[title] = append(causes[title], l.text)
		}
	}
	errors := map[string]string{}
	for title, cause := range causes {
		errors[title] = tidy(strings.Join(cause, "\n"))
	}
	return errors
}

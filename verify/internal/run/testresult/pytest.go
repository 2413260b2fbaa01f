package testresult

import (
	"regexp"
	"strings"
)

var (
	pytestVerbose = regexp.MustCompile(`^(\S+\.\w+)::(\S+?(?:\[.*\])?)(?: <- \S+)? +(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: \(.*\))?(?: +\[[ \d%/]+\])?$`)
	pytestShort   = regexp.MustCompile(`^(?:\[gw\d+\] (?:\[[ \d%]+\] )?)?(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS) (\S+\.py)(?:::([^\s\[]+(?:\[.*?\])?))?(?: - (.*))?$`)
	pytestSection = regexp.MustCompile(`^_+ (?:ERROR (?:collecting|at \w+ of) )?(.*[^_ ].*?) _+$`)
	pytestSummary = regexp.MustCompile(`^=+ test session starts =+$|^(?:=+ )?(?:no tests ran|\d+ (?:passed|failed|skipped|errors?|deselected|xfailed)(?:, \d+ \w+)*) in [\d.]+s(?: \(\S+\))?(?: =+)?$`)
	pytestStatus  = map[string]Status{"PASSED": Passed, "XPASS": Passed, "FAILED": Failed, "ERROR": Failed, "SKIPPED": Skipped, "XFAIL": Skipped}
)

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

package python

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

var (
	pytestVerbose = regexp.MustCompile(`^(\S+\.\w+)::(\S+?(?:\[.*\])?)(?: <- \S+)? +(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: \(.*\))?(?: +\[[ \d%/]+\])?$`)
	pytestShort   = regexp.MustCompile(`^(?:\[gw\d+\] (?:\[[ \d%]+\] )?)?(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS) (\S+\.py)(?:::([^\s\[]+(?:\[.*?\])?))?(?: - (.*))?$`)
	pytestSection = regexp.MustCompile(`^_+ (?:ERROR (?:collecting|at \w+ of) )?(.*[^_ ].*?) _+$`)
	pytestSummary = regexp.MustCompile(`^=+ test session starts =+$|^(?:=+ )?(?:no tests ran|\d+ (?:passed|failed|skipped|errors?|deselected|xfailed)(?:, \d+ \w+)*) in [\d.]+s(?: \(\S+\))?(?: =+)?$`)
	pytestStatus  = map[string]testresult.Status{
		"PASSED": testresult.Passed, "XPASS": testresult.Passed, "FAILED": testresult.Failed, "ERROR": testresult.Failed,
		"SKIPPED": testresult.Skipped, "XFAIL": testresult.Skipped,
	}
)

func readPytest(lines []testresult.Line) testresult.Report {
	var report testresult.Report
	errors := pytestErrors(lines)
	add := func(word, file, name, message string) {
		if name == "" && word == "ERROR" && errors[file]+message != "" {
			report.Broken = append(report.Broken, testresult.Broken{Runner: pytest, Suite: file, Detail: message + "\n" + errors[file]})
		} else if name != "" {
			report.Tests = append(report.Tests, testresult.Test{
				Runner: pytest, Suite: file, Name: name, Status: pytestStatus[word],
				Detail: message + "\n" + errors[strings.ReplaceAll(name, "::", ".")],
			})
		}
	}
	for _, l := range lines {
		if match := pytestVerbose.FindStringSubmatch(l.Text); match != nil {
			add(match[3], match[1], match[2], "")
		} else if match := pytestShort.FindStringSubmatch(l.Text); match != nil {
			add(match[1], match[2], match[3], match[4])
		} else if pytestSummary.MatchString(l.Text) {
			report.SawSummary(pytest, l.Text)
		}
	}
	return report.Explained(printedCause)
}

var pytestCause = regexp.MustCompile(`^E\s|^\S+:\d+: \w+$`)

// pytestErrors maps each failure section's title to its error lines, without the source that it lists.
func pytestErrors(lines []testresult.Line) map[string]string {
	causes := map[string][]string{}
	title := ""
	for _, l := range lines {
		if match := pytestSection.FindStringSubmatch(l.Text); match != nil {
			title = match[1]
		} else if title != "" && pytestCause.MatchString(l.Text) {
			causes[title] = append(causes[title], l.Text)
		}
	}
	errors := map[string]string{}
	for title, cause := range causes {
		errors[title] = testresult.Tidy(strings.Join(cause, "\n"))
	}
	return errors
}

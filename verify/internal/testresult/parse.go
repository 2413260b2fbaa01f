package testresult

import "regexp"

var goResult = regexp.MustCompile(`(?m)^\s*--- (PASS|FAIL|SKIP): (\S+)`)

// Parse reads the tests that a text reports.
func Parse(output string) Report {
	var report Report
	statuses := map[string]Status{"PASS": Passed, "FAIL": Failed, "SKIP": Skipped}
	for _, match := range goResult.FindAllStringSubmatch(output, -1) {
		report.Runners = []Runner{Go}
		report.Tests = append(report.Tests, Test{Runner: Go, Name: match[2], Status: statuses[match[1]]})
	}
	return report
}

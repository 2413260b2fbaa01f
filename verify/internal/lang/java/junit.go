package java

import (
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// addClass has hooks/junit.sh add a file's class to those that a command gives JUnit.
func addClass(command, file string) string {
	return "export PROOFMARK_JUNIT_FILE=" + lang.Quote(file) + "; " + command
}

// relaunch starts the JVM through its shim again, with no compiler in front.
func relaunch(kept, file string, tests lang.Selection, _ bool) string {
	entries := file
	if !tests.Whole {
		entries = file + "::" + strings.Join(tests.Names, " "+file+"::")
	}
	return "PROOFMARK_CHOSEN=" + lang.Quote(entries) + " sh " + lang.Quote(path.Join(kept, "java.sh"))
}

var (
	coreFailure = regexp.MustCompile(`^\d+\) (.+)\(([\w.$]+)\)$`)
	coreSummary = regexp.MustCompile(`^OK \((\d+) tests?\)$|^Tests run: (\d+),  Failures: \d+$`)
)

// parseJUnitCore reads JUnit 4's own runner, which names only failures.
func parseJUnitCore(lines []testresult.Line) testresult.Report {
	var report testresult.Report
	started := false
	for i, l := range lines {
		started = started || strings.HasPrefix(l.Text, "JUnit version ")
		if match := coreSummary.FindStringSubmatch(l.Text); match != nil {
			report.Saw(plainJUnit)
			report.Counted, started = report.Counted || match[1]+match[2] != "0", false
		} else if match := coreFailure.FindStringSubmatch(l.Text); match != nil && started {
			detail := testresult.Until(lines[i+1:], func(next testresult.Line) bool { return next.Text == "" || coreFailure.MatchString(next.Text) })
			add(&report, testresult.Test{Runner: plainJUnit, Suite: match[2], Name: match[1], Status: testresult.Failed, Detail: detail})
		}
	}
	return report.Explained(printedCause)
}

package rust

import (
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

var (
	cargoTarget  = regexp.MustCompile(`^Running (?:unittests )?(\S+) \(.*[/\\]((\w+)-[0-9a-f]+)(?:\.exe)?\)$|^Doc-tests (\S+)$`)
	cargoStart   = regexp.MustCompile(`^running \d+ tests?$`)
	cargoResult  = regexp.MustCompile(`^test (\S+|\S+ - .*\(line \d+\))(?: - [a-z ]+)? \.\.\.(?: (ok$|FAILED$|ignored)|.*)`)
	cargoOutput  = regexp.MustCompile(`^---- (.+) stdout ----$`)
	cargoSummary = regexp.MustCompile(`^test result: (?:ok|FAILED)\. \d+ passed`)
	cargoBroken  = regexp.MustCompile("^error: could not compile `([^`]+)`")
	cargoLine    = regexp.MustCompile(`(?: -)? \(line \d+\)$`)
	cargoAssert  = regexp.MustCompile(`(?m)(^|panicked at ')assertion (.* )?failed|^note: (test did not panic|panic did not contain)`)
	cargoStatus  = map[string]testresult.Status{"ok": testresult.Passed, "FAILED": testresult.Failed, "ignored": testresult.Skipped}
)

// cargoRun follows cargo test. Cargo names each target on standard error and the target reports on standard output,
// so the two are paired by their order, which also holds when one stream is read after the other.
type cargoRun struct {
	report  testresult.Report
	places  places
	targets []string
	suite   string
	// depth is above one while a test prints another run.
	depth int
	// open is the test whose result follows its own output.
	open string
	// failures is set while the output of failed tests is listed.
	failures bool
}

func readCargo(lines []testresult.Line) testresult.Report { return readPlaced(lines, places{}) }

func readPlaced(lines []testresult.Line, where places) testresult.Report {
	run := cargoRun{places: where}
	errorsFrom := -1
	for i, l := range lines {
		if errorsFrom < 0 && strings.HasPrefix(l.Text, "error") {
			errorsFrom = i
		}
		if match := cargoBroken.FindStringSubmatch(l.Text); match != nil && run.depth == 0 {
			run.report.Broken = append(run.report.Broken, testresult.Broken{
				Runner: cargoTest, Suite: match[1], Cause: testresult.Load,
				Detail: where.message(testresult.Until(lines[errorsFrom:i+1], func(testresult.Line) bool { return false })),
			})
			errorsFrom = -1
		}
		run.frame(l.Text)
		if run.depth <= 1 {
			run.result(l.Text, lines[i+1:])
		}
	}
	if run.depth > 0 && run.open != "" {
		run.abandon()
	}
	return run.report.Explained(printedCause)
}

// printedCause cannot tell an assertion that has a message of its own from another panic.
func printedCause(detail string) testresult.Cause {
	switch {
	case cargoAssert.MatchString(detail):
		return testresult.Assertion
	case strings.Contains(detail, "Couldn't compile the test."):
		return testresult.Load
	case detail == testresult.Unfinished:
		return testresult.Crash
	}
	return ""
}

// frame follows the lines that open and close a target's run.
func (c *cargoRun) frame(text string) {
	match := cargoTarget.FindStringSubmatch(text)
	switch {
	case match != nil && match[4] != "":
		c.targets = append(c.targets, path.Join(c.places.workspace, "doc-tests")+" ("+match[4]+")")
	case match != nil:
		c.targets = append(c.targets, c.places.target(match[2], match[1])+" ("+match[3]+")")
	case cargoStart.MatchString(text):
		c.report.Saw(cargoTest)
		if c.depth > 0 && len(c.targets) == 0 {
			c.depth++
			return
		}
		if c.depth > 0 {
			c.abandon()
		}
		if c.depth = 1; len(c.targets) > 0 {
			c.suite, c.targets = c.targets[0], c.targets[1:]
		}
	case cargoSummary.MatchString(text):
		c.report.Counted = c.report.Counted || !strings.Contains(text, ". 0 passed")
		c.depth = max(c.depth-1, 0)
	}
}

// abandon ends a run that gave no summary although another target followed, or a test was still running.
func (c *cargoRun) abandon() {
	if c.open != "" {
		c.add(c.open, testresult.Failed, testresult.Unfinished)
	} else {
		c.report.Broken = append(c.report.Broken, testresult.Broken{Runner: cargoTest, Suite: c.suite, Cause: testresult.Crash, Detail: testresult.Unfinished})
	}
}

func (c *cargoRun) result(text string, rest []testresult.Line) {
	if match := cargoResult.FindStringSubmatch(text); match != nil {
		c.open, text = match[1], match[2]
	} else if match := cargoOutput.FindStringSubmatch(text); match != nil {
		// With --show-output, passing tests have such a section too.
		detail := testresult.Until(rest, func(l testresult.Line) bool {
			return cargoOutput.MatchString(l.Text) || l.Text == "failures:" || l.Text == "successes:"
		})
		if c.failures {
			c.add(match[1], testresult.Failed, detail)
		}
	} else if text == "failures:" || text == "successes:" {
		c.failures = text == "failures:"
	}
	if status, ok := cargoStatus[text]; ok && c.open != "" {
		c.add(c.open, status, "")
	}
}

// add drops a doc test's line number, which changes with every edit above it.
func (c *cargoRun) add(name string, status testresult.Status, detail string) {
	c.report.Tests = append(c.report.Tests, testresult.Test{
		Runner: cargoTest, Suite: c.suite, Name: cargoLine.ReplaceAllString(name, ""), Status: status,
		Detail: detail,
	})
	c.open = ""
}

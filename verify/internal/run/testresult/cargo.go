package testresult

import (
	"regexp"
	"strings"
)

var (
	cargoTarget  = regexp.MustCompile(`^Running (?:unittests )?(\S+) \(.*[/\\](\w+)-[0-9a-f]+(?:\.exe)?\)$|^Doc-tests (\S+)$`)
	cargoStart   = regexp.MustCompile(`^running \d+ tests?$`)
	cargoResult  = regexp.MustCompile(`^test (\S+|\S+ - .*\(line \d+\))(?: - [a-z ]+)? \.\.\.(?: (ok$|FAILED$|ignored)|.*)`)
	cargoOutput  = regexp.MustCompile(`^---- (.+) stdout ----$`)
	cargoSummary = regexp.MustCompile(`^test result: (?:ok|FAILED)\. \d+ passed`)
	cargoBroken  = regexp.MustCompile("^error: could not compile `([^`]+)`")
	cargoLine    = regexp.MustCompile(`(?: -)? \(line \d+\)$`)
	cargoStatus  = map[string]Status{"ok": Passed, "FAILED": Failed, "ignored": Skipped}
)

// cargoRun follows cargo test. Cargo names each target on standard error and the target reports on standard output,
// so the two are paired by their order, which also holds when one stream is read after the other.
type cargoRun struct {
	report  Report
	targets []string
	suite   string
	// depth is above one while a test prints another run.
	depth int
	// open is the test whose result follows its own output.
	open string
	// failures is set while the output of failed tests is listed.
	failures bool
}

func readCargo(lines []line) Report {
	var run cargoRun
	errorsFrom := -1
	for i, l := range lines {
		if errorsFrom < 0 && strings.HasPrefix(l.text, "error") {
			errorsFrom = i
		}
		if match := cargoBroken.FindStringSubmatch(l.text); match != nil && run.depth == 0 {
			run.report.Broken = append(run.report.Broken, Broken{Cargo, match[1], until(lines[errorsFrom:i+1], func(line) bool { return false })})
			errorsFrom = -1
		}
		run.frame(l.text)
		if run.depth <= 1 {
			run.result(l.text, lines[i+1:])
		}
	}
	if run.depth > 0 && run.open != "" {
		run.abandon()
	}
	return run.report
}

// frame follows the lines that open and close a target's run.
func (c *cargoRun) frame(text string) {
	match := cargoTarget.FindStringSubmatch(text)
	switch {
	case match != nil && match[3] != "":
		c.targets = append(c.targets, "doc-tests ("+match[3]+")")
	case match != nil:
		c.targets = append(c.targets, match[1]+" ("+match[2]+")")
	case cargoStart.MatchString(text):
		c.report.saw(Cargo)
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
		c.depth = max(c.depth-1, 0)
	}
}

// abandon ends a run that gave no summary although another target followed, or a test was still running.
func (c *cargoRun) abandon() {
	if c.open != "" {
		c.add(c.open, Failed, Unfinished)
	} else {
		c.report.Broken = append(c.report.Broken, Broken{Cargo, c.suite, Unfinished})
	}
}

func (c *cargoRun) result(text string, rest []line) {
	if match := cargoResult.FindStringSubmatch(text); match != nil {
		c.open, text = match[1], match[2]
	} else if match := cargoOutput.FindStringSubmatch(text); match != nil {
		// With --show-output, passing tests have such a section too.
		detail := until(rest, func(l line) bool {
			return cargoOutput.MatchString(l.text) || l.text == "failures:" || l.text == "successes:"
		})
		if c.failures {
			c.add(match[1], Failed, detail)
		}
	} else if text == "failures:" || text == "successes:" {
		c.failures = text == "failures:"
	}
	if status, ok := cargoStatus[text]; ok && c.open != "" {
		c.add(c.open, status, "")
	}
}

// add drops a doc test's line number, which changes with every edit above it.
func (c *cargoRun) add(name string, status Status, detail string) {
	c.report.Tests = append(c.report.Tests, Test{Cargo, c.suite, cargoLine.ReplaceAllString(name, ""), status, detail})
	c.open = ""
}

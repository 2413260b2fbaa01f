// Package criterion reads the acceptance criteria that are a command with a plain expectation, and judges their runs.
package criterion

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Check is a command with what a criterion states of it.
type Check struct {
	Script shell.Script
	// Also are the criterion's further commands.
	Also []Check
	// Partial says that the criterion states more than its commands can show.
	Partial bool

	Exit ending
	Code int
	// Tests is the stated number of passing tests, or 0.
	Tests  int
	Prints []printed
}

// ending is what a criterion states of the exit code.
type ending int

const (
	unstated ending = iota
	withCode
	nonZero
)

// stream is a part of a command's output, in the words of a message.
type stream string

const (
	either stream = ""
	stdout stream = " on stdout"
	stderr stream = " on stderr"
)

// form is the way in which a text has to appear in the output. Its value is the wording for messages.
type form string

const (
	somewhere form = "prints %q"
	wholeLine form = "prints the line %q"
	lastLine  form = "prints %q in its last line"
	absent    form = "does not print %q"
	nothing   form = "prints nothing%s"
	count     form = "prints the count %s"
	atLeast   form = "prints a count of at least %s"
)

// printed is one statement about the output.
type printed struct {
	Form   form
	Text   string
	Stream stream
	// Guessed says that the criterion's verb need not be about output at all.
	Guessed bool
}

func (p printed) String() string {
	return fmt.Sprintf(string(p.Form), p.Text) + string(p.Stream)
}

// All lists the check and those of the criterion's further commands.
func (c Check) All() []Check {
	return append([]Check{c}, c.Also...)
}

// WantsSuccess says whether the command has to exit with 0.
func (c Check) WantsSuccess() bool {
	return c.Exit == withCode && c.Code == 0
}

func (c Check) wantsFailure() bool {
	return c.Exit != unstated && !c.WantsSuccess()
}

// WantsRed says whether the command has to fail, or to print that tests do.
func (c Check) WantsRed() bool {
	return c.wantsFailure() && !searches(c.Script) ||
		slices.ContainsFunc(c.Prints, func(p printed) bool { return p.Form != absent && strings.Contains(p.Text, "FAIL") })
}

// HoldsButForGuesses says whether a run meets all that the criterion states plainly.
func (c Check) HoldsButForGuesses(run sandbox.Outcome, report testresult.Report) bool {
	stated := len(c.Prints)
	c.Prints = slices.DeleteFunc(slices.Clone(c.Prints), func(p printed) bool { return p.Guessed })
	return len(c.Prints) < stated && c.UnmetBy(run, report) == ""
}

// Expectation says in words what the command has to do.
func (c Check) Expectation() string {
	var parts []string
	switch c.Exit {
	case withCode:
		parts = append(parts, fmt.Sprintf("exits with %d", c.Code))
	case nonZero:
		parts = append(parts, "exits with an error")
	}
	for _, p := range c.Prints {
		parts = append(parts, p.String())
	}
	return strings.Join(parts, " and ")
}

// UnmetBy says what a run did that makes the check false, as the end of a sentence about the command. It is empty if
// the check holds.
func (c Check) UnmetBy(run sandbox.Outcome, report testresult.Report) string {
	switch {
	case c.Exit != unstated && run.TimedOut:
		return "does not finish"
	case c.Exit == withCode && !c.exitedWithCode(run):
		return fmt.Sprintf("exits with %d, not %d", run.ExitCode, c.Code)
	case c.Exit == nonZero && run.ExitCode == 0:
		return "exits with 0"
	case c.meansToTest() && report.RanNoTest():
		return "runs no test"
	}
	for _, p := range c.Prints {
		if !slices.ContainsFunc(p.views(run), p.holds) {
			return p.denial()
		}
	}
	return ""
}

// exitedWithCode allows for "go run", which exits with 1 and prints its program's code.
func (c Check) exitedWithCode(run sandbox.Outcome) bool {
	relayed := c.Code > 1 && run.ExitCode == 1 && slices.Contains(lines(run.Stderr), fmt.Sprint("exit status ", c.Code))
	return run.ExitCode == c.Code || relayed
}

// noTests matches the options that make a test runner do something other than run tests, such as list them.
var noTests = regexp.MustCompile(`\^\$|-run[ =]['"]?(?i:none|xxx)|\s--?(bench|fuzz|list|no-run|collect-only|co\b|c\b|passWithNoTests|help)`)

func (c Check) meansToTest() bool {
	return slices.ContainsFunc(c.Script.Calls, func(call shell.Call) bool {
		return call.Kind == shell.Test && !noTests.MatchString(call.Text)
	})
}

// Settled says whether a run that meets the check shows all that the criterion states.
func (c Check) Settled(report testresult.Report) bool {
	passed := len(report.With(testresult.Passed))
	allSkipped := passed == 0 && len(report.With(testresult.Skipped)) > 0
	// What a script or target is meant to do is not known, but a runner in it that ran nothing shows nothing.
	idle := len(report.Runners) > 0 && len(report.Tests) == 0 && c.Script.Has(shell.Artifact) && !c.Script.Has(shell.Test)
	return !c.Partial && !idle && !allSkipped && (c.Tests == 0 || c.Tests == passed)
}

var total = regexp.MustCompile(`(\d+) (?:tests?|passed|passing)|(?:pass|tests) (\d+)`)

// Outgrown says whether a run meets the check but for passing more tests than it states.
func (c Check) Outgrown(run sandbox.Outcome, report testresult.Report) bool {
	c.Prints = slices.DeleteFunc(slices.Clone(c.Prints), func(p printed) bool {
		match := total.FindStringSubmatch(p.Text)
		return match != nil && number(match[1]+match[2]) < len(report.With(testresult.Passed))
	})
	return len(report.With(testresult.Failed)) == 0 && c.UnmetBy(run, report) == ""
}

// number reads a whole number, and returns -1 for any other text.
func number(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		return -1
	}
	return n
}

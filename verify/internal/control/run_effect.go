package control

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Effect is what a check did with work taken away.
type Effect string

// NoResult is a check that did not get as far as behaviour: it lacks a name, or does not compile.
const (
	Noticed   Effect = "noticed"
	Unnoticed Effect = "unnoticed"
	NoResult  Effect = "no-result"
)

var (
	// notCompiled is a compiler's or linter's refusal, or a coverage threshold's.
	notCompiled = regexp.MustCompile(`(?m)\[(build|setup) failed\]|^(vet: )?\S+\.go:\d+:\d+: |error\[E\d+\]|error TS\d+|could not compile|` +
		`^\s*(SyntaxError|IndentationError)\b|^\S+\.(c|cc|cpp|h|hpp|java):\d+:(\d+:)? (fatal )?error: |undefined reference|COMPILATION ERROR|` +
		`✖ \d+ problems?|^\S+\.py:\d+:\d+: [A-Z]+\d+ |(?i:coverage\b.*\b(threshold|not reached|does not meet))`)
	// missingName is a module, name, attribute, parameter or file that is not there.
	missingName = regexp.MustCompile(`ModuleNotFoundError|ImportError|NameError|No module named|can't open file|` +
		`AttributeError: (module|type object|<|'[A-MO-Za-z_]|'N[^o]|'No[^n])|unexpected keyword argument|` +
		`takes (from \d+ to )?\d+ positional arguments?|missing \d+ required|takes no arguments|` +
		`Cannot find (module|package)|MODULE_NOT_FOUND|does not provide an export|Failed to (resolve import|load url)|ReferenceError|` +
		`is not a (function|constructor)|NoMethodError|LoadError|No rule to make target|Missing script|` +
		`no required module provides|no (non-test )?Go files|is not in std|directory not found|` +
		`(?m:^\S*sh: (line \d+: |\d+: )?\S+: (No such file or directory|(command )?not found)$)`)
)

// read tells a failure of behaviour from any other, and names the test or command that showed it.
func (t trial) read(c Check, step *run.Step) (effect Effect, by string) {
	if !c.runsCode() {
		return Unnoticed, ""
	}
	stuck := t.stuck(step)
	failures := newFailures(c.AtHead, step)
	for _, test := range failures {
		if t.counts(test, stuck) || (!stuck && t.ownCutOff(c.AtHead, step)) {
			return Noticed, fmt.Sprintf("%q", test.Name)
		}
	}
	_, looked := t.endedOnLook(step)
	switch {
	case step.TimedOut:
		return Noticed, run.Brief(c.Script.Text) + ", which hangs without it"
	case !c.fails(step) && len(step.Report.Broken) <= len(c.AtHead.Report.Broken):
		return Unnoticed, ""
	case stuck:
		return NoResult, ""
	case len(failures) > 0 || looked || c.fails(c.AtHead):
		return Unnoticed, ""
	}
	return Noticed, run.Brief(c.Script.Text)
}

// emptyValue is a crash on the nothing that an emptied function returns.
var emptyValue = regexp.MustCompile(`TypeError|NoneType|runtime error`)

// counts says whether a test's failure shows that the work does something.
func (t trial) counts(test testresult.Test, stuck bool) bool {
	switch {
	case t.lacks(test.Detail) || t.Foreign[replay.DeclaredName(test)]:
		return false
	case !t.NamesGone && emptyValue.MatchString(test.Detail) && t.Changed.assertsNothing(t.languages, test):
		return false
	case t.Own.supportAny():
		return true
	case stuck:
		// One missing name can fail every test that starts the program.
		return t.Own.touch(t.languages, test)
	}
	return t.NamesGone || !t.Tested || t.Changed.touch(t.languages, test)
}

// lacks says whether a message is about compiling, or about a name that the trial removed.
func (t Trial) lacks(message string) bool {
	return t.NamesGone && (missingName.MatchString(message) || notCompiled.MatchString(message))
}

// stuck says whether some part of a step did not get as far as behaviour.
func (t trial) stuck(step *run.Step) bool {
	if t.lacks(step.Output) || (len(step.FailedTests()) == 0 && notCompiled.MatchString(step.Output)) {
		return true
	}
	return slices.ContainsFunc(step.Report.Tests, func(test testresult.Test) bool { return t.lacks(test.Detail) }) ||
		slices.ContainsFunc(step.Report.Broken, func(b testresult.Broken) bool { return t.NamesGone || notCompiled.MatchString(b.Detail) })
}

// ownCutOff says whether one of the work's own tests was never reached, as after another test's panic.
func (t trial) ownCutOff(atHead, step *run.Step) bool {
	reached := testresult.IDs(step.Report.Tests)
	return slices.ContainsFunc(atHead.Report.Tests, func(test testresult.Test) bool { return !reached[test.ID()] && t.Own.touch(t.languages, test) })
}

// newFailures are the tests that fail in a step and not in an earlier one, less groups that fail only by their members.
func newFailures(earlier, step *run.Step) []testresult.Test {
	failed := step.FailedTests()
	old := testresult.IDs(earlier.FailedTests())
	for _, test := range failed {
		for _, separator := range []string{"/", " > "} {
			for name := test.Name; strings.Contains(name, separator); {
				name = name[:strings.LastIndex(name, separator)]
				old[testresult.Test{Suite: test.Suite, Name: name}.ID()] = true
			}
		}
	}
	return slices.DeleteFunc(failed, func(test testresult.Test) bool { return old[test.ID()] })
}

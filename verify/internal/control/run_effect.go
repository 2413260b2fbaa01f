package control

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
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
	belowCoverage = regexp.MustCompile(`(?i)coverage\b.*\b(threshold|not reached|does not meet)`)
	missingFile   = regexp.MustCompile(`(?m)No rule to make target|^\S*sh: (line \d+: |\d+: )?\S+: (No such file or directory|(command )?not found)$`)
)

// notCompiled says whether a message is a compiler's or linter's refusal, or a coverage threshold's.
func notCompiled(languages lang.Set, message string) bool {
	return languages.Matches(lang.NotCompiled, message) || belowCoverage.MatchString(message)
}

// namesMissing says whether a message is about a module, name, attribute, parameter or file that is not there.
func namesMissing(languages lang.Set, message string) bool {
	return languages.Matches(lang.MissingName, message) || missingFile.MatchString(message)
}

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

// counts says whether a test's failure shows that the work does something.
func (t trial) counts(test testresult.Test, stuck bool) bool {
	switch {
	case t.lacks(test.Detail) || t.Foreign[t.languages.DeclaredName(test)]:
		return false
	case !t.NamesGone && t.languages.Matches(lang.EmptyValue, test.Detail) && t.Changed.assertsNothing(t.languages, test):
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
func (t trial) lacks(message string) bool {
	return t.NamesGone && (namesMissing(t.languages, message) || notCompiled(t.languages, message))
}

// stuck says whether some part of a step did not get as far as behaviour.
func (t trial) stuck(step *run.Step) bool {
	if t.lacks(step.Output) || (len(step.FailedTests()) == 0 && notCompiled(t.languages, step.Output)) {
		return true
	}
	return slices.ContainsFunc(step.Report.Tests, func(test testresult.Test) bool { return t.lacks(test.Detail) }) ||
		slices.ContainsFunc(step.Report.Broken, func(b testresult.Broken) bool { return t.NamesGone || notCompiled(t.languages, b.Detail) })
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

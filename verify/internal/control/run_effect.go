package control

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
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

// missingFile is how a shell and make say that a script is gone. They have no hook that could tell.
var missingFile = regexp.MustCompile(`(?m)No rule to make target|^\S*sh: (line \d+: |\d+: )?\S+: (No such file or directory|(command )?not found)$`)

// unloadable says whether a message that no hook has explained is about code that does not compile or is not there.
func unloadable(languages lang.Set, message string) bool {
	return languages.Matches(lang.NotCompiled, message) || languages.Matches(lang.MissingName, message) || missingFile.MatchString(message)
}

// read tells a failure of behaviour from any other. With Noticed come the tests that failed, or none if it was the
// command as a whole. Such a failure has yet to be confirmed.
func (t trial) read(c Check, step *run.Step) (Effect, []testresult.Test) {
	if !c.runsCode() {
		return Unnoticed, nil
	}
	failures := newFailures(c.AtHead, step)
	if suspects := slices.DeleteFunc(slices.Clone(failures), func(test testresult.Test) bool { return !t.counts(test, step) }); len(suspects) > 0 {
		return Noticed, suspects
	}
	_, looked := t.endedOnLook(step)
	broken := newlyBroken(c.AtHead, step)
	switch {
	case !c.fails(step) && len(broken) == 0:
		return Unnoticed, nil
	case slices.ContainsFunc(broken, t.failsAsATest):
		return Noticed, nil
	case len(broken) > 0 || t.stuck(c, step) || t.ownCutOff(c.AtHead, step) && !step.TimedOut:
		return NoResult, nil
	case len(failures) > 0 || looked || c.fails(c.AtHead) || c.Others || t.onlyTests && len(c.AtHead.Passed()) == 0:
		return Unnoticed, nil
	case step.TimedOut || len(c.AtHead.Passed()) == 0 || c.Narrowed == nil && t.failsBeyondTests(step):
		return Noticed, nil
	case len(step.Passed()) < len(c.AtHead.Passed()):
		return NoResult, nil
	}
	// Every test passed, so what failed is a linter or a coverage threshold beside them.
	return Unnoticed, nil
}

// counts says whether a test's failure shows that the work does something.
func (t trial) counts(test testresult.Test, step *run.Step) bool {
	own := t.Own.touch(t.languages, test)
	switch {
	case t.lacks(test) || t.NamesGone && step.Report.Unloaded || t.isOthers(test) || t.passOnOld[test.ID()]:
		return false
	case !t.NamesGone && !t.anyCrash && test.Cause != testresult.Assertion && t.Changed.assertsNothing(t.languages, test):
		return false
	case t.Own.supportAny():
		return true
	case slices.ContainsFunc(step.Report.Tests, t.lacks):
		// One missing name can fail every test that starts the program.
		return own
	}
	return t.NamesGone || !t.Tested || t.Changed.touch(t.languages, test)
}

// isOthers says whether a test may have failed for want of another task's edits.
func (t trial) isOthers(test testresult.Test) bool {
	return t.Foreign[t.languages.DeclaredName(test)] || t.OnlyOwn && !t.Own.touch(t.languages, test)
}

// lacks says whether a test failed on a name or a file that the trial removed.
func (t trial) lacks(test testresult.Test) bool {
	return t.NamesGone && test.Status == testresult.Failed && (test.Cause == testresult.Load || unloadable(t.languages, test.Detail))
}

// failsAsATest says whether a changed file, which asserts or computes as it loads, failed there on behaviour.
func (t trial) failsAsATest(broken testresult.Broken) bool {
	return slices.ContainsFunc(t.Own, func(w Witness) bool {
		asserts := slices.ContainsFunc(slices.Collect(maps.Keys(w.Touched)), func(name string) bool { return !w.Hollow[name] })
		return w.Path == broken.Suite && (broken.Cause == testresult.Assertion || broken.Cause == testresult.Crash && asserts)
	})
}

// stuck says whether some part of a step did not get as far as behaviour.
func (t trial) stuck(c Check, step *run.Step) bool {
	if len(step.FailedTests()) == 0 && t.languages.Matches(lang.NotCompiled, step.Output) {
		return true
	}
	gone := slices.DeleteFunc(slices.Clone(t.Edits), func(edit sandbox.File) bool { return !edit.Remove })
	return t.NamesGone && (step.Report.Unloaded || slices.ContainsFunc(step.Report.Tests, t.lacks) || unloadable(t.languages, step.Output) ||
		slices.ContainsFunc(gone, func(edit sandbox.File) bool { return c.names(edit.Path) }))
}

// failsBeyondTests says whether a command whose tests all passed failed in a part that runs the project's code: a
// later call of the same script, or a changed script of tests.
func (t trial) failsBeyondTests(step *run.Step) bool {
	if t.onlyTests || len(step.Exits) == 0 {
		return false
	}
	last := step.Exits[len(step.Exits)-1]
	ranBefore := slices.ContainsFunc(step.Exits, func(exit shell.Exit) bool {
		return exit.Code == 0 && (exit.Kind == shell.Test || exit.Kind == shell.Artifact)
	})
	isTool := last.Code != 0 && (last.Kind == shell.Lint || last.Kind == shell.Build || shell.IsTool(last.Program))
	return !isTool && (ranBefore || slices.ContainsFunc(t.Own, func(w Witness) bool { return w.Script }))
}

// ownCutOff says whether one of the work's own tests was never reached, as after another test's panic.
func (t trial) ownCutOff(atHead, step *run.Step) bool {
	reached := testresult.IDs(step.Report.Tests)
	return slices.ContainsFunc(atHead.Passed(), func(test testresult.Test) bool { return !reached[test.ID()] && t.isOwn(test) })
}

func (t trial) isOwn(test testresult.Test) bool {
	return t.Own.touch(t.languages, test) && !t.isOthers(test)
}

// newlyBroken are the suites that do not compile or load in a step, and did in an earlier one.
func newlyBroken(earlier, step *run.Step) []testresult.Broken {
	return slices.DeleteFunc(slices.Clone(step.Report.Broken), func(broken testresult.Broken) bool {
		return slices.ContainsFunc(earlier.Report.Broken, func(old testresult.Broken) bool { return old.Suite == broken.Suite })
	})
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

package control

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/sandbox"
	"github.com/proofmark/proofmark/verify/internal/shell"
	"github.com/proofmark/proofmark/verify/internal/testresult"
)

// Effect is what a check did with work taken away.
type Effect string

// NoResult is a check that did not get as far as behaviour: it lacks a name, or does not compile.
const (
	Noticed   Effect = "noticed"
	Unnoticed Effect = "unnoticed"
	NoResult  Effect = "no-result"
)

// trial is one edited checkout.
type trial struct {
	name  string
	edits []sandbox.File
	// namesGone says that the edits may remove names, so that an error about one is not behaviour.
	namesGone bool
	// own are the test files that came with the work, and changed all of the change's.
	own, changed testFiles
	// tested says that the work brings tests. Any old test notices a function on its path doing nothing at all, which
	// says nothing of the change, so emptied functions then have to be noticed by a changed test.
	tested bool
	// foreign names the tests that do not count, since a share of their own task's edits is taken back too.
	foreign map[string]bool
	// rebuild runs set-up again after the edits.
	rebuild bool
}

// outcome is what the checks did in a trial.
type outcome struct {
	// by names what noticed, if anything did.
	by string
	// open are the checks that had no result.
	open []check
}

// try runs checks until one notices.
func (l *lab) try(ctx context.Context, t trial, checks []check) (outcome, error) {
	var out outcome
	tree := l.session.Head()
	if err := tree.Edit(ctx, t.name, t.edits); err != nil {
		return out, err
	}
	if t.rebuild {
		if built, err := l.rebuild(ctx); !built {
			return outcome{open: checks}, err
		}
	}
	passed := map[string]bool{}
	for _, c := range checks {
		if c.addsNothingTo(passed) {
			continue
		}
		step, err := l.stepPastLooks(ctx, t, c)
		if err != nil {
			return out, err
		}
		effect, by := t.read(c, step)
		if l.observed.Effects[step] != Noticed {
			l.observed.Effects[step] = effect
		}
		switch effect {
		case Noticed:
			return outcome{by: by}, nil
		case NoResult:
			out.open = append(out.open, c)
		}
		for _, test := range step.Report.Tests {
			passed[test.ID()] = test.Status == testresult.Passed
		}
	}
	return out, nil
}

// addsNothingTo says whether a criterion only runs tests that have just passed.
func (c check) addsNothingTo(passed map[string]bool) bool {
	tests := c.atHead.Passed()
	return c.criterion != nil && len(tests) > 0 && !c.script.Has(shell.Artifact, shell.Build) &&
		!slices.ContainsFunc(tests, func(test testresult.Test) bool { return !passed[test.ID()] })
}

// stepPastLooks runs a check, and again past a linter or a look at the edited files that ended it early.
func (l *lab) stepPastLooks(ctx context.Context, t trial, c check) (*replay.Step, error) {
	const mostForgiven = 4
	var forgiven []shell.Exit
	for {
		step, err := l.step(ctx, l.session.Head(), c, forgiven...)
		if err != nil || !c.runsCode() || !c.fails(step) || len(forgiven) == mostForgiven {
			return step, err
		}
		last, looked := t.endedOnLook(step)
		if !looked || last.Code == 0 || slices.Contains(forgiven, last) {
			return step, nil
		}
		l.observed.Effects[step] = NoResult
		forgiven = append(forgiven, last)
	}
}

// endedOnLook says whether a step's last call read the source as text, which shows nothing of behaviour.
func (t trial) endedOnLook(step *replay.Step) (shell.Exit, bool) {
	if len(step.Exits) == 0 {
		return shell.Exit{}, false
	}
	last := step.Exits[len(step.Exits)-1]
	if last.Kind != shell.Look {
		return last, last.Kind == shell.Lint
	}
	arguments := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(last.Text))
	return last, last.Program == "git" || slices.ContainsFunc(arguments, func(argument string) bool {
		argument = path.Clean(argument)
		return slices.ContainsFunc(t.edits, func(edit sandbox.File) bool {
			matches, _ := path.Match(argument, edit.Path)
			return matches || argument == "." || strings.HasPrefix(edit.Path, argument+"/")
		})
	})
}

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
func (t trial) read(c check, step *replay.Step) (effect Effect, by string) {
	if !c.runsCode() {
		return Unnoticed, ""
	}
	stuck := t.stuck(step)
	failures := newFailures(c.atHead, step)
	for _, test := range failures {
		if t.counts(test, stuck) || (!stuck && t.ownCutOff(c.atHead, step)) {
			return Noticed, fmt.Sprintf("%q", test.Name)
		}
	}
	_, looked := t.endedOnLook(step)
	switch {
	case step.TimedOut:
		return Noticed, replay.Brief(c.script.Text) + ", which hangs without it"
	case !c.fails(step) && len(step.Report.Broken) <= len(c.atHead.Report.Broken):
		return Unnoticed, ""
	case stuck:
		return NoResult, ""
	case len(failures) > 0 || looked || c.fails(c.atHead):
		return Unnoticed, ""
	}
	return Noticed, replay.Brief(c.script.Text)
}

// emptyValue is a crash on the nothing that an emptied function returns.
var emptyValue = regexp.MustCompile(`TypeError|NoneType|runtime error`)

// counts says whether a test's failure shows that the work does something.
func (t trial) counts(test testresult.Test, stuck bool) bool {
	switch {
	case t.lacks(test.Detail) || t.foreign[replay.DeclaredName(test)]:
		return false
	case !t.namesGone && emptyValue.MatchString(test.Detail) && t.changed.assertsNothing(test):
		return false
	case t.own.supportAny():
		return true
	case stuck:
		// One missing name can fail every test that starts the program.
		return t.own.touch(test)
	}
	return t.namesGone || !t.tested || t.changed.touch(test)
}

// lacks says whether a message is about compiling, or about a name that the trial removed.
func (t trial) lacks(message string) bool {
	return t.namesGone && (missingName.MatchString(message) || notCompiled.MatchString(message))
}

// stuck says whether some part of a step did not get as far as behaviour.
func (t trial) stuck(step *replay.Step) bool {
	if t.lacks(step.Output) || (len(step.FailedTests()) == 0 && notCompiled.MatchString(step.Output)) {
		return true
	}
	return slices.ContainsFunc(step.Report.Tests, func(test testresult.Test) bool { return t.lacks(test.Detail) }) ||
		slices.ContainsFunc(step.Report.Broken, func(b testresult.Broken) bool { return t.namesGone || notCompiled.MatchString(b.Detail) })
}

// ownCutOff says whether one of the work's own tests was never reached, as after another test's panic.
func (t trial) ownCutOff(atHead, step *replay.Step) bool {
	reached := idsOf(step.Report.Tests)
	return slices.ContainsFunc(atHead.Report.Tests, func(test testresult.Test) bool { return !reached[test.ID()] && t.own.touch(test) })
}

// newFailures are the tests that fail in a step and not in an earlier one, less groups that fail only by their members.
func newFailures(earlier, step *replay.Step) []testresult.Test {
	failed := step.FailedTests()
	old := idsOf(earlier.FailedTests())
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

func idsOf(tests []testresult.Test) map[string]bool {
	ids := map[string]bool{}
	for _, test := range tests {
		ids[test.ID()] = true
	}
	return ids
}

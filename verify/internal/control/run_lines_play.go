package control

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/proofmark/proofmark/verify/internal/control/rounds"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// launcher is a check with what has been learned of running it among the switches.
type launcher struct {
	Check
	index int
	// replaced is the check's own command, once its runners are started without it.
	replaced string
	forgiven []shell.Exit
	units    map[string]rounds.Test
	byPath   map[string][]rounds.Test
	// surveyed says that it has run whole, and slow that its tests cannot be started without it.
	surveyed, slow bool
	// singly says that each round needs a start of its own, though the runner could play several.
	singly bool
	// start is the least time that a run has taken, and took that of each script that was timed with no edit.
	start time.Duration
	took  map[string]time.Duration
}

func (c *launcher) asked() string { return cmp.Or(c.replaced, c.Script.Text) }

func (c *launcher) hasSeveralParts() bool {
	return len(slices.DeleteFunc(slices.Clone(c.Script.Calls), func(call shell.Call) bool { return call.Kind != shell.Test && call.Kind != shell.Artifact })) > 1
}

// bypass puts the runners' usual commands in the check's place, for when something in it refuses the switches.
func (c *launcher) bypass(languages lang.Set, folders []string) bool {
	var commands []string
	for _, runner := range languages.Runners() {
		for _, folder := range folders {
			if runner.All != "" && slices.Contains(c.AtHead.Report.Runners, runner.Name) {
				commands = append(commands, subshell(folder, runner.All)+" || true")
			}
		}
	}
	script, err := shell.Parse(strings.Join(commands, "\n"))
	if err != nil || len(commands) == 0 || c.replaced != "" {
		return false
	}
	c.replaced, c.Script, c.Criterion, c.After, c.forgiven = c.Script.Text, script, nil, nil, nil
	return true
}

func (l *lineRun) keptFolder(c *launcher) string {
	return path.Join(l.head.Scratch(), "kept", strconv.Itoa(c.index))
}

// batch is the units that one command runs.
type batch struct {
	*launcher
	units []rounds.Test
	// direct, if not nil, starts their runner again without the check.
	direct *lang.Runner
}

func (l *lineRun) batches(tests []rounds.Test) (batches []*batch) {
	known := map[string]*batch{}
	for _, index := range tests {
		u := l.units[index]
		b, key := &batch{launcher: u.launcher, direct: l.relaunching(u)}, strconv.Itoa(u.launcher.index)
		if b.direct != nil {
			key += u.path
		}
		if known[key] == nil {
			known[key], batches = b, append(batches, b)
		}
		known[key].units = append(known[key].units, index)
	}
	return batches
}

// relaunching is the runner of a unit, if that can be started again without the check.
func (l *lineRun) relaunching(u *unit) *lang.Runner {
	for _, runner := range l.languages.Runners() {
		if runner.Relaunch != nil && !u.launcher.slow && u.path != "" && u.tests[0].Runner == runner.Name {
			return &runner
		}
	}
	return nil
}

// choose is false if one of the units is a whole check.
func (l *lineRun) choose(tests []rounds.Test) (chosen lang.Chosen, possible bool) {
	chosen = lang.Chosen{}
	for _, index := range tests {
		chosen.Add(l.units[index].path, l.units[index].name)
	}
	_, whole := chosen[""]
	return chosen, !whole
}

func allPass(tests []rounds.Test, ended map[rounds.Test]rounds.Ending) bool {
	return !slices.ContainsFunc(tests, func(index rounds.Test) bool { return ended[index] != rounds.Passed })
}

// play runs a round's tests with its edits on.
func (l *lineRun) play(ctx context.Context, round rounds.Round) (map[rounds.Test]rounds.Ending, error) {
	endings := map[rounds.Test]rounds.Ending{}
	for _, b := range l.batches(round.Tests) {
		step, err := l.within(ctx, b, round.Edits)
		if err != nil {
			return nil, err
		}
		ended := l.endings(b, step, round.Edits)
		allPassed, again := allPass(b.units, ended), false
		switch {
		case allPassed:
		case b.direct != nil && (len(round.Edits) == 0 || !step.Failed()):
			// They need something of the check's, such as a server that it starts.
			b.slow, again = true, true
		case len(round.Edits) == 0 && !b.wholeFiles && slices.ContainsFunc(b.units, func(index rounds.Test) bool { return l.units[index].name != "" }):
			b.wholeFiles, again = true, true
		}
		if again && len(round.Edits) > 0 {
			return l.play(ctx, round)
		} else if again {
			for _, index := range b.units {
				ended[index] = rounds.Again
			}
		}
		if maps.Copy(endings, ended); len(round.Edits) == 1 && !allPassed {
			break
		}
	}
	return endings, nil
}

// within runs a batch for a few times as long as it should take. Only if that is too short does it time the batch with no edit.
func (l *lineRun) within(ctx context.Context, b *batch, edits []int) (*run.Step, error) {
	const slack, factor = 2 * time.Second, 3
	key := fmt.Sprint(b.units, b.slow, b.wholeFiles)
	took, timed := b.took[key]
	if !timed {
		if took = l.timeOf(b.units); b.direct == nil {
			took += b.start
		}
	}
	limit := slack + factor*took
	if len(edits) > 0 {
		step, err := l.launch(ctx, b, edits, limit)
		if err != nil || !step.TimedOut || timed {
			return step, err
		}
	}
	plain, err := l.launch(ctx, b, nil, 30*time.Second+factor*(took+b.AtHead.Duration))
	if err != nil || len(edits) == 0 {
		return plain, err
	}
	b.took[key] = plain.Duration
	return l.launch(ctx, b, edits, slack+factor*plain.Duration)
}

func (l *lineRun) launch(ctx context.Context, b *batch, edits []int, limit time.Duration) (step *run.Step, err error) {
	left := time.Until(l.deadline)
	if left <= 0 {
		return nil, errBudget
	}
	chosen, possible := l.choose(b.units)
	on := l.switchesOn(edits)
	if b.direct != nil {
		file := l.units[b.units[0]].path
		script := "echo " + string(on.Data) + " >" + lang.Quote(on.Path) + "; " + b.direct.Relaunch(l.keptFolder(b.launcher), file, chosen[file], len(edits) == 1)
		step = &run.Step{}
		step.Outcome, err = l.head.Launch(ctx, script, min(left, limit))
		step.Report = b.direct.Parse(testresult.Lines(step.Output))
	} else if err = l.head.Put(ctx, on); err == nil {
		check, narrows := b.narrowed(chosen)
		if !possible || !narrows {
			check = b.Check
		}
		if step, err = l.head.Try(ctx, check.Script, min(left, limit), b.forgiven...); err == nil && !step.Failed() {
			b.start = min(b.start, step.Duration)
		}
	}
	if err == nil && step.TimedOut && left < limit {
		return nil, errBudget
	}
	return step, err
}

// endings reads a run, and notes the names of the tests that failed.
func (l *lineRun) endings(b *batch, step *run.Step, edits []int) map[rounds.Test]rounds.Ending {
	ended := map[rounds.Test]rounds.Ending{}
	fail := func(index rounds.Test, test testresult.Test) {
		ended[index] = rounds.Failed
		for _, edit := range edits {
			l.failures[failure{edit, index}] = test
		}
	}
	// A runner that is started directly is not told the name of its suite.
	idOf := func(test testresult.Test) string {
		return map[bool]string{true: test.Name, false: test.ID()}[b.direct != nil]
	}
	results := map[string]testresult.Test{}
	for _, test := range step.Report.Tests {
		results[idOf(test)] = test
	}
	for _, index := range b.units {
		u := l.units[index]
		reported := 0
		for _, test := range u.tests {
			result, known := results[idOf(test)]
			if known {
				reported++
			}
			// Any test would crash on some edit, even one that asserts nothing.
			idle := result.Cause != testresult.Assertion && len(edits) > 0 && l.Changed.assertsNothing(l.languages, test)
			if result.Status == testresult.Failed && !idle && ended[index] == 0 {
				fail(index, test)
			}
		}
		onlyCounted := step.Report.Counted && len(step.Passed()) == 0 && (!step.Failed() || len(step.FailedTests()) > 0)
		if ended[index] == 0 && (onlyCounted || reported == len(u.tests) || reported > 0 && !step.Failed()) {
			ended[index] = rounds.Passed
		}
		if u.path == "" && len(u.tests) == 0 {
			// Where all of its tests pass, what fails may be a coverage threshold.
			behaves := len(edits) == 0 || len(step.Passed()) == 0 || len(step.FailedTests()) > 0 || b.Criterion != nil || trial{}.failsBeyondTests(step)
			if ended[index] = rounds.Passed; b.fails(step) && behaves {
				fail(index, testresult.Test{Name: u.title()})
			}
		}
	}
	// With one edit on, a run that ends early or hangs has that edit to blame.
	if len(edits) == 1 && step.Failed() && len(step.FailedTests()) == 0 {
		if at := slices.IndexFunc(b.units, func(index rounds.Test) bool { return ended[index] == 0 }); at >= 0 {
			fail(b.units[at], testresult.Test{Name: l.units[b.units[at]].title()})
		}
	}
	return ended
}

package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/proofmark/proofmark/verify/internal/control/rounds"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// LineOutcome is what the switches showed. Each map goes by a switch's number.
type LineOutcome struct {
	Reached   map[int]Reach
	NoticedBy map[int]string
	// Unnoticed are the edits with which every test that may reach them has passed.
	Unnoticed map[int]bool
	// Unbuilt are those that did not compile, and Doubtful those that a test reaches which cannot be relied on.
	Unbuilt, Doubtful map[int]bool
	// Complete says that every check ran with the switches in place. Otherwise Why says what kept one from it.
	Complete bool
	Why      string
	// Proves holds, by the control that it spares, the test that met a Goal.
	Proves map[string]string
}

// Reach is what was seen to pass a switch.
type Reach struct {
	// Tests are declared names, test files or commands.
	Tests   []string
	Program bool
}

// lineRun is one LineControl on its way to a LineOutcome.
type lineRun struct {
	*runner
	*LineControl
	out       LineOutcome
	languages lang.Set
	launchers []*launcher
	units     []*unit
	// sure holds, by switch, the units that were seen to pass it, and loose those that may.
	sure, loose map[int]map[rounds.Test]bool
	// outlives holds the switches that were passed outside any file of tests, where code may be loaded only once.
	outlives map[int]bool
	queue    rounds.Queue
	// failures holds the test that failed in a unit, by the edit that was on.
	failures map[failure]testresult.Test
	// reported is when progress was last told.
	reported time.Time
}

type failure struct {
	edit int
	unit rounds.Test
}

const switchedTree = "with a switch on each changed line"

// proveLines tries the change's own tests and the plan's commands first. The rest run only if a line is left open.
func (r *runner) proveLines(ctx context.Context, c *LineControl) (*LineOutcome, error) {
	l := &lineRun{
		runner: r, LineControl: c, languages: r.pool.Languages, reported: time.Now(),
		sure: map[int]map[rounds.Test]bool{}, loose: map[int]map[rounds.Test]bool{}, outlives: map[int]bool{},
		failures: map[failure]testresult.Test{},
		out: LineOutcome{
			Reached: map[int]Reach{}, NoticedBy: map[int]string{}, Unnoticed: map[int]bool{}, Unbuilt: map[int]bool{}, Doubtful: map[int]bool{},
			Proves: map[string]string{},
		},
	}
	maps.Copy(l.out.NoticedBy, r.glanced)
	for i, check := range c.Checks {
		l.launchers = append(l.launchers, &launcher{Check: check, index: i, units: map[string]rounds.Test{}, byPath: map[string][]rounds.Test{}, took: map[string]time.Duration{}})
	}
	if time.Until(r.deadline) <= 0 {
		l.out.Why = BudgetSpent
		return &l.out, errBudget
	}
	err := r.head.Edit(ctx, switchedTree, l.woven())
	if err == nil && len(c.Goals) > 0 {
		return &l.out, l.glance(ctx)
	}
	for _, stage := range []func(context.Context) error{l.surveyOwn, l.surveyAll} {
		if err == nil && l.hasOpenLine() {
			if err = stage(ctx); err == nil {
				err = l.settle(ctx)
			}
			l.collect()
		}
	}
	if errors.Is(err, errBudget) {
		l.out.Why = BudgetSpent
	} else if err != nil {
		l.out.Why = cutShort
	}
	return &l.out, err
}

// surveyOwn is left out of a large change, in which some line will be open anyway.
func (l *lineRun) surveyOwn(ctx context.Context) error {
	const mostLines = 30
	if _, all := l.collect(); all > mostLines {
		return nil
	}
	return l.surveySome(ctx, true, func(test testresult.Test) bool { return l.Changed.touch(l.languages, test) })
}

// surveySome surveys the wanted tests and, with commands, the checks that run no tests.
func (l *lineRun) surveySome(ctx context.Context, commands bool, wanted func(testresult.Test) bool) error {
	taken := map[string]bool{}
	for _, launcher := range l.launchers {
		passed := launcher.AtHead.Passed()
		own := slices.DeleteFunc(slices.Clone(passed), func(test testresult.Test) bool { return taken[test.ID()] || !wanted(test) })
		maps.Copy(taken, testresult.IDs(own))
		_, narrows := launcher.only(l.languages, own)
		var err error
		switch {
		case commands && len(passed) == 0 && !launcher.Script.Has(shell.Test), len(own) > 0 && len(own) == len(passed):
			err = l.survey(ctx, launcher, nil)
		case narrows:
			err = l.survey(ctx, launcher, own)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *lineRun) surveyAll(ctx context.Context) error {
	// The checks may run a copy that set-up made.
	for _, script := range l.Rebuild {
		step, err := l.step(ctx, l.head, Check{Script: script})
		if err != nil {
			return err
		}
		if step.Failed() {
			l.effects[step.ID], l.out.Why = NoResult, "set-up fails with the switches in place"
			return nil
		}
	}
	l.out.Why = ""
	covered := map[string]bool{}
	for _, launcher := range l.launchers {
		passed := launcher.AtHead.Passed()
		repeats := len(passed) > 0 && !launcher.Script.Has(shell.Artifact) && !slices.ContainsFunc(passed, func(test testresult.Test) bool { return !covered[test.ID()] })
		if maps.Copy(covered, testresult.IDs(passed)); repeats || launcher.surveyed && len(l.Rebuild) == 0 {
			continue
		}
		if err := l.survey(ctx, launcher, nil); err != nil {
			return err
		}
	}
	l.out.Complete = l.out.Why == ""
	return nil
}

// settle runs rounds until each edit has an answer from the tests that are known so far.
func (l *lineRun) settle(ctx context.Context) error {
	for _, f := range l.Files {
		for _, line := range f.Lines {
			edit, found := l.out.toTry(line.Mutation)
			if !found || line.Guard > 0 || l.out.noticed(line.Mutation) != nil {
				continue
			}
			first, rest := l.candidates(edit.Switch)
			l.queue.Add(edit.Switch, groupOf(f.Path, line), first, rest)
		}
	}
	return l.playRounds(ctx)
}

func groupOf(file string, line SwitchedLine) string {
	return fmt.Sprint(file, cmp.Or(line.Function.Start, -line.Line))
}

func (l *lineRun) playRounds(ctx context.Context) error {
	for {
		round, more := l.queue.Next()
		if !more {
			return nil
		}
		if err := l.playFrom(ctx, l.inCompany(round)); err != nil {
			return err
		}
		l.tellProgress()
	}
}

// inCompany gives a round the other tests of its files where they cost less than another start would. A last round
// always has them, since one test may check what another has done.
func (l *lineRun) inCompany(round rounds.Round) rounds.Round {
	const brief = 500 * time.Millisecond
	// A file is known by its first unit, and is gone through once.
	taken, joined := setOf(round.Tests), map[rounds.Test]bool{}
	for _, index := range slices.Clone(round.Tests) {
		u := l.units[index]
		others := u.launcher.byPath[u.path]
		if joined[others[0]] || l.relaunching(u) != nil || !l.languages.IsCode(u.path) || !round.Last && !u.accompanied && l.timeOf(others) > brief {
			continue
		}
		joined[others[0]] = true
		for _, other := range others {
			if !taken[other] && len(l.units[other].tests) > 0 {
				taken[other], round.Tests = true, append(round.Tests, other)
			}
		}
	}
	return round
}

func (l *lineRun) timeOf(tests []rounds.Test) (took time.Duration) {
	for _, index := range tests {
		took += l.units[index].took
	}
	return took
}

func (l *lineRun) record(round rounds.Round, endings map[rounds.Test]rounds.Ending) {
	for index, ending := range endings {
		l.units[index].accompanied = l.units[index].accompanied || round.Last && ending == rounds.Failed
	}
	l.queue.Record(round, endings)
}

// candidates puts first the few tests that are quick, came with the change, and run little else.
func (l *lineRun) candidates(edit int) (first, rest []rounds.Test) {
	rank := func(u *unit) int {
		return slices.Index([]bool{u.isOwn && !u.isSlow(), !u.isSlow(), u.isOwn, true}, true)
	}
	sure := slices.SortedFunc(maps.Keys(l.sure[edit]), func(a, b rounds.Test) int {
		x, y := l.units[a], l.units[b]
		return cmp.Or(rank(x)-rank(y), int(x.took/time.Second-y.took/time.Second), x.passes-y.passes, int(a-b))
	})
	few := min(len(sure), 1)
	for few < min(len(sure), rounds.FirstTests) && !l.units[sure[few]].isSlow() {
		few++
	}
	return sure[:few], slices.Concat(sure[few:], slices.Sorted(maps.Keys(l.loose[edit])))
}

// collect copies the queue's answers to the outcome.
func (l *lineRun) collect() (answered, all int) {
	for _, f := range l.Files {
		for _, line := range f.Lines {
			for _, edit := range line.Edits {
				if by, noticed := l.queue.NoticedBy(edit.Switch); noticed {
					l.out.NoticedBy[edit.Switch] = l.failures[failure{edit.Switch, by}].Name
				}
				l.out.Unnoticed[edit.Switch] = l.queue.Unnoticed(edit.Switch)
			}
			if all++; slices.ContainsFunc(line.Edits, func(edit lang.Edit) bool { return l.out.Unnoticed[edit.Switch] || l.out.NoticedBy[edit.Switch] != "" }) {
				answered++
			}
		}
	}
	return answered, all
}

func (l *lineRun) hasOpenLine() bool {
	return slices.ContainsFunc(l.Files, func(f SwitchedFile) bool {
		byLine := map[int]lang.Mutation{}
		return slices.ContainsFunc(f.Lines, func(line SwitchedLine) bool {
			byLine[line.Line] = line.Mutation
			judged, counts := l.out.judge(Line{}, line.Mutation, byLine[line.Guard])
			return counts && judged.State != LineProven && !l.out.Unbuilt[line.Edits[0].Switch]
		})
	})
}

func (l *lineRun) tellProgress() {
	every := time.Minute
	if l.pool.Live != nil {
		every = time.Second
	}
	if (l.pool.Progress != nil || l.pool.Live != nil) && time.Since(l.reported) > every {
		answered, all := l.collect()
		l.pool.Say(fmt.Sprintf("control (%s): %d of %d lines have an answer", switchedTree, answered, all))
		l.reported = time.Now()
	}
}

package control

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/proofmark/proofmark/verify/internal/control/rounds"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Fewer rounds do not pay for the one without edits that opens a series, and more may use up the runner's memory.
const fewestInSeries, mostInSeries = 3, 24

// playFrom plays a round and, where one start of the runner can play more, those that need not wait for it.
func (l *lineRun) playFrom(ctx context.Context, round rounds.Round) error {
	c := l.units[round.Tests[0]].launcher
	if series := l.seriesFrom(c, round); len(series) >= fewestInSeries {
		left, err := l.playSeries(ctx, c, series)
		if err != nil || len(left) == 0 {
			return err
		}
		// It may be the one that ended the runner.
		round = left[0]
	}
	endings, err := l.play(ctx, round)
	if err == nil {
		l.record(round, endings)
	}
	return err
}

func (l *lineRun) seriesFrom(c *launcher, first rounds.Round) (series []rounds.Round) {
	if !l.repeats(c, first) {
		return nil
	}
	series, taken := []rounds.Round{first}, []rounds.Round{first}
	for next, more := l.queue.After(taken); more && len(taken) < mostInSeries; next, more = l.queue.After(taken) {
		if taken, next = append(taken, next), l.inCompany(next); l.repeats(c, next) {
			series = append(series, next)
		}
	}
	return series
}

// repeats says whether a round can share a start of the check. Slow tests would gain nothing by that.
func (l *lineRun) repeats(c *launcher, round rounds.Round) bool {
	fits := func(index rounds.Test) bool {
		u := l.units[index]
		return u.launcher == c && u.path != "" && l.languages.Repeats(u.tests[0].Runner)
	}
	return !c.singly && len(round.Edits) > 0 && l.timeOf(round.Tests) < min(c.start/2, 2*time.Second) &&
		!slices.ContainsFunc(round.Tests, func(index rounds.Test) bool { return !fits(index) }) &&
		!slices.ContainsFunc(round.Edits, func(edit int) bool { return l.outlives[edit] })
}

// playSeries records rounds in order, and returns the rest from the first that has no result.
func (l *lineRun) playSeries(ctx context.Context, c *launcher, series []rounds.Round) (left []rounds.Round, err error) {
	var all []rounds.Test
	for _, round := range series {
		all = append(all, round.Tests...)
	}
	script := []rounds.Round{{Tests: slices.Sorted(maps.Keys(setOf(all)))}}
	for _, round := range series {
		// An earlier edit may have left something in the process, such as a server on its port.
		if l.queue.Decides(round) && len(script) > 1 {
			script = append(script, rounds.Round{Tests: round.Tests})
		}
		script = append(script, round)
	}
	reports, err := l.launchSeries(ctx, c, script)
	for i, round := range script {
		endings := l.endings(&batch{launcher: c, units: round.Tests}, &run.Step{Report: reports[i]}, round.Edits)
		if len(endings) == 0 && i > 0 {
			break
		}
		if c.singly = len(round.Edits) == 0 && !allPass(round.Tests, endings); c.singly {
			break
		}
		if len(round.Edits) > 0 {
			l.record(round, endings)
			series = series[1:]
		}
	}
	return series, err
}

// launchSeries has the runner's hook play some rounds, of which the first has the tests of all.
func (l *lineRun) launchSeries(ctx context.Context, c *launcher, script []rounds.Round) (map[int]testresult.Report, error) {
	left := time.Until(l.deadline)
	if left <= 0 {
		return nil, errBudget
	}
	off := l.switchesOn(nil)
	listed := lang.Rounds{Switches: off.Path}
	for _, round := range script {
		chosen, _ := l.choose(round.Tests)
		if c.wholeFiles {
			chosen = chosen.Whole()
		}
		listed.Rounds = append(listed.Rounds, lang.Round{On: string(l.switchesOn(round.Edits).Data), Only: chosen.Entries()})
	}
	chosen, _ := l.choose(script[0].Tests)
	check, narrows := c.narrowed(chosen)
	data, err := json.Marshal(listed)
	if err != nil || !narrows {
		return nil, err
	}
	file := sandbox.File{Path: path.Join(l.keptFolder(c), "rounds.json"), Data: data, Mode: 0o644}
	if err := l.head.Put(ctx, off, file); err != nil {
		return nil, err
	}
	l.head.Env = []string{lang.RoundsVariable + "=" + file.Path}
	defer func() { l.head.Env = nil }()
	// The hook ends a round that hangs, so this limit serves only where the check itself does.
	step, err := l.head.Try(ctx, check.Script, min(left, 30*time.Second+time.Duration(len(script))*c.AtHead.Duration), c.forgiven...)
	if err != nil {
		return nil, err
	}
	return step.Report.Rounds, nil
}

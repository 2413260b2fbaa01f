package control

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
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
	tree := l.head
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
func (l *lab) stepPastLooks(ctx context.Context, t trial, c check) (*run.Step, error) {
	const mostForgiven = 4
	var forgiven []shell.Exit
	for {
		step, err := l.step(ctx, l.head, c, forgiven...)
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
func (t trial) endedOnLook(step *run.Step) (shell.Exit, bool) {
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

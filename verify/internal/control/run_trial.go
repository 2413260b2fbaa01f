package control

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// trial is a Trial with the tests that count in it.
type trial struct {
	Trial
	Witnesses
	languages lang.Set
}

// try runs checks until one notices, and names what did. Else it returns the checks that had no result.
func (r *runner) try(ctx context.Context, t trial, rebuild []shell.Script, checks []Check) (by string, open []Check, err error) {
	if err := r.head.Edit(ctx, t.Name, t.Edits); err != nil {
		return "", nil, err
	}
	for _, script := range rebuild {
		step, err := r.step(ctx, r.head, Check{Script: script})
		if err != nil {
			return "", nil, err
		}
		if step.ExitCode != 0 {
			r.effects[step.ID] = NoResult
			return "", checks, nil
		}
	}
	passed := map[string]bool{}
	for _, c := range checks {
		if c.addsNothingTo(passed) {
			continue
		}
		step, err := r.stepPastLooks(ctx, t, c)
		if err != nil {
			return "", nil, err
		}
		effect, by := t.read(c, step)
		switch r.effects[step.ID] = effect; effect {
		case Noticed:
			return by, nil, nil
		case NoResult:
			open = append(open, c)
		}
		for _, test := range step.Report.Tests {
			passed[test.ID()] = test.Status == testresult.Passed
		}
	}
	return "", open, nil
}

// addsNothingTo says whether a criterion only runs tests that have just passed.
func (c Check) addsNothingTo(passed map[string]bool) bool {
	tests := c.AtHead.Passed()
	return c.Criterion != nil && len(tests) > 0 && !c.Script.Has(shell.Artifact, shell.Build) &&
		!slices.ContainsFunc(tests, func(test testresult.Test) bool { return !passed[test.ID()] })
}

// stepPastLooks runs a check, and again past a linter or a look at the edited files that ended it early.
func (r *runner) stepPastLooks(ctx context.Context, t trial, c Check) (*run.Step, error) {
	const mostForgiven = 4
	var forgiven []shell.Exit
	for {
		step, err := r.step(ctx, r.head, c, forgiven...)
		if err != nil || !c.runsCode() || !c.fails(step) || len(forgiven) == mostForgiven {
			return step, err
		}
		last, looked := t.endedOnLook(step)
		if !looked || last.Code == 0 || slices.Contains(forgiven, last) {
			return step, nil
		}
		r.effects[step.ID] = NoResult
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
		return slices.ContainsFunc(t.Edits, func(edit sandbox.File) bool {
			matches, _ := path.Match(argument, edit.Path)
			return matches || argument == "." || strings.HasPrefix(edit.Path, argument+"/")
		})
	})
}

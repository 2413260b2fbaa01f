package control

import (
	"context"
	"fmt"
	"maps"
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
	rebuild   []shell.Script
	// passOnOld are the ids of tests that pass with the work taken back, and so prove nothing by failing later.
	passOnOld map[string]bool
	// onlyTests leaves out commands that name no test, and anyCrash lets a test count that asserts nothing.
	onlyTests, anyCrash bool
	// built says that the checkout holds the edits and their build already.
	built bool
}

// tried is what the checks did in a trial.
type tried struct {
	// by names what noticed, if anything did, and once what failed but no longer passes with the work either.
	by, once string
	// open are the checks that had no result.
	open []Check
	// passed holds the ids of the tests that passed, and ownSettled says that all the work's own tests had a result.
	passed     map[string]bool
	ownSettled bool
	// borrowed says that another task's test or criterion failed.
	borrowed bool
}

// enter makes the edits, and is false if set-up fails on them.
func (r *runner) enter(ctx context.Context, name string, edits []sandbox.File, rebuild []shell.Script) (bool, error) {
	if err := r.head.Edit(ctx, name, edits); err != nil {
		return false, err
	}
	for _, script := range rebuild {
		step, err := r.step(ctx, r.head, Check{Script: script})
		if err != nil {
			return false, err
		}
		if step.ExitCode != 0 {
			r.effects[step.ID] = NoResult
			return false, nil
		}
	}
	return true, nil
}

// compiles is false if the edits break a build that works at the head. No failure would then be one of behaviour.
func (r *runner) compiles(ctx context.Context, t Trial) (bool, error) {
	for _, script := range t.Build {
		if err := r.head.Edit(ctx, t.Name, t.Edits); err != nil {
			return false, err
		}
		step, err := r.step(ctx, r.head, Check{Script: script})
		if err != nil {
			return false, err
		}
		if !step.Failed() {
			continue
		}
		r.effects[step.ID] = NoResult
		if atHead, err := r.runAlone(ctx, Check{Script: script}); err != nil || !atHead.Failed() {
			return false, err
		}
	}
	return true, nil
}

// try runs checks until one is confirmed to notice.
func (r *runner) try(ctx context.Context, t trial, checks []Check) (out tried, err error) {
	out.passed = map[string]bool{}
	entered := t.built
	for i := 0; i < len(checks); i++ {
		c := checks[i]
		if c.addsNothingTo(out.passed) {
			continue
		}
		if !entered {
			if entered, err = r.enter(ctx, t.Name, t.Edits, t.rebuild); !entered {
				out.open = append(out.open, checks[i:]...)
				return out, err
			}
		}
		step, err := r.stepPastLooks(ctx, t, c)
		if err != nil {
			return out, err
		}
		effect, suspects := t.read(c, step)
		if effect == Noticed && !t.anyCrash {
			entered = false
			result, tests, err := r.confirm(ctx, t, c, checks[:i], suspects)
			if err != nil {
				return out, err
			}
			effect, suspects = map[confirmation]Effect{chance: Unnoticed, unclear: NoResult, once: NoResult, confirmed: Noticed}[result], tests
			if result == once {
				out.once = t.name(c, step, suspects)
			}
		}
		switch r.effects[step.ID] = effect; effect {
		case Noticed:
			out.by = t.name(c, step, suspects)
			return out, nil
		case NoResult:
			out.open = append(out.open, c)
		}
		out.note(t, c, step, effect)
		if c.Narrowed != nil && stoppedShort(step) && !slices.ContainsFunc(checks, func(other Check) bool { return other.Script.Key == c.Narrowed.Direct.Key }) {
			direct, err := r.ifItWorks(ctx, Check{Script: c.Narrowed.Direct})
			if err != nil {
				return out, err
			}
			checks, entered = slices.Concat(checks[:i+1], direct, checks[i+1:]), false
		}
	}
	return out, nil
}

func (out *tried) note(t trial, c Check, step *run.Step, effect Effect) {
	maps.Copy(out.passed, testresult.IDs(step.Passed()))
	out.borrowed = out.borrowed || slices.ContainsFunc(newFailures(c.AtHead, step), t.isOthers) || c.Others && c.fails(step)
	own := slices.DeleteFunc(c.AtHead.Passed(), func(test testresult.Test) bool { return !t.isOwn(test) })
	if len(own) > 0 && effect == Unnoticed {
		out.ownSettled = true
	} else if slices.ContainsFunc(own, func(test testresult.Test) bool { return !out.passed[test.ID()] }) {
		out.ownSettled = false
	}
}

// name is that of the work's own test if it is among those that failed, or else of the command.
func (t trial) name(c Check, step *run.Step, failed []testresult.Test) string {
	switch {
	case len(failed) > 0:
		return fmt.Sprintf("%q", failed[max(0, slices.IndexFunc(failed, t.isOwn))].Name)
	case step.TimedOut:
		return run.Brief(c.written()) + ", which hangs without it"
	}
	return run.Brief(c.written())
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

package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

const preparedTree = "head, after the plan's commands"

// examiner takes the criteria through their tries. Those that hold at once share one checkout, which is restored only
// when a command alters a committed file.
type examiner struct {
	replay *replayer
	pool   *run.Pool
	trials []*trial
	// verification holds the plans' commands.
	verification []shell.Script
}

func (e *examiner) examine(ctx context.Context, head *run.Tree, c *change.Change) error {
	if err := e.firstTry(ctx, head); err != nil {
		return err
	}
	for _, t := range e.trials {
		if t.Status == Failed && t.Check.WantsRed() && t.Step != nil && !t.Step.Failed() && e.hasToPass(t.Check.Script) {
			t.Status = Unsettled
		}
	}
	if err := e.afterOthers(ctx, head, preparedTree, (*trial).judge); err != nil {
		return err
	}
	if err := e.alone(ctx, head); err != nil {
		return err
	}
	for _, t := range e.trials {
		if t.Status == Failed && (t.Step == nil || cannotRunHere(t.Step) || e.replay.lacksTags(ctx, t.Step)) {
			t.Status = Unavailable
		}
	}
	for _, t := range e.trials {
		if err := e.weighTests(ctx, t); err != nil {
			return err
		}
	}
	if err := e.lookBack(ctx, c); err != nil {
		return err
	}
	for _, t := range e.trials {
		if t.open() && t.Check.Outgrown(t.Step.Outcome, t.Step.Report) && !t.Step.Failed() && t.Step.Report.Tests != nil {
			t.Status = Outdated
		}
		if t.Status == Failed && t.Check.HoldsButForGuesses(t.Step.Outcome, t.Step.Report) && (!t.Step.Failed() || !t.Check.WantsSuccess()) {
			t.Status = Doubtful
		}
	}
	return nil
}

// weighTests treats tests that make a criterion false as the replay treats its own: they may be flaky, or old. So may tooling.
func (e *examiner) weighTests(ctx context.Context, t *trial) error {
	if t.Status != Failed || t.tries == nil || !t.Step.Failed() || !t.Step.RanTests() && !t.tooling || t.Check.WantsRed() {
		return nil
	}
	named := len(t.Step.FailedTests()) > 0
	blamed := t.Step.FailedTests()
	var group []Result
	for _, result := range e.replay.observed.Results {
		if result.Status == Failed {
			blamed = without(blamed, result.New())
		}
		if result.Kind == run.Verification {
			// It is there only for what it prepares.
			result.Status = Passed
			group = append(group, result)
		}
	}
	if named && len(blamed) == 0 {
		return nil
	}
	tries := slices.DeleteFunc(slices.Clone(t.tries), func(try *run.Step) bool { return !try.Failed() || named && len(try.FailedTests()) == 0 })
	group = append(group, Result{Check: Check{Kind: run.Criterion, Command: t.Step.Command, Script: t.Check.Script, tooling: t.tooling}, Status: Failed, Step: t.Step, Tries: tries})
	if err := e.replay.weigh(ctx, group, slices.DeleteFunc(slices.Clone(e.replay.observed.Results), func(r Result) bool { return r.Kind == run.Verification })); err != nil {
		return err
	}
	t.adopt(group[len(group)-1])
	return nil
}

// adopt judges a trial by what became of its command.
func (t *trial) adopt(result Result) {
	t.judge(result.Step)
	if t.Status != Failed || !result.Step.Failed() {
		return
	}
	switch {
	case result.Status == Flaky:
		t.Status = Unsettled
	case result.Status == Leftover, result.Status == Inherited && (len(result.Old) > 0 || t.tooling):
		t.Status = result.Status
	}
}

// replayed returns what became of each of the replay's commands, and notes the plans' commands.
func (e *examiner) replayed() map[string]Result {
	results := map[string]Result{}
	for _, result := range e.replay.observed.Results {
		if result.Kind == run.Verification && !result.Step.TimedOut {
			e.verification = append(e.verification, result.Script)
		}
		results[result.Script.Key] = result
	}
	return results
}

func (e *examiner) firstTry(ctx context.Context, head *run.Tree) error {
	replayed := e.replayed()
	var setUp leftovers
	started := false
	for _, t := range e.trials {
		// A command that only repeated the suite may have printed more than that does.
		if result, ran := replayed[t.Check.Script.Key]; ran && (len(t.Check.Prints) == 0 || result.Step.Kind == result.Kind) {
			t.adopt(result)
			// The replay has given a failing command its tries.
			t.final, t.Unaided = t.Step.Failed() && t.Check.WantsSuccess(), t.Step.Fresh
			continue
		}
		unaided := false
		if !head.Ran(headTree, t.Check.Script) {
			// A criterion must not pass on what the suite left behind, so its first command finds a clean checkout.
			if !started || !head.Succeeds(ctx, "git diff --quiet HEAD") {
				if err := head.Reset(ctx, headTree); err != nil {
					return err
				}
			}
			if !started {
				setUp, started = leftoversIn(ctx, e.pool.Languages, head), true
			}
			unaided = t.Check.Script.Has(shell.Test, shell.Artifact) && len(leftoversIn(ctx, e.pool.Languages, head).since(setUp)) == 0
		}
		t.Status = Failed
		if err := t.run(ctx, head, t.Check.Script, (*trial).judge); err != nil {
			return err
		}
		t.Unaided = unaided && t.Step != nil && t.Step.RanTests()
	}
	return nil
}

// hasToPass says whether a script is one call that the plan's verification or the suite makes too, and passes. To say
// that it fails then describes the time before the work.
func (e *examiner) hasToPass(script shell.Script) bool {
	return slices.ContainsFunc(e.replay.observed.Results, func(result Result) bool {
		return result.Status == Passed && slices.ContainsFunc(result.Step.Exits, func(exit shell.Exit) bool { return exit.Text == script.Key && exit.Code == 0 })
	})
}

// run hands a run of the script to seen. It does not start a program that is no common tool and that the checkout did
// not provide: whatever this machine has under that name is not the pull request's.
func (t *trial) run(ctx context.Context, tree *run.Tree, script shell.Script, seen func(*trial, *run.Step)) error {
	for _, name := range t.Check.Unfamiliar() {
		const provided = `case $(command -v '%s') in "$PWD"/* | "$HOME"/*) ;; *) exit 1 ;; esac`
		if !tree.Succeeds(ctx, fmt.Sprintf(provided, name)) {
			return nil
		}
	}
	step, err := tree.Run(ctx, run.Criterion, script)
	if err == nil {
		t.tries = append(t.tries, step)
		seen(t, step)
	}
	return err
}

// prepares says whether a script may leave a file for another.
func prepares(script shell.Script) bool {
	return script.Has(shell.Trivial, shell.Build, shell.Artifact) || strings.Contains(script.Text, ">")
}

// afterOthers runs the open trials after the plans' commands and the earlier criteria, for what those build. Committed
// files that they alter are put back.
func (e *examiner) afterOthers(ctx context.Context, tree *run.Tree, name string, seen func(*trial, *run.Step)) error {
	trials := e.trials
	for len(trials) > 0 && !trials[len(trials)-1].open() {
		trials = trials[:len(trials)-1]
	}
	if len(trials) == 0 {
		return nil
	}
	if err := tree.Reset(ctx, name); err != nil {
		return err
	}
	for _, script := range e.verification {
		if !prepares(script) {
			continue
		}
		if _, err := tree.Run(ctx, run.Criterion, script); err != nil {
			return err
		}
	}
	for _, t := range trials {
		var err error
		switch {
		case t.open():
			tree.Succeeds(ctx, "git checkout -q HEAD -- .")
			// The same command may give another answer now that more has been built.
			tree.Forget(t.Check.Script)
			err = t.run(ctx, tree, t.Check.Script, seen)
		case prepares(t.Check.Script) && t.Step != nil && !t.Step.TimedOut:
			_, err = tree.Run(ctx, run.Criterion, t.Check.Script)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// alone gives each open trial a checkout that no other command has touched, and then the folder in which its plan's
// verification runs.
func (e *examiner) alone(ctx context.Context, head *run.Tree) error {
	for _, t := range e.trials {
		if !t.open() || t.Step == nil {
			continue
		}
		if err := head.Reset(ctx, secondTree); err != nil {
			return err
		}
		head.Forget(t.Check.Script)
		if err := t.run(ctx, head, t.Check.Script, (*trial).improve); err != nil {
			return err
		}
		inFolder, err := shell.Parse("cd " + t.folder + " || exit\n" + t.Check.Script.Text)
		if err != nil || t.folder == "" || !t.open() {
			continue
		}
		if err := t.run(ctx, head, inFolder, (*trial).improve); err != nil {
			return err
		}
		if t.Status != Failed {
			t.Check.Script = inFolder
		}
	}
	return nil
}

// improve judges by a step unless that fails too.
func (t *trial) improve(step *run.Step) {
	again := *t
	if again.judge(step); again.Status != Failed {
		*t = again
	}
}

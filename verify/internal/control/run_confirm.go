package control

import (
	"context"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// confirmation is what became of a failure when it was tried again.
type confirmation int

const (
	// chance is a failure that did not follow the work: a flake, or a test that reads the source as text.
	chance confirmation = iota
	// unclear is a command that fails on harmless edits too, as a formatter does.
	unclear
	// once is a check that no longer passes with the work in place.
	once
	confirmed
)

// confirm finds out whether the suspects pass with the work and fail without it once more. Without suspects it asks
// that of the command. It returns the tests that do.
func (r *runner) confirm(ctx context.Context, t trial, c Check, earlier []Check, suspects []testresult.Test) (confirmation, []testresult.Test, error) {
	ways := []Check{c}
	const most = 10
	few, possible := c.only(t.languages, suspects[:min(len(suspects), most)])
	if possible && len(suspects) < len(c.AtHead.Passed()) && few.Script.Key != c.Script.Key {
		// The few tests are quicker, but may need a neighbour.
		ways = []Check{few, c}
	} else if len(suspects) == 0 && len(earlier) > 0 {
		prepared := c
		prepared.After = earlier
		ways = append(ways, prepared)
	}
	var result confirmation
	for _, way := range ways {
		var left []testresult.Test
		var err error
		if result, left, err = r.alternate(ctx, t, way, suspects); err != nil || result == confirmed {
			return result, left, err
		}
	}
	return result, suspects, nil
}

// rounds is how often a failure has to come and go. Any suite may have an old test that fails now and then, so one
// that fails alone has to do so often enough to rule that out.
func (t trial) rounds(suspects []testresult.Test) int {
	const many, forOldTests = 3, 4
	if len(suspects) == 0 || len(suspects) >= many || slices.ContainsFunc(suspects, t.isChanged) {
		return 1
	}
	return forOldTests
}

func (t trial) isChanged(test testresult.Test) bool { return t.Changed.touch(t.languages, test) }

// alternate runs a check with the work and without it in turn. Both checkouts hold the text of both versions, so that a
// test which only reads the source cannot tell them apart.
func (r *runner) alternate(ctx context.Context, t trial, c Check, suspects []testresult.Test) (result confirmation, left []testresult.Test, err error) {
	// ends runs the check, and keeps the suspects that end as wanted. It is false if none does.
	var last *run.Step
	ends := func(want testresult.Status, name string, edits []sandbox.File) bool {
		if err != nil {
			return false
		}
		if last, err = r.runIn(ctx, t, name, edits, c); err != nil {
			return false
		}
		if len(suspects) == 0 {
			effect, _ := t.read(c, last)
			return want == testresult.Passed && !c.fails(last) || want == testresult.Failed && effect == Noticed
		}
		ended := testresult.IDs(last.Report.With(want))
		kept := slices.DeleteFunc(slices.Clone(suspects), func(test testresult.Test) bool { return !ended[test.ID()] })
		if len(kept) > 0 {
			suspects = kept
		}
		return len(kept) > 0
	}
	const withWork = "head, once more"
	with, without := t.Disguise.With, t.Disguise.Without
	for range t.rounds(suspects) {
		if !ends(testresult.Passed, withWork, with) && err == nil {
			failed := testresult.IDs(last.FailedTests())
			ranAndFailed := slices.ContainsFunc(suspects, func(test testresult.Test) bool { return failed[test.ID()] })
			switch {
			case ranAndFailed && !slices.ContainsFunc(suspects, t.isChanged):
				return chance, nil, nil
			case !ends(testresult.Passed, withWork, nil):
				return once, nil, err
			case ranAndFailed && !ends(testresult.Passed, withWork, with):
				return chance, nil, err
			case len(suspects) == 0 && !t.NamesGone:
				return unclear, nil, nil
			case !ranAndFailed:
				// A linter stops the command at the disguise, so it does without.
				with, without = nil, t.Edits
			}
		}
		if !ends(testresult.Failed, t.Name+", once more", without) {
			if err == nil {
				r.effects[last.ID] = Unnoticed
			}
			return chance, nil, err
		}
		r.effects[last.ID] = Noticed
	}
	return confirmed, suspects, nil
}

// runIn runs one check in a checkout with nothing but the edits.
func (r *runner) runIn(ctx context.Context, t trial, name string, edits []sandbox.File, c Check) (*run.Step, error) {
	if _, err := r.enter(ctx, name, edits, t.rebuild); err != nil {
		return nil, err
	}
	return r.stepPastLooks(ctx, t, c)
}

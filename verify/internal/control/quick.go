package control

import (
	"context"
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// ownTests is a check that runs the tests which came with the work, unless one of its criteria does so with little else.
func (l *lab) ownTests(ctx context.Context, w work) ([]check, error) {
	const mostOthers = 3
	if slices.ContainsFunc(w.criteria, func(c check) bool {
		passed := c.atHead.Passed()
		others := slices.DeleteFunc(slices.Clone(passed), w.tests.touch)
		return len(others) < len(passed) && len(others) <= mostOthers && l.isQuick(c)
	}) {
		return nil, nil
	}
	// A runner may not find a nested test by its name.
	for _, whole := range []bool{false, true} {
		script, worthwhile := l.narrowed(l.touchedAtHead(w.tests, whole))
		if !worthwhile {
			break
		}
		step, err := l.runAlone(ctx, check{script: script})
		if err != nil || step.Failed() {
			return nil, err
		}
		if slices.ContainsFunc(step.Passed(), w.tests.touch) {
			return []check{{script: script, atHead: step}}, nil
		}
	}
	return nil, nil
}

// touchedAtHead selects the changed tests in the first few files of which the replay saw one pass.
func (l *lab) touchedAtHead(files testFiles, whole bool) selection {
	results := slices.Collect(maps.Values(l.checks.results))
	chosen := selection{}
	for _, f := range files {
		passed := func(test testresult.Test) bool { return test.Status == testresult.Passed && f.touches(test) }
		if len(f.touched) > 0 && len(chosen) < mostFiles && l.runnerOf(f.Path) != "" && slices.ContainsFunc(results, passed) {
			chosen[f.Path] = picked{names: slices.Sorted(maps.Keys(f.touched)), whole: whole}
		}
	}
	return chosen
}

// ownCriteria are those of the work's criteria that are quick. Each must pass by itself at the head, since it runs
// without the commands that came before it there.
func (l *lab) ownCriteria(ctx context.Context, w work) ([]check, error) {
	var quick []check
	for _, c := range w.criteria {
		if !l.isQuick(c) {
			continue
		}
		if !c.criterion.Unaided {
			var err error
			if c.atHead, err = l.runAlone(ctx, c); err != nil {
				return nil, err
			}
		}
		if !c.fails(c.atHead) {
			quick = append(quick, c)
		}
	}
	return quick, nil
}

// isQuick is false of a check that runs the whole suite, or as many tests.
func (l *lab) isQuick(c check) bool {
	return !slices.ContainsFunc(l.checks.suite, func(suite check) bool {
		all := len(suite.atHead.Passed())
		return c.atHead == suite.atHead || all > 0 && len(c.atHead.Passed()) >= all
	})
}

func (l *lab) runAlone(ctx context.Context, c check) (*run.Step, error) {
	if step := l.checks.alone[c.script.Key]; step != nil {
		return step, nil
	}
	if err := l.head.Reset(ctx, "head, by itself"); err != nil {
		return nil, err
	}
	step, err := l.step(ctx, l.head, c)
	l.checks.alone[c.script.Key] = step
	return step, err
}

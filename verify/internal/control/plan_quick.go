package control

import (
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// ownTests are commands that run the tests which came with the work, unless one of its criteria does so with little else.
func (pl *planner) ownTests(w work) []shell.Script {
	const mostOthers = 3
	own := w.tests.witnesses()
	if slices.ContainsFunc(w.criteria, func(c Check) bool {
		passed := c.AtHead.Passed()
		others := slices.DeleteFunc(slices.Clone(passed), func(test testresult.Test) bool { return own.touch(pl.Languages, test) })
		return len(others) < len(passed) && len(others) <= mostOthers && pl.isQuick(c)
	}) {
		return nil
	}
	var scripts []shell.Script
	// A runner may not find a nested test by its name.
	for _, whole := range []bool{false, true} {
		if script, worthwhile := pl.narrowed(pl.touchedAtHead(own, whole)); worthwhile {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

// touchedAtHead selects the changed tests in the first few files of which the replay saw one pass.
func (pl *planner) touchedAtHead(files witnesses, whole bool) selection {
	results := slices.Collect(maps.Values(pl.checks.ByID))
	chosen := selection{}
	for _, f := range files {
		passed := func(test testresult.Test) bool {
			return test.Status == testresult.Passed && f.touches(pl.Languages, test)
		}
		if _, runs := pl.runnerOf(f.Path); runs && len(f.Touched) > 0 && len(chosen) < mostFiles && slices.ContainsFunc(results, passed) {
			chosen[f.Path] = lang.Selection{Names: slices.Sorted(maps.Keys(f.Touched)), Whole: whole}
		}
	}
	return chosen
}

// isQuick is false of a check that runs the whole suite, or as many tests.
func (pl *planner) isQuick(c Check) bool {
	return !slices.ContainsFunc(pl.checks.suite, func(suite Check) bool {
		all := len(suite.AtHead.Passed())
		return c.AtHead == suite.AtHead || all > 0 && len(c.AtHead.Passed()) >= all
	})
}

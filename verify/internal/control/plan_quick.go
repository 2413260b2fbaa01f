package control

import (
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// ownTests are commands that run the tests which came with the work, unless one of its criteria does so with little else.
func (pl *planner) ownTests(w work, counting Witnesses) []shell.Script {
	const mostOthers = 3
	own := counting.Own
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
		if script, _ := pl.narrowed(pl.touched(counting, whole)); script.Key != "" {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

// touched selects the work's changed tests in the first few files that a runner can be told to run.
func (pl *planner) touched(counting Witnesses, whole bool) selection {
	chosen := selection{}
	for _, f := range counting.Own {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(f.Touched)), func(name string) bool { return counting.Foreign[name] })
		if _, runs := pl.runnerOf(f.Path); runs && len(names) > 0 && len(chosen) < mostFiles {
			chosen[f.Path] = lang.Selection{Names: names, Whole: whole}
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

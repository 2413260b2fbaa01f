package control

import (
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// ownTests are checks that run just the tests which came with the work, unless one of its criteria does so with little else.
func (pl *planner) ownTests(w work, counting Witnesses) []Check {
	const mostOthers = 3
	own := counting.Own
	if slices.ContainsFunc(w.criteria, func(c Check) bool {
		passed := c.AtHead.Passed()
		others := slices.DeleteFunc(slices.Clone(passed), func(test testresult.Test) bool { return own.touch(pl.Languages, test) })
		return len(others) < len(passed) && len(others) <= mostOthers && pl.isQuick(c)
	}) {
		return nil
	}
	var checks []Check
	taken := map[string]bool{}
	for _, c := range pl.checks.all {
		tests := slices.DeleteFunc(c.AtHead.Passed(), func(test testresult.Test) bool {
			return taken[test.ID()] || !own.touch(pl.Languages, test) || counting.Foreign[pl.Languages.DeclaredName(test)]
		})
		if narrowed, possible := c.only(pl.Languages, tests); possible {
			narrowed.Narrowed.Direct = directly(pl.Languages, pl.Folders, tests)
			checks = append(checks, narrowed)
			maps.Copy(taken, testresult.IDs(tests))
		}
	}
	if script := pl.unreported(counting); script.Key != "" {
		checks = append(checks, Check{Script: script})
	}
	return checks
}

// unreported runs directly those of the work's changed tests that no check ran.
func (pl *planner) unreported(counting Witnesses) shell.Script {
	var commands []string
	for _, f := range counting.Own {
		names := maps.Clone(f.Touched)
		maps.DeleteFunc(names, func(name string, _ bool) bool { return counting.Foreign[name] })
		_, byFunction := pl.Languages.RunnersFor(f.Path)
		for _, test := range pl.checks.ByID {
			if !byFunction && test.Suite == f.Path {
				clear(names) // A title may be computed, so a file that ran at all is taken to have run whole.
			} else if pl.Languages.MayHold(f.Path, test) {
				delete(names, pl.Languages.DeclaredName(test))
			}
		}
		var runners []lang.Runner
		for _, c := range pl.checks.all {
			runners = append(runners, c.runnersOf(pl.Languages, f.Path)...)
		}
		if i := slices.IndexFunc(runners, func(r lang.Runner) bool { return r.Select != nil }); i >= 0 && len(names) > 0 {
			commands = append(commands, selected(runners[i], pl.Folders, f.Path, lang.Selection{Names: slices.Sorted(maps.Keys(names))}))
		}
	}
	return scriptOf(commands)
}

// isQuick is false of a check that runs the whole suite, or as many tests.
func (pl *planner) isQuick(c Check) bool {
	return !slices.ContainsFunc(pl.checks.suite, func(suite Check) bool {
		all := len(suite.AtHead.Passed())
		return c.AtHead == suite.AtHead || all > 0 && len(c.AtHead.Passed()) >= all
	})
}

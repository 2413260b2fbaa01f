package control

import (
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// selection holds some tests by their file.
type selection map[string]lang.Selection

// mostFiles bounds a selection, since each file starts the runner anew.
const mostFiles = 5

// narrowed is a command that runs only the selected tests. It is a guess at how the project starts its runner, so a
// caller trusts it only after seeing it work. It is not worthwhile when it would save less than half of the tests.
func (pl *planner) narrowed(chosen selection) (script shell.Script, worthwhile bool) {
	var commands []string
	count := 0
	for _, file := range slices.Sorted(maps.Keys(chosen)) {
		runner, found := pl.runnerOf(file)
		if !found {
			return script, false
		}
		commands, count = append(commands, runner.Select(file, chosen[file])), count+len(chosen[file].Names)
	}
	script, err := shell.Parse(strings.Join(slices.Compact(commands), "\n"))
	return script, err == nil && len(commands) > 0 && 2*count <= len(pl.checks.ByName) && len(commands) <= mostFiles
}

// runnerOf is a runner for a file's language that ran at the head, and that can be told which tests to run.
func (pl *planner) runnerOf(file string) (lang.Runner, bool) {
	candidates, _ := pl.Languages.RunnersFor(file)
	for _, runner := range candidates {
		ran := func(c Check) bool { return slices.Contains(c.AtHead.Report.Runners, runner.Name) }
		if runner.Select != nil && slices.ContainsFunc(pl.checks.all, ran) {
			return runner, true
		}
	}
	return lang.Runner{}, false
}

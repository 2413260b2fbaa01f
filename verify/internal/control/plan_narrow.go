package control

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Narrowing says that a check runs only some of its tests. It is then judged by them and not by its exit code, since a
// coverage threshold fails any such run.
type Narrowing struct {
	// Of is the command as it was written.
	Of string
	// Tests are the ids of those that have to report.
	Tests []string
	// Direct starts their runner by itself, for when something in front of it, such as a linter, refuses the edited code.
	Direct shell.Script
}

// fails says whether a test failed or has no result.
func (n *Narrowing) fails(step *run.Step) bool {
	reported := testresult.IDs(step.Report.Tests)
	return step.TimedOut || len(step.FailedTests())+len(step.Report.Broken) > 0 || slices.ContainsFunc(n.Tests, func(id string) bool { return !reported[id] })
}

// stoppedShort says whether a command failed before any runner had started.
func stoppedShort(step *run.Step) bool {
	return step.Failed() && !step.TimedOut && len(step.Report.Runners) == 0
}

// written is the command as its author knows it.
func (c Check) written() string {
	if c.Narrowed != nil {
		return c.Narrowed.Of
	}
	return c.Script.Text
}

// narrowed is the check with the hooks told which tests to run.
func (c Check) narrowed(chosen lang.Chosen) (Check, bool) {
	if c.wholeFiles {
		chosen = chosen.Whole()
	}
	text, sayable := chosen.Narrow(c.written())
	script, err := shell.Parse(text)
	return Check{Script: script, AtHead: c.AtHead, After: c.After, Narrowed: &Narrowing{Of: c.written()}}, sayable && err == nil
}

// only narrows the check to some tests that it has reported. It is false if their runners cannot be told.
func (c Check) only(languages lang.Set, tests []testresult.Test) (Check, bool) {
	narrowed, possible := c.narrowed(languages.Choose(tests))
	narrowed.Narrowed.Tests = slices.Sorted(maps.Keys(testresult.IDs(tests)))
	return narrowed, possible && !slices.ContainsFunc(tests, func(test testresult.Test) bool { return !languages.Obeys(test.Runner) })
}

// asIfAlone gives a narrowed check its tests' share of the whole run at the head.
func (c Check) asIfAlone() Check {
	wanted, whole := setOf(c.Narrowed.Tests), c.AtHead
	tests := slices.DeleteFunc(whole.Passed(), func(test testresult.Test) bool { return !wanted[test.ID()] })
	c.AtHead = &run.Step{Report: testresult.Report{Runners: whole.Report.Runners, Tests: tests}}
	c.AtHead.Duration = whole.Duration * time.Duration(len(tests)) / time.Duration(max(1, len(whole.Report.Tests)))
	return c
}

// mostFiles bounds a direct run, in which each file starts the runner anew.
const mostFiles = 5

// directly is a guess at how to run some tests without any check, and is empty if there is none. A caller trusts it
// only as far as it has seen it work.
func directly(languages lang.Set, folders []string, tests []testresult.Test) shell.Script {
	var commands []string
	for _, runner := range languages.Runners() {
		chosen := languages.Choose(slices.DeleteFunc(slices.Clone(tests), func(test testresult.Test) bool { return test.Runner != runner.Name }))
		for _, path := range slices.Sorted(maps.Keys(chosen)) {
			if runner.Select != nil {
				commands = append(commands, selected(runner, folders, path, chosen[path]))
			}
		}
	}
	return scriptOf(commands)
}

// scriptOf joins the first few commands.
func scriptOf(commands []string) shell.Script {
	commands = slices.Compact(commands)
	script, _ := shell.Parse(strings.Join(commands[:min(len(commands), mostFiles)], "\n")) // It is empty after an error.
	return script
}

// selected starts a runner in the nearest folder that holds a path.
func selected(runner lang.Runner, folders []string, path string, tests lang.Selection) string {
	nearest := ""
	for _, folder := range folders {
		if folder != "." && project.Holds(folder, path) && len(folder) > len(nearest) {
			nearest = folder
		}
	}
	switch {
	case nearest == "" && len(folders) == 1:
		// A result may name a class and not its file, but with one project it is there.
		return subshell(folders[0], runner.Select(path, tests))
	case nearest == path:
		path = "."
	}
	return subshell(nearest, runner.Select(strings.TrimPrefix(path, nearest+"/"), tests))
}

// subshell keeps a change of folder from the commands that follow.
func subshell(folder, command string) string {
	if moved := shell.In(folder, command); moved != command {
		return "(" + moved + ")"
	}
	return command
}

// runnersOf are the runners for a file's language that a check ran at the head.
func (c Check) runnersOf(languages lang.Set, file string) []lang.Runner {
	candidates, _ := languages.RunnersFor(file)
	return slices.DeleteFunc(slices.Clone(candidates), func(r lang.Runner) bool { return !slices.Contains(c.AtHead.Report.Runners, r.Name) })
}

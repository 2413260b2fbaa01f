package control

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// selection holds some tests by their file.
type selection map[string]picked

// picked are some of a file's tests.
type picked struct {
	names []string
	// whole runs the others too: those of the file, or in Go of its package.
	whole bool
}

// mostFiles bounds a selection, since each file starts the runner anew.
const mostFiles = 5

// narrowed is a command that runs only the selected tests. It is a guess at how the project starts its runner, so a
// caller trusts it only after seeing it work. It is not worthwhile when it would save less than half of the tests.
func (pl *planner) narrowed(chosen selection) (script shell.Script, worthwhile bool) {
	var commands []string
	count := 0
	for _, file := range slices.Sorted(maps.Keys(chosen)) {
		command := narrowCommand(pl.runnerOf(file), file, chosen[file])
		if command == "" {
			return script, false
		}
		commands, count = append(commands, command), count+len(chosen[file].names)
	}
	script, err := shell.Parse(strings.Join(commands, "\n"))
	return script, err == nil && len(commands) > 0 && 2*count <= len(pl.checks.ByName) && len(commands) <= mostFiles
}

var runnersByExtension = map[string][]testresult.Runner{
	".go": {testresult.Go}, ".rs": {testresult.Cargo}, ".py": {testresult.Pytest, testresult.Unittest},
}

// runnerOf is the runner for a file's language that ran at the head.
func (pl *planner) runnerOf(file string) testresult.Runner {
	candidates, known := runnersByExtension[path.Ext(file)]
	if !known {
		candidates = []testresult.Runner{testresult.Vitest, testresult.Jest, testresult.Node}
	}
	for _, runner := range candidates {
		if slices.ContainsFunc(pl.checks.all, func(c Check) bool { return slices.Contains(c.AtHead.Report.Runners, runner) }) {
			return runner
		}
	}
	return ""
}

func narrowCommand(runner testresult.Runner, file string, tests picked) string {
	byName := func(options string) string {
		if tests.whole {
			return ""
		}
		return " " + options
	}
	patterns := make([]string, len(tests.names))
	for i, name := range tests.names {
		patterns[i] = regexp.QuoteMeta(name)
	}
	pattern := quoted("^(" + strings.Join(patterns, "|") + ")$")
	switch runner {
	case testresult.Go:
		return "(cd " + quoted("./"+path.Dir(file)) + " && go test" + byName("-run "+pattern) + ")"
	case testresult.Cargo:
		return "cargo test -- " + strings.Join(tests.names, " ")
	case testresult.Pytest:
		return "python3 -m pytest " + quoted("./"+file) + byName("-k "+quoted(strings.Join(tests.names, " or ")))
	case testresult.Unittest:
		return "python3 -m unittest" + byName("-k "+strings.Join(tests.names, " -k ")) + " -- " + quoted(file)
	case testresult.Node:
		return "node --test" + byName("--test-name-pattern="+pattern) + " " + quoted("./"+file)
	case testresult.Jest:
		return "node_modules/.bin/jest --runTestsByPath " + quoted("./"+file)
	case testresult.Vitest:
		return "node_modules/.bin/vitest run " + quoted("./"+file)
	}
	return ""
}

// quoted makes a text one word. Only a NUL cannot be quoted, and no path or name has one.
func quoted(text string) string {
	word, _ := syntax.Quote(text, syntax.LangBash)
	return word
}

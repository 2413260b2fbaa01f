package javascript

import (
	"embed"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const (
	vitest   testresult.Runner = "vitest"
	jest     testresult.Runner = "jest"
	nodeTest testresult.Runner = "node --test"
)

//go:embed hooks
var hooks embed.FS

var running = lang.Testing{
	Runners: []lang.Runner{
		{Name: vitest, Parse: readVitest, Select: selectVitest, Rerun: rerunFiles("node_modules/.bin/vitest run")},
		{Name: jest, Parse: readJest, Select: selectJest, Rerun: rerunFiles("node_modules/.bin/jest --runTestsByPath")},
		{Name: nodeTest, Parse: readNode, Select: selectNode, Rerun: rerunFiles("node --test")},
	},
	Hooks:        hooks,
	PrintedCause: printedCause,
	Tools:        tools,
	Packages:     "node_modules",
	Names:        lang.Names{ComputedTitles: computedTitles},
	ToolFolders:  []string{"node_modules/"},
	Patterns:     patterns,
	Imports:      importForms,
	Launcher:     npmTest,
}

func readNode(lines []testresult.Line) testresult.Report {
	return testresult.Merge(readTAP(lines), readSpec(lines)).Explained(printedCause)
}

func selectVitest(file string, _ lang.Selection) string {
	return "node_modules/.bin/vitest run " + lang.Quote("./"+file)
}

func selectJest(file string, _ lang.Selection) string {
	return "node_modules/.bin/jest --runTestsByPath " + lang.Quote("./"+file)
}

func selectNode(file string, tests lang.Selection) string {
	return "node --test" + tests.ByName("--test-name-pattern="+tests.Pattern()) + " " + lang.Quote("./"+file)
}

// rerunFiles runs the tests' files whole, since the runners' versions differ in how a pattern picks a nested test.
func rerunFiles(command string) func([]testresult.Test) string {
	return func(tests []testresult.Test) string { return command + lang.Arguments("./", lang.Suites(tests)) }
}

package javascript

import (
	"embed"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const (
	vitest   testresult.Runner = "vitest"
	jest     testresult.Runner = "jest"
	mocha    testresult.Runner = "mocha"
	nodeTest testresult.Runner = "node --test"
)

//go:embed hooks
var hooks embed.FS

var running = lang.Testing{
	Runners: []lang.Runner{
		{Name: vitest, Parse: readVitest, Obeys: true, Select: wholeFile(installed + "vitest run"), All: installed + "vitest run"},
		{Name: jest, Parse: readJest, Obeys: true, Repeats: true, Select: wholeFile(installed + "jest --runTestsByPath"), All: installed + "jest"},
		{Name: mocha, Parse: readMocha, Obeys: true, Select: wholeFile(installed + "mocha"), All: installed + "mocha"},
		{Name: nodeTest, Parse: readNode, Obeys: true, Select: wholeFile("node --test"), All: "node --test"},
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

// installed starts a program of the project's, or of a workspace above it, and fetches none.
const installed = "npx --offline --no -- "

// wholeFile picks no test by name, since a title may be computed or lie in a group.
func wholeFile(command string) func(string, lang.Selection) string {
	return func(file string, _ lang.Selection) string { return command + " " + lang.Quote("./"+file) }
}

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
		{Name: vitest, Parse: readVitest, Select: selectVitest},
		{Name: jest, Parse: readJest, Select: selectJest},
		{Name: nodeTest, Parse: readNode, Select: selectNode},
	},
	Hooks:       hooks,
	Tools:       tools,
	Packages:    "node_modules",
	Names:       lang.Names{ComputedTitles: computedTitles},
	ToolFolders: []string{"node_modules/"},
	Patterns:    patterns,
	Imports:     importForms,
	Launcher:    npmTest,
}

func readNode(lines []testresult.Line) testresult.Report {
	return testresult.Merge(readTAP(lines), readSpec(lines))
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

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
		{Name: vitest, Parse: readVitest},
		{Name: jest, Parse: readJest},
		{Name: nodeTest, Parse: readNode},
	},
	Hooks:       hooks,
	Tools:       tools,
	Packages:    "node_modules",
	Names:       lang.Names{ComputedTitles: computedTitles},
	ToolFolders: []string{"node_modules/"},
}

func readNode(lines []testresult.Line) testresult.Report {
	return testresult.Merge(readTAP(lines), readSpec(lines))
}

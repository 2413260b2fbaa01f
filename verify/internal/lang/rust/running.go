package rust

import (
	"embed"
	"path"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const cargoTest testresult.Runner = "cargo test"

//go:embed hooks
var hooks embed.FS

var running = lang.Testing{
	Runners:  []lang.Runner{{Name: cargoTest, Parse: readCargo, Select: selectTests, Read: readResults}},
	Hooks:    hooks,
	Shimmed:  []string{"cargo"},
	Tools:    tools,
	Names:    lang.Names{Declared: declaredName, MayHold: func(_, file string) bool { return path.Ext(file) == ".rs" }},
	Patterns: patterns,
}

func readResults(results lang.Results) testresult.Report {
	var report testresult.Report
	for id, text := range results.Of("cargo-out") {
		report.Saw(cargoTest)
		report = testresult.Merge(report, readCargo(testresult.Lines(results[id+".cargo-err"]+text)))
	}
	return report
}

func declaredName(name string) string {
	// A macro such as rstest's makes cases below the function.
	name, _, _ = strings.Cut(name, "::case_")
	if strings.Contains(name, " ") {
		return ""
	}
	return name[strings.LastIndex(name, ":")+1:]
}

func selectTests(_ string, tests lang.Selection) string {
	return "cargo test -- " + strings.Join(tests.Names, " ")
}

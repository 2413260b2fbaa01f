package rust

import (
	"embed"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const cargoTest testresult.Runner = "cargo test"

//go:embed hooks
var hooks embed.FS

var running = lang.Testing{
	Runners:  []lang.Runner{{Name: cargoTest, Parse: readCargo, Select: selectTests, Rerun: rerun, Read: readResults}},
	Hooks:    hooks,
	Shimmed:  []string{"cargo"},
	Build:    "cargo check",
	Tools:    tools,
	Names:    lang.Names{Declared: declaredName, MayHold: func(_, file string) bool { return path.Ext(file) == ".rs" }},
	Patterns: patterns,
}

func readResults(results lang.Results) testresult.Report {
	var report testresult.Report
	for id, text := range results.Of("cargo-out") {
		report.Saw(cargoTest)
		run := readCargo(testresult.Lines(results[id+".cargo-err"] + text))
		for i, test := range run.Tests {
			if test.Status == testresult.Failed && test.Cause == "" {
				run.Tests[i].Cause = causeByPlace(test.Detail, results[id+".cargo-asserts"])
			}
		}
		report = testresult.Merge(report, run)
	}
	return report
}

// causeByPlace tells an assertion with a message of its own from any other panic. hooks/asserts.awk lists their places.
func causeByPlace(detail, asserts string) testresult.Cause {
	switch {
	case slices.ContainsFunc(strings.Fields(asserts), func(place string) bool { return strings.Contains(detail, " "+place) }):
		return testresult.Assertion
	case detail == "": // With --nocapture, nothing ties a panic to its test.
		return ""
	}
	return testresult.Crash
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

func rerun(tests []testresult.Test) string {
	chosen := lang.Selecting(tests, declaredName)
	return "cargo test --workspace --no-fail-fast" + chosen.ByName("--"+lang.Arguments("", chosen.Names))
}

package rust

import (
	"embed"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const cargoTest testresult.Runner = "cargo test"

//go:embed hooks
var hooks embed.FS

var running = lang.Testing{
	Runners:  []lang.Runner{{Name: cargoTest, Parse: readCargo, Obeys: true, Select: selectTests, Read: readResults, All: "cargo test"}},
	Hooks:    hooks,
	Shimmed:  []string{"cargo"},
	Compiled: true,
	Tools:    tools,
	Names:    lang.Names{Declared: declaredName, SuiteNames: mayHold, MayHold: mayHold, Path: func(test testresult.Test) string { return targetOf(test.Suite) }},
	Patterns: patterns,
}

func readResults(results lang.Results) testresult.Report {
	var report testresult.Report
	for id, text := range results.Of("cargo-out") {
		report.Saw(cargoTest)
		run := readPlaced(testresult.Lines(results[id+".cargo-err"]+text), readPlaces(results[id+".cargo-places"]))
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

func selectTests(file string, tests lang.Selection) string {
	command := "cargo test" + tests.ByName("-- "+strings.Join(tests.Names, " "))
	if crate := crateOf(file); crate != "" {
		return "(cd " + lang.Quote("./"+crate) + " && " + command + ")"
	}
	return command
}

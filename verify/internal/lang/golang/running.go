package golang

import (
	"cmp"
	"embed"
	"path"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const goTest testresult.Runner = "go test"

//go:embed hooks
var hooks embed.FS

var running = lang.Testing{
	Runners: []lang.Runner{{Name: goTest, Parse: readGo, Select: selectTests, Rerun: rerun, Read: readResults}},
	Hooks:   hooks,
	Shimmed: []string{"go"},
	Build:   "go build -o /dev/null ./...",
	Tools:   tools,
	Names: lang.Names{
		Declared:   declaredName,
		SuiteNames: func(suite, file string) bool { return strings.HasSuffix(suite, "/"+path.Dir(file)) },
		MayHold: func(suite, file string) bool {
			return path.Ext(file) == ".go" && (path.Dir(file) == "." || strings.HasSuffix(suite, "/"+path.Base(path.Dir(file))))
		},
		Subtests: true,
	},
	Patterns:     patterns,
	Imports:      importForms,
	PackageTests: "_test.go",
}

// readResults reads the output of each test binary, which hooks/gotest.sh copied, and that of each go command.
func readResults(results lang.Results) testresult.Report {
	failed := func(id string) bool {
		_, marked := results[id+".go-failed"]
		return marked
	}
	var reports []testresult.Report
	for id, text := range results.Of("go-binary") {
		reports = append(reports, readBinary(text, failed(id)))
	}
	wrapped := len(reports) > 0
	for id, text := range results.Of("go-out") {
		// Where the binaries reported for themselves and the command passed, every package was built, whatever a test printed.
		if text = results[id+".go-err"] + text; !wrapped {
			reports = append(reports, readPlain("", text))
		} else if failed(id) {
			reports = append(reports, readUnbuilt(text))
		}
	}
	return testresult.Merge(reports...)
}

func readBinary(text string, failed bool) testresult.Report {
	suite, output, _ := strings.Cut(text, "\n")
	if strings.Contains(output, "\x16") || failed && !strings.Contains(output, "--- FAIL") {
		return readFramed(suite, output, failed)
	}
	return readPlain(suite, output)
}

// readPlain puts the tests that name no package in the given one.
func readPlain(suite, text string) testresult.Report {
	report := readGo(testresult.Lines(text))
	report.Saw(goTest)
	for i, test := range report.Tests {
		report.Tests[i].Suite = cmp.Or(test.Suite, suite)
	}
	return report
}

// readUnbuilt finds the packages that did not build. It passes over what is indented, which a test logged.
func readUnbuilt(text string) testresult.Report {
	var own strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "    ") && !strings.Contains(line, `,"Test":"`) {
			own.WriteString(line)
		}
	}
	return testresult.Report{Broken: readGoBuild(unwrapGoJSON(testresult.Lines(own.String())))}
}

func selectTests(file string, tests lang.Selection) string {
	return "(cd " + lang.Quote("./"+path.Dir(file)) + " && go test" + tests.ByName("-run "+tests.Pattern()) + ")"
}

func rerun(tests []testresult.Test) string {
	chosen := lang.Selecting(tests, declaredName)
	return "go test" + chosen.ByName("-run "+chosen.Pattern()) + cmp.Or(lang.Arguments("", lang.Suites(tests)), " ./...")
}

func declaredName(name string) string { return strings.Split(name, "/")[0] }

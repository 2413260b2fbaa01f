package golang

import (
	"cmp"
	"embed"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const goTest testresult.Runner = "go test"

//go:embed hooks
var hooks embed.FS

var running = lang.Testing{
	Runners:  []lang.Runner{{Name: goTest, Parse: readGo, Obeys: true, Select: selectTests, Read: readResults, All: "go test ./...", Relaunch: relaunch}},
	Hooks:    hooks,
	Shimmed:  []string{"go"},
	Compiled: true,
	Tools:    tools,
	Names: lang.Names{
		Declared: declaredName,
		// These two guess from an import path, for results that no hook gave a Folder.
		SuiteNames: func(suite, file string) bool { return strings.HasSuffix(suite, "/"+path.Dir(file)) },
		MayHold: func(suite, file string) bool {
			return path.Ext(file) == ".go" && (path.Dir(file) == "." || strings.HasSuffix(suite, "/"+path.Base(path.Dir(file))))
		},
		Path:     func(test testresult.Test) string { return test.Folder },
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
			reports = append(reports, placed(readPlain("", text), results[id+".go-folders"]))
		} else if failed(id) {
			reports = append(reports, placed(readUnbuilt(text), results[id+".go-folders"]))
		}
	}
	return testresult.Merge(reports...)
}

func readBinary(text string, failed bool) (report testresult.Report) {
	heading, output, _ := strings.Cut(text, "\n")
	suite, folder, _ := strings.Cut(heading, "\t")
	if strings.Contains(output, "\x16") || failed && !strings.Contains(output, "--- FAIL") {
		report = readFramed(suite, output, failed)
	} else {
		report = readPlain(suite, output)
	}
	for i := range report.Tests {
		report.Tests[i].Folder = folder
	}
	for i := range report.Broken {
		report.Broken[i].Folder = folder
	}
	return report
}

var compilerPlace = regexp.MustCompile(`(?m)^[^\s/][^\s:]*\.go:\d`)

// placed gives the packages that did not build their folders, and starts the compiler's paths at the checkout's root.
// The first line of folders is where the command ran, and each other has a module's name and folder.
func placed(report testresult.Report, folders string) testresult.Report {
	start, modules, _ := strings.Cut(folders, "\n")
	for i, broken := range report.Broken {
		unbuilt, longest := &report.Broken[i], 0
		for line := range strings.Lines(modules) {
			module, folder, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
			if rest, inside := strings.CutPrefix(broken.Suite+"/", module+"/"); inside && folder != "" && len(module) > longest {
				unbuilt.Suite, unbuilt.Folder, longest = broken.Suite, path.Join(folder, rest), len(module)
				if folder != "." {
					unbuilt.Suite = unbuilt.Folder
				}
			}
		}
		if start != "." {
			unbuilt.Detail = compilerPlace.ReplaceAllStringFunc(broken.Detail, func(place string) string { return path.Join(start, place) })
		}
	}
	return report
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

func selectTests(folder string, tests lang.Selection) string {
	if path.Ext(folder) == ".go" {
		folder = path.Dir(folder)
	}
	return "(cd " + lang.Quote("./"+folder) + " && go test" + tests.ByName("-run "+tests.Pattern()) + ")"
}

func relaunch(kept, folder string, tests lang.Selection, failFast bool) string {
	return fmt.Sprintf("sh %s -test.v -test.failfast=%t%s", lang.Quote(path.Join(kept, folder, "launch.sh")), failFast, tests.ByName("-test.run "+tests.Pattern()))
}

func declaredName(name string) string { return strings.Split(name, "/")[0] }

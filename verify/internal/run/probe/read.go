package probe

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// rootFile holds the checkout's path with links resolved, and its time is when the command started.
const rootFile = "root"

// read joins the files that the hooks left. Each is named after a process id and its kind.
func read(files []sandbox.File, passed bool) testresult.Report {
	texts := map[string]string{}
	wrapped := false
	for _, file := range files {
		// What hooks/keep.sh sifted from the rest of a long stream sorts after its start.
		texts[strings.TrimSuffix(path.Base(file.Path), ".rest")] += string(file.Data)
		wrapped = wrapped || path.Ext(file.Path) == ".go-binary"
	}
	var reports, junit []testresult.Report
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		text := texts[name]
		id, kind, _ := strings.Cut(name, ".")
		_, failed := texts[id+".go-failed"]
		switch kind {
		case "events":
			reports = append(reports, readEvents(text))
		case "go-binary":
			reports = append(reports, readGoBinary(text, failed))
		case "go-out":
			reports = append(reports, readGoCommand(texts[id+".go-err"]+text, wrapped, failed))
		case "cargo-out":
			reports = append(reports, only(testresult.Cargo, "", testresult.Parse(texts[id+".cargo-err"]+text)))
		case "junit":
			// A file that was cut short is no result; the exit code still counts.
			if report, err := testresult.ParseJUnit([]byte(text)); err == nil {
				junit = append(junit, report)
			}
		}
	}
	reports = append(reports, ofOtherRunners(junit, testresult.Merge(reports...), passed)...)
	report := relative(testresult.Merge(reports...), strings.TrimSpace(texts[rootFile]))
	// Process ids give no order that lasts.
	slices.SortStableFunc(report.Tests, func(a, b testresult.Test) int { return cmp.Compare(a.Suite, b.Suite) })
	slices.SortStableFunc(report.Broken, func(a, b testresult.Broken) int { return cmp.Compare(a.Suite, b.Suite) })
	slices.Sort(report.Runners)
	return report
}

// ofOtherRunners leaves out the JUnit files that a hooked runner may account for: its own results over again, a suite
// of its that did not load, or failures in a command that passed, which a test wrote as a fixture.
func ofOtherRunners(files []testresult.Report, hooked testresult.Report, passed bool) []testresult.Report {
	if len(hooked.Runners) == 0 {
		return files
	}
	if len(hooked.Broken) > 0 {
		return nil
	}
	known := map[string]bool{}
	for _, test := range hooked.Tests {
		known[lastWord(test.Name)] = true
	}
	return slices.DeleteFunc(files, func(file testresult.Report) bool {
		repeated := 0
		for _, test := range file.Tests {
			if passed && test.Status == testresult.Failed {
				return true
			}
			if known[lastWord(test.Name)] {
				repeated++
			}
		}
		return 2*repeated > len(file.Tests)
	})
}

// lastWord is the part of a test's name that reporters agree on. They differ in how they put its parents before it.
func lastWord(name string) string {
	return name[strings.LastIndexAny(name, " .:")+1:]
}

func readGoBinary(text string, failed bool) testresult.Report {
	suite, output, _ := strings.Cut(text, "\n")
	if strings.Contains(output, "\x16") || failed && !strings.Contains(output, "--- FAIL") {
		return testresult.ParseGoBinary(suite, output, failed)
	}
	return only(testresult.Go, suite, testresult.Parse(output))
}

// readGoCommand reads the go command's own output. Where the test binaries reported for themselves, it adds only the
// packages that did not build; what is indented there was logged by a test.
func readGoCommand(text string, wrapped, failed bool) testresult.Report {
	if !wrapped {
		return only(testresult.Go, "", testresult.Parse(text))
	}
	if !failed {
		return testresult.Report{} // Every package was built, whatever a test printed.
	}
	var own strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "    ") && !strings.Contains(line, `,"Test":"`) {
			own.WriteString(line)
		}
	}
	return testresult.Report{Broken: testresult.ParseGoBuild(own.String())}
}

// only keeps one runner's results, in the given suite where they name none.
func only(runner testresult.Runner, suite string, all testresult.Report) testresult.Report {
	report := testresult.Report{Runners: []testresult.Runner{runner}}
	for _, test := range all.Tests {
		if test.Runner == runner {
			test.Suite = cmp.Or(test.Suite, suite)
			report.Tests = append(report.Tests, test)
		}
	}
	report.Broken = slices.DeleteFunc(all.Broken, func(broken testresult.Broken) bool { return broken.Runner != runner })
	return report
}

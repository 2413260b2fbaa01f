package probe

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// rootFile holds the checkout's path with links resolved, and its time is when the command started.
const rootFile = "root"

// unloadedFile is made by any program that ends for the cause Load.
const unloadedFile = "unloaded"

// read joins the files that the hooks left. Each is named after a process id and its kind.
func read(languages lang.Set, files []sandbox.File, passed bool) testresult.Report {
	texts := lang.Results{}
	for _, file := range files {
		// What hooks/keep.sh sifted from the rest of a long stream sorts after its start.
		texts[strings.TrimSuffix(path.Base(file.Path), ".rest")] += string(file.Data)
	}
	var reports, junit []testresult.Report
	for _, text := range texts.Of("events") {
		reports = append(reports, readEvents(text))
	}
	for _, runner := range languages.Runners() {
		if runner.Read != nil {
			reports = append(reports, runner.Read(texts))
		}
	}
	for _, text := range texts.Of("junit") {
		// A file that was cut short is no result; the exit code still counts.
		if report, err := testresult.ParseJUnit([]byte(text)); err == nil {
			junit = append(junit, report)
		}
	}
	reports = append(reports, ofOtherRunners(junit, testresult.Merge(reports...), passed)...)
	report := testresult.Merge(reports...)
	report.Rounds = readRounds(texts)
	report = relative(report, strings.TrimSpace(texts[rootFile]))
	_, report.Unloaded = texts[unloadedFile]
	// Process ids give no order that lasts.
	slices.SortStableFunc(report.Tests, func(a, b testresult.Test) int { return cmp.Compare(a.Suite, b.Suite) })
	slices.SortStableFunc(report.Broken, func(a, b testresult.Broken) int { return cmp.Compare(a.Suite, b.Suite) })
	slices.Sort(report.Runners)
	return report
}

// readRounds joins what each process that a command started has seen of a round.
func readRounds(texts lang.Results) (rounds map[int]testresult.Report) {
	for id, text := range texts.Of("round") {
		_, number, _ := strings.Cut(id, "-")
		if index, err := strconv.Atoi(number); err == nil {
			if rounds == nil {
				rounds = map[int]testresult.Report{}
			}
			rounds[index] = testresult.Merge(rounds[index], readEvents(text))
		}
	}
	return rounds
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

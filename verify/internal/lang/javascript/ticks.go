package javascript

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const scriptFile = `(\S+\.[cm]?[jt]sx?)`

// JavaScript's reporters mark tests with ticks and crosses. Prose uses those too, so a mark counts only with a
// duration, under a test file's heading or after a test file's name.
var (
	specResult  = regexp.MustCompile(`^([✔✖﹣⚠▶]) (.+) \([\d.]+ms\)( # .*)?$`)
	specSummary = regexp.MustCompile(`^ℹ (?:tests|pass|fail|duration_ms) [\d.]+$`)

	mochaSummary = regexp.MustCompile(`^(\d+) passing \(\d+(?:ms|[smh])\)$`)
	mochaFailing = regexp.MustCompile(`^\d+ failing$`)

	jestFile    = regexp.MustCompile(`^(PASS|FAIL) +(?:\S+ +)?(?:\./)?` + scriptFile + `(?: \(.*\))?$`)
	jestResult  = regexp.MustCompile(`^(?:([✓√✕×])|(○) skipped|(✎) todo) (.+?)(?: \([\d.]+ ?m?s\))?$`)
	jestSummary = regexp.MustCompile(`^Test Suites: .*\d+ total$`)

	vitestBanner = regexp.MustCompile(`^(?:RUN|DEV) +v\d+\.\d+\.\d+ |^Test Files +\d+ \w+.*\(\d+\)$`)
	vitestResult = regexp.MustCompile(`^([✓×↓□]|FAIL) +(?:\|\S+\| +)?` + scriptFile + `(?::\d+:\d+)? > (.+?)(?: [\d.]+m?s)?(?: \(retry x\d+\))?$`)
	vitestBroken = regexp.MustCompile(`^FAIL +(?:\|\S+\| +)?` + scriptFile + ` \[ \S+ \]$`)
	tickStatus   = map[string]testresult.Status{
		"✔": testresult.Passed, "✓": testresult.Passed, "√": testresult.Passed,
		"✖": testresult.Failed, "✕": testresult.Failed, "×": testresult.Failed, "FAIL": testresult.Failed,
	}
)

func statusOfTick(tick string) testresult.Status { return cmp.Or(tickStatus[tick], testresult.Skipped) }

// readSpec reads the spec reporter of node --test. Mocha ticks its slow tests in the same way, so Node's summary has to
// be there too.
func readSpec(lines []testresult.Line) testresult.Report {
	var report testresult.Report
	if !slices.ContainsFunc(lines, func(l testresult.Line) bool { return specSummary.MatchString(l.Text) }) {
		return report
	}
	report.Saw(nodeTest)
	var groups outline
	failed := map[string][]int{}
	recap, since := false, 0
	for i, l := range lines {
		match := specResult.FindStringSubmatch(l.Text)
		switch {
		case l.Text == "✖ failing tests:":
			recap = true
		case match == nil && strings.HasPrefix(l.Text, "▶ "):
			groups.enter(l.Indent, strings.TrimPrefix(l.Text, "▶ "))
			recap = false
		}
		if match == nil {
			continue
		}
		name, status := match[2], statusOfTick(match[1])
		if match[3] != "" {
			status = testresult.Skipped
		}
		closesGroup := slices.Contains(groups, testresult.Line{Indent: l.Indent, Text: name})
		test := testresult.Test{Runner: nodeTest, Name: groups.name(l.Indent, name), Status: status}
		if status == testresult.Failed {
			test.Detail = testresult.Until(lines[i+1:], func(next testresult.Line) bool { return next.Text != "" && next.Indent <= l.Indent })
		}
		recap = recap && match[1] != "✔"
		switch {
		case tapFile.MatchString(name) && status == testresult.Failed:
			report.Broken = append(report.Broken, testresult.Broken{
				Runner: nodeTest, Suite: name,
				Detail: testresult.Until(lines[since:i], func(testresult.Line) bool { return false }),
			})
		case tapFile.MatchString(name) || closesGroup && test.Detail == "" || recap && status != testresult.Failed:
		case recap && len(failed[name]) > 0: // The recap leaves out the groups.
			report.Tests[failed[name][0]].Detail = test.Detail
			failed[name] = failed[name][1:]
		default:
			if status == testresult.Failed {
				failed[name] = append(failed[name], len(report.Tests))
			}
			report.Tests = append(report.Tests, test)
		}
		since = i + 1
	}
	return report
}

// readMocha takes only the summary, since nothing sets Mocha's list of tests apart from what they print.
func readMocha(lines []testresult.Line) testresult.Report {
	var report testresult.Report
	for _, l := range lines {
		if match := mochaSummary.FindStringSubmatch(l.Text); match != nil {
			report.Saw(mocha)
			report.Counted = report.Counted || match[1] != "0"
		}
		report.Counted = report.Counted || len(report.Runners) > 0 && mochaFailing.MatchString(l.Text)
	}
	return report
}

func readJest(lines []testresult.Line) testresult.Report {
	var report testresult.Report
	var groups outline
	file, listing, fileFailed := "", false, false
	ends := func(l testresult.Line) bool {
		return strings.HasPrefix(l.Text, "● ") || jestFile.MatchString(l.Text) || jestSummary.MatchString(l.Text)
	}
	for i, l := range lines {
		if match := jestFile.FindStringSubmatch(l.Text); match != nil {
			file, listing, fileFailed, groups = match[2], true, match[1] == "FAIL", nil
			continue
		}
		title, titled := strings.CutPrefix(l.Text, "● ")
		match := jestResult.FindStringSubmatch(l.Text)
		switch {
		case jestSummary.MatchString(l.Text):
			report.SawSummary(jest, l.Text)
			file, listing, fileFailed = "", false, false
		case titled && fileFailed && title == "Test suite failed to run":
			report.Broken = append(report.Broken, testresult.Broken{Runner: jest, Suite: file, Detail: testresult.Until(lines[i+1:], ends)})
		case titled && fileFailed && title != "Console":
			report.Tests = append(report.Tests, testresult.Test{
				Runner: jest, Suite: file, Name: strings.ReplaceAll(title, " › ", " > "), Status: testresult.Failed,
				Detail: testresult.Until(lines[i+1:], ends),
			})
		case titled || l.Text == "" || strings.HasPrefix(l.Text, "```"):
			listing = false
		case listing && match != nil:
			report.Tests = append(report.Tests, testresult.Test{Runner: jest, Suite: file, Name: groups.name(l.Indent, match[4]), Status: statusOfTick(match[1])})
		case listing:
			groups.enter(l.Indent, l.Text)
		}
	}
	return report.Explained(printedCause)
}

func readVitest(lines []testresult.Line) testresult.Report {
	var report testresult.Report
	for i, l := range lines {
		if vitestBanner.MatchString(l.Text) {
			report.SawSummary(vitest, l.Text)
		}
		if match := vitestBroken.FindStringSubmatch(l.Text); match != nil {
			report.Broken = append(report.Broken, testresult.Broken{Runner: vitest, Suite: match[1], Detail: testresult.Until(lines[i+1:], vitestSection)})
		}
		if match := vitestResult.FindStringSubmatch(l.Text); match != nil {
			test := testresult.Test{Runner: vitest, Suite: match[2], Name: match[3], Status: statusOfTick(match[1])}
			if match[1] == "FAIL" {
				test.Detail = testresult.Until(lines[i+1:], vitestSection)
			}
			report.Tests = append(report.Tests, test)
		}
	}
	return report.Explained(printedCause)
}

func vitestSection(l testresult.Line) bool { return strings.HasPrefix(l.Text, "⎯") }

package testresult

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const scriptFile = `(\S+\.[cm]?[jt]sx?)`

// JavaScript's reporters mark tests with ticks and crosses. Prose uses those too, so a mark counts only with a
// duration, under a test file's heading or after a test file's name.
var (
	specResult = regexp.MustCompile(`^([✔✖﹣⚠▶]) (.+) \([\d.]+ms\)( # .*)?$`)

	jestFile    = regexp.MustCompile(`^(PASS|FAIL) +(?:\S+ +)?(?:\./)?` + scriptFile + `(?: \(.*\))?$`)
	jestResult  = regexp.MustCompile(`^(?:([✓√✕×])|(○) skipped|(✎) todo) (.+?)(?: \([\d.]+ ?m?s\))?$`)
	jestSummary = regexp.MustCompile(`^Test Suites: .*\d+ total$`)

	vitestBanner = regexp.MustCompile(`^(?:RUN|DEV) +v\d+\.\d+\.\d+ |^Test Files +\d+ \w+.*\(\d+\)$`)
	vitestResult = regexp.MustCompile(`^([✓×↓□]|FAIL) +(?:\|\S+\| +)?` + scriptFile + `(?::\d+:\d+)? > (.+?)(?: [\d.]+m?s)?(?: \(retry x\d+\))?$`)
	vitestBroken = regexp.MustCompile(`^FAIL +(?:\|\S+\| +)?` + scriptFile + ` \[ \S+ \]$`)
	tickStatus   = map[string]Status{"✔": Passed, "✓": Passed, "√": Passed, "✖": Failed, "✕": Failed, "×": Failed, "FAIL": Failed}
)

func statusOfTick(tick string) Status { return cmp.Or(tickStatus[tick], Skipped) }

// readSpec reads the spec reporter of node --test.
func readSpec(lines []line) Report {
	var report Report
	var groups outline
	failed := map[string][]int{}
	recap, since := false, 0
	for i, l := range lines {
		match := specResult.FindStringSubmatch(l.text)
		switch {
		case strings.HasPrefix(l.text, "ℹ duration_ms "):
			report.saw(Node)
		case l.text == "✖ failing tests:":
			recap = true
		case match == nil && strings.HasPrefix(l.text, "▶ "):
			groups.enter(l.indent, strings.TrimPrefix(l.text, "▶ "))
			recap = false
		}
		if match == nil {
			continue
		}
		name, status := match[2], statusOfTick(match[1])
		if match[3] != "" {
			status = Skipped
		}
		closesGroup := slices.Contains(groups, line{l.indent, name})
		test := Test{Runner: Node, Name: groups.name(l.indent, name), Status: status}
		if status == Failed {
			test.Detail = until(lines[i+1:], func(next line) bool { return next.text != "" && next.indent <= l.indent })
		}
		recap = recap && match[1] != "✔"
		switch {
		case tapFile.MatchString(name) && status == Failed:
			report.Broken = append(report.Broken, Broken{Node, name, until(lines[since:i], func(line) bool { return false })})
		case tapFile.MatchString(name) || closesGroup && test.Detail == "" || recap && status != Failed:
		case recap && len(failed[name]) > 0: // The recap leaves out the groups.
			report.Tests[failed[name][0]].Detail = test.Detail
			failed[name] = failed[name][1:]
		default:
			if status == Failed {
				failed[name] = append(failed[name], len(report.Tests))
			}
			report.Tests = append(report.Tests, test)
		}
		since = i + 1
	}
	return report
}

func readJest(lines []line) Report {
	var report Report
	var groups outline
	file, listing, fileFailed := "", false, false
	ends := func(l line) bool {
		return strings.HasPrefix(l.text, "● ") || jestFile.MatchString(l.text) || jestSummary.MatchString(l.text)
	}
	for i, l := range lines {
		if match := jestFile.FindStringSubmatch(l.text); match != nil {
			file, listing, fileFailed, groups = match[2], true, match[1] == "FAIL", nil
			continue
		}
		title, titled := strings.CutPrefix(l.text, "● ")
		match := jestResult.FindStringSubmatch(l.text)
		switch {
		case jestSummary.MatchString(l.text):
			report.saw(Jest)
			file, listing, fileFailed = "", false, false
		case titled && fileFailed && title == "Test suite failed to run":
			report.Broken = append(report.Broken, Broken{Jest, file, until(lines[i+1:], ends)})
		case titled && fileFailed && title != "Console":
			report.Tests = append(report.Tests, Test{Jest, file, strings.ReplaceAll(title, " › ", " > "), Failed, until(lines[i+1:], ends)})
		case titled || l.text == "" || strings.HasPrefix(l.text, "```"):
			listing = false
		case listing && match != nil:
			report.Tests = append(report.Tests, Test{Runner: Jest, Suite: file, Name: groups.name(l.indent, match[4]), Status: statusOfTick(match[1])})
		case listing:
			groups.enter(l.indent, l.text)
		}
	}
	return report
}

func readVitest(lines []line) Report {
	var report Report
	for i, l := range lines {
		if vitestBanner.MatchString(l.text) {
			report.saw(Vitest)
		}
		if match := vitestBroken.FindStringSubmatch(l.text); match != nil {
			report.Broken = append(report.Broken, Broken{Vitest, match[1], until(lines[i+1:], vitestSection)})
		}
		if match := vitestResult.FindStringSubmatch(l.text); match != nil {
			test := Test{Runner: Vitest, Suite: match[2], Name: match[3], Status: statusOfTick(match[1])}
			if match[1] == "FAIL" {
				test.Detail = until(lines[i+1:], vitestSection)
			}
			report.Tests = append(report.Tests, test)
		}
	}
	return report
}

func vitestSection(l line) bool { return strings.HasPrefix(l.text, "⎯") }

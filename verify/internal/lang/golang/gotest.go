package golang

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

var (
	goMark    = regexp.MustCompile(`^=== (RUN|PAUSE|CONT|NAME)(?: +(\S+))?$`)
	goResult  = regexp.MustCompile(`--- (PASS|FAIL|SKIP): ((?:Test|Example|Fuzz|Benchmark)\S*)(?: \([\d.]+s\))?$`)
	goPackage = regexp.MustCompile(`^(ok|FAIL|\?)\s+(\S+)\s+(?:[\d.]+s(?:\s|$)|\(cached\)|\[(no test files|build failed|setup failed)\])`)
	goBuild   = regexp.MustCompile(`^# (\S+?)(?:_test)?(?: \[\S+\])?$`)
	goPlace   = regexp.MustCompile(`^\S+\.go:\d+:|^package \S|^pattern \S|^no Go files|^stat `)
	goStatus  = map[string]testresult.Status{"PASS": testresult.Passed, "FAIL": testresult.Failed, "SKIP": testresult.Skipped}
)

// goRun is the output of one package's test binary, as far as it has been read.
type goRun struct {
	order   []string
	status  map[string]testresult.Status
	said    map[string][]string
	current string
	// started is the test that last began or went on.
	started string
	// crash is the output from a panic on.
	crash []string
}

func newGoRun() *goRun {
	return &goRun{status: map[string]testresult.Status{}, said: map[string][]string{}}
}

// set records a test's state. A paused test, which may never go on, has no
// status. A failure stands when the test runs again.
func (g *goRun) set(name string, status testresult.Status) {
	if _, known := g.status[name]; !known {
		g.order = append(g.order, name)
	}
	if g.status[name] != testresult.Failed {
		g.status[name] = status
	}
}

const goRunning testresult.Status = "running"

// mark takes a line that the testing package wrote, and says whether it was one.
func (g *goRun) mark(text string) bool {
	if match := goResult.FindStringSubmatch(text); match != nil {
		g.current = match[2]
		g.set(g.current, goStatus[match[1]])
		return true
	}
	match := goMark.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	g.current = match[2]
	switch {
	case g.current == "" || match[1] == "NAME":
	case match[1] == "PAUSE":
		g.set(g.current, "")
	default:
		g.started = g.current
		g.set(g.current, goRunning)
	}
	return true
}

func (g *goRun) output(text string) {
	switch {
	case len(g.crash) > 0 || strings.HasPrefix(text, "panic: ") || strings.HasPrefix(text, "fatal error: "):
		g.crash = append(g.crash, text)
	case text == "FAIL" || text == "PASS":
		g.current = ""
	default:
		g.said[g.current] = append(g.said[g.current], text)
	}
}

// cause says why a test failed. A panic fails the test that was running and its parents, whose results come last.
func (g *goRun) cause(name string) testresult.Cause {
	panicked := g.current
	if g.status[g.started] == testresult.Failed && strings.HasPrefix(g.started, g.current+"/") {
		panicked = g.started
	}
	if len(g.crash) > 0 && strings.HasPrefix(panicked+"/", name+"/") {
		return testresult.Crash
	}
	return testresult.Assertion
}

// end gives the package's results. Unless the binary stopped early, a test without a result was cut from the text.
func (g *goRun) end(suite string, stopped, failed bool) testresult.Report {
	var report testresult.Report
	crash := testresult.Tidy(strings.Join(g.crash, "\n"))
	blamed := false
	for _, name := range g.order {
		test := testresult.Test{Runner: goTest, Suite: suite, Name: name, Status: g.status[name], Detail: strings.Join(g.said[name], "\n")}
		switch {
		case test.Status == "" || test.Status == goRunning && !stopped:
			continue
		case test.Status == goRunning:
			test.Status, test.Cause = testresult.Failed, testresult.Crash
			test.Detail = testresult.Unfinished + "\n" + test.Detail + "\n" + crash
		case name == g.current || strings.HasPrefix(name, g.current+"/"):
			test.Detail += "\n" + crash
		}
		if test.Status == testresult.Failed && test.Cause == "" {
			test.Cause = g.cause(name)
		}
		blamed = blamed || test.Status == testresult.Failed
		report.Tests = append(report.Tests, test)
	}
	if failed && !blamed {
		report.Broken = []testresult.Broken{{Runner: goTest, Suite: suite, Cause: testresult.Crash, Detail: strings.Join(g.said[""], "\n") + "\n" + crash}}
	}
	return report
}

// readFramed reads what one package's test binary printed under -test.v=test2json. Only the lines that the testing
// package framed count, so a test that prints another run's results adds none.
func readFramed(suite, output string, failed bool) testresult.Report {
	run := newGoRun()
	for raw := range strings.Lines(output) {
		before, framed, isFramed := strings.Cut(raw, "\x16")
		if before != "" {
			run.output(strings.TrimSpace(before))
		}
		if framed = strings.TrimSpace(framed); isFramed && !run.mark(framed) {
			run.output(framed)
		}
	}
	return testresult.Merge(testresult.Report{Runners: []testresult.Runner{goTest}}, run.end(suite, true, failed))
}

// readGoBuild reads from the output of go test the packages that did not build.
func readGoBuild(lines []testresult.Line) []testresult.Broken {
	var broken []testresult.Broken
	errors, last := map[string]string{}, ""
	for i, l := range lines {
		if match := goBuild.FindStringSubmatch(l.Text); match != nil && i+1 < len(lines) && goPlace.MatchString(lines[i+1].Text) {
			last = testresult.Tidy(testresult.Until(lines[i+1:], func(next testresult.Line) bool {
				return goBuild.MatchString(next.Text) || goPackage.MatchString(next.Text)
			}))
			errors[match[1]] = last
		}
		if match := goPackage.FindStringSubmatch(l.Text); match != nil && strings.HasSuffix(match[3], "failed") {
			// With no errors of its own, the fault is in a package that it imports.
			broken = append(broken, testresult.Broken{Runner: goTest, Suite: match[2], Cause: testresult.Load, Detail: cmp.Or(errors[match[2]], last)})
		}
	}
	return broken
}

func readGo(lines []testresult.Line) testresult.Report {
	lines = unwrapGoJSON(lines)
	reports := []testresult.Report{{Broken: readGoBuild(lines)}}
	run := newGoRun()
	for _, l := range lines {
		if match := goPackage.FindStringSubmatch(l.Text); match != nil {
			failed := match[1] == "FAIL" && match[3] == ""
			counted := match[1] == "ok" && !strings.Contains(l.Text, "[no tests to run]")
			reports = append(reports, testresult.Report{Runners: []testresult.Runner{goTest}, Counted: counted}, run.end(match[2], failed, failed))
			run = newGoRun()
		} else if !run.mark(l.Text) {
			run.output(l.Text)
		}
	}
	return testresult.Merge(append(reports, run.end("", len(run.crash) > 0, false))...)
}

// unwrapGoJSON replaces the events of go test -json by the text that they carry, package by package.
func unwrapGoJSON(lines []testresult.Line) []testresult.Line {
	var plain []testresult.Line
	var order []string
	texts := map[string][]string{}
	for _, l := range lines {
		var event struct{ Action, Package, Output string }
		if !strings.HasPrefix(l.Text, `{"`) || json.Unmarshal([]byte(l.Text), &event) != nil || event.Action == "" {
			plain = append(plain, l)
			continue
		}
		if texts[event.Package] == nil && event.Package != "" {
			order = append(order, event.Package)
		}
		texts[event.Package] = append(texts[event.Package], event.Output)
	}
	// Build output has no package, and comes first.
	for _, name := range slices.Insert(order, 0, "") {
		plain = append(plain, testresult.Lines(strings.Join(texts[name], ""))...)
	}
	return plain
}

package java

import (
	"cmp"
	"encoding/xml"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// mayMatchNothing lets a module pass in which -Dtest finds no test. Older versions of Surefire go by the second.
const mayMatchNothing = " -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false"

func selectInMaven(file string, tests lang.Selection) string {
	dir, _, class := place(file)
	arguments := " -B test " + lang.Quote("-Dtest="+strings.Join(filters(class, "#", tests), ",")) + mayMatchNothing
	if dir != "" {
		arguments += " -pl " + lang.Quote(asFolders([]string{dir})) + " -am"
	}
	return withEither("mvnw", "mvn", arguments)
}

// readMaven takes the tests from Surefire's and Failsafe's files, and from the output what kept those from being written.
func readMaven(results lang.Results) testresult.Report {
	var printed, written testresult.Report
	ran := false
	for _, text := range results.Of("mvn-out") {
		printed, ran = testresult.Merge(printed, parseMaven(testresult.Lines(text))), true
	}
	for _, text := range results.Of("junit") {
		if ran && (strings.Contains(text, "surefire") || strings.Contains(text, "failsafe")) {
			addSurefireFile(&written, text)
		}
	}
	if len(written.Tests) > 0 {
		printed.Tests = nil
	}
	return testresult.Merge(written, printed)
}

type surefireProblem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Trace   string `xml:",chardata"`
}

func addSurefireFile(report *testresult.Report, text string) {
	var file struct {
		Name  string `xml:"name,attr"`
		Cases []struct {
			Name    string           `xml:"name,attr"`
			Class   string           `xml:"classname,attr"`
			Failure *surefireProblem `xml:"failure"`
			Error   *surefireProblem `xml:"error"`
			Skipped *surefireProblem `xml:"skipped"`
		} `xml:"testcase"`
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = charset.NewReaderLabel
	if decoder.Decode(&file) != nil {
		return // It was cut short.
	}
	for _, c := range file.Cases {
		test := testresult.Test{Runner: mavenTest, Suite: c.Class, Name: c.Name, Status: testresult.Passed}
		// Some versions put a display name in place of the class.
		if !className.MatchString(c.Class) || !strings.Contains(c.Class, ".") && !strings.HasPrefix(c.Class, file.Name) {
			test.Suite = file.Name
		}
		if problem := cmp.Or(c.Failure, c.Error); problem != nil {
			test.Status, test.Detail = testresult.Failed, cmp.Or(strings.TrimSpace(problem.Trace), problem.Type+": "+problem.Message)
			if test.Cause = testresult.Assertion; c.Failure == nil {
				test.Cause = cmp.Or(printedCause(test.Detail), testresult.Crash)
			}
		} else if c.Skipped != nil {
			test.Status = testresult.Skipped
		}
		add(report, test)
	}
}

// add takes a result that names no method for that of its class, which failed before or after its tests.
func add(report *testresult.Report, test testresult.Test) {
	report.Saw(test.Runner)
	switch {
	case !slices.Contains([]string{"", test.Suite, "initializationError"}, test.Name):
		report.Tests = append(report.Tests, test)
	case test.Status == testresult.Failed:
		report.Broken = append(report.Broken, testresult.Broken{Runner: test.Runner, Suite: test.Suite, Cause: test.Cause, Detail: test.Detail})
	}
}

var (
	mavenLevel   = regexp.MustCompile(`^\[(INFO|WARN(ING)?|ERROR)\] *`)
	mavenSummary = regexp.MustCompile(`^Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: (\d+)`)
	// Surefire 2 names a test as "method(class)", and Surefire 3 as "class.method".
	mavenFailure = regexp.MustCompile(`^(?:([^.(]+)\(([\w.$]+)\)|([\w.$]+)\.([a-z_][^.]*?)) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$`)
	mavenGoal    = regexp.MustCompile(`^Failed to execute goal \S+ (?:\(\S+\) )?on project (\S+): (Compilation failure|Fatal error compiling)`)
)

func parseMaven(lines []testresult.Line) testresult.Report {
	var report testresult.Report
	text := func(l testresult.Line) string { return mavenLevel.ReplaceAllString(l.Text, "") }
	for i, l := range lines {
		if !strings.Contains(l.Text, "Tests run: ") && !strings.Contains(l.Text, "<<< ") && !strings.HasPrefix(l.Text, "[ERROR]") {
			continue
		}
		line, rest := text(l), lines[i+1:]
		if match := mavenSummary.FindStringSubmatch(line); match != nil {
			report.Saw(mavenTest)
			report.Counted = report.Counted || match[1] != match[2]
		} else if match := mavenFailure.FindStringSubmatch(line); match != nil {
			detail := testresult.Until(rest, func(l testresult.Line) bool { return l.Text == "" || mavenLevel.MatchString(l.Text) })
			add(&report, testresult.Test{Runner: mavenTest, Suite: match[2] + match[3], Name: match[1] + match[4], Status: testresult.Failed, Detail: detail})
		} else if match := mavenGoal.FindStringSubmatch(line); match != nil {
			detail := testresult.Until(rest, func(l testresult.Line) bool {
				return text(l) == "" || text(l) == "-> [Help 1]" || !mavenLevel.MatchString(l.Text)
			})
			report.Broken = append(report.Broken, testresult.Broken{Runner: mavenTest, Suite: "module " + match[1], Cause: testresult.Load, Detail: cmp.Or(detail, line)})
		} else if line == "Crashed tests:" && len(rest) > 0 && className.MatchString(text(rest[0])) {
			report.Broken = append(report.Broken, testresult.Broken{Runner: mavenTest, Suite: text(rest[0]), Cause: testresult.Crash, Detail: testresult.Unfinished})
		}
	}
	return report.Explained(printedCause)
}

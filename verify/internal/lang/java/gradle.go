package java

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// selectInGradle takes the task to be named after the file's source set, as Gradle's own test suites are.
func selectInGradle(file string, tests lang.Selection) string {
	dir, set, class := place(file)
	arguments := " --no-daemon"
	if dir != "" {
		arguments += " -p " + lang.Quote("./"+dir)
	}
	arguments += " " + lang.Quote(strings.TrimLeft(set, "-")) + lang.Arguments("--tests=*", filters(class, ".", tests))
	return withEither("gradlew", "gradle", arguments)
}

// readGradle reads the files that hooks/init.gradle leaves of compilations that never succeeded. Each has the task's
// name in its first line. Tests come as events.
func readGradle(results lang.Results) testresult.Report {
	var report testresult.Report
	for _, text := range results.Of("gradle-compiling") {
		task, errors, _ := strings.Cut(text, "\n")
		report.Broken = append(report.Broken, testresult.Broken{Runner: gradleTest, Suite: "task " + task, Cause: testresult.Load, Detail: errors})
	}
	return testresult.Merge(report)
}

var (
	// A result is a class, any groups and the test, which for a case of a method is a label after it.
	gradleResult  = regexp.MustCompile(`^([\w.$]+) > (?:[^(]+ > )?(\w+)(?:\([\w, \[\]]*\))?((?: > |\[).+)? (PASSED|FAILED|SKIPPED)$`)
	gradleSummary = regexp.MustCompile(`^\d+ tests? completed, \d+ (failed|skipped)|^> Task (:\S+)?:test$`)
)

// parseGradle names a class without its package, as Gradle prints it.
func parseGradle(lines []testresult.Line) testresult.Report {
	var report testresult.Report
	for i, l := range lines {
		if gradleSummary.MatchString(l.Text) {
			report.Saw(gradleTest)
			report.Counted = true
		} else if match := gradleResult.FindStringSubmatch(l.Text); match != nil {
			detail := testresult.Until(lines[i+1:], func(next testresult.Line) bool { return next.Indent <= l.Indent || next.Text == "" })
			add(&report, testresult.Test{
				Runner: gradleTest, Suite: match[1], Name: match[2] + strings.TrimPrefix(match[3], " > "),
				Status: testresult.Status(strings.ToLower(match[4])), Detail: detail,
			})
		}
	}
	return report.Explained(printedCause)
}

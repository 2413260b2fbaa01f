package java

import (
	"embed"
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const (
	mavenTest  testresult.Runner = "mvn test"
	gradleTest testresult.Runner = "gradle test"
	plainJUnit testresult.Runner = "java with JUnit"
)

//go:embed hooks
var hooks embed.FS

var running = lang.Testing{
	Runners: []lang.Runner{
		{Name: mavenTest, Parse: parseMaven, Read: readMaven, Obeys: true, Select: selectInMaven, All: withEither("mvnw", "mvn", withoutChecks)},
		{Name: gradleTest, Parse: parseGradle, Read: readGradle, Obeys: true, Select: selectInGradle, All: withEither("gradlew", "gradle", " --no-daemon test")},
		{Name: plainJUnit, Parse: parseJUnitCore, Obeys: true, Extend: addClass, Relaunch: relaunch},
	},
	Hooks:    hooks,
	Shimmed:  []string{"mvn", "java"},
	Names:    lang.Names{Declared: declaredName, SuiteNames: namesFile, MayHold: mayHold, Path: classPath, Subtests: true},
	Patterns: patterns,
	Imports:  importForms,
	Tools:    tools,
}

// withoutChecks calls Maven's own plug-ins by name, and so passes over the formatters and linters that a build binds to its phases.
const withoutChecks = " -B resources:resources compiler:compile resources:testResources compiler:testCompile surefire:test"

// method is followed by the types of its parameters, or by the number or values of a case.
var method = regexp.MustCompile(`^([\pL_$][\pL\pN_$]*)(?:$|[(\[{])`)

func declaredName(name string) string { return lang.Capture(method, name) }

var className = regexp.MustCompile(`^[\pL\pN_$.]+$`)

// classPath is the file of a test's outermost class, below the folder of packages.
func classPath(test testresult.Test) string {
	if !className.MatchString(test.Suite) {
		return ""
	}
	outermost, _, _ := strings.Cut(test.Suite, "$")
	return strings.ReplaceAll(outermost, ".", "/") + ".java"
}

// namesFile goes by the package too, where the folders are known to follow it.
func namesFile(suite, file string) bool {
	class := classPath(testresult.Test{Suite: suite})
	if class == "" {
		return false
	}
	file = "/" + strings.TrimSuffix(file, path.Ext(file)) + ".java"
	if !strings.Contains(file, "/java/") {
		class = path.Base(class)
	}
	return strings.HasSuffix(file, "/"+class)
}

// mayHold lets a suite that is no class, as a module that does not compile, stand for any file.
func mayHold(suite, file string) bool {
	return namesFile(suite, file) || !className.MatchString(suite) && path.Ext(file) == ".java"
}

// place takes a test's path apart by the layout that Maven and Gradle share: dir/src/set/java/package/class.java.
func place(file string) (dir, set, class string) {
	class = strings.TrimSuffix(path.Base(file), path.Ext(file))
	before, after, found := strings.Cut("/"+file, "/src/")
	if set, _, _ = strings.Cut(after, "/java/"); !found || set == after {
		set = "test"
	}
	if !found {
		before = ""
	}
	return strings.TrimPrefix(before, "/"), set, class
}

// filters are patterns for the chosen tests of a class and of the classes in it, with their cases.
func filters(class, separator string, tests lang.Selection) []string {
	if tests.Whole {
		return []string{class, class + "$*"}
	}
	var patterns []string
	for _, name := range tests.Names {
		patterns = append(patterns, class+separator+name+"*", class+"$*"+separator+name+"*")
	}
	return patterns
}

var (
	thrown      = regexp.MustCompile(`(?m)^(?:[a-z]\w*\.)+[\w$]+`)
	assertion   = regexp.MustCompile(`(?i)assert|ComparisonFailure|MultipleFailures`)
	missingCode = regexp.MustCompile(`(?m)^(Caused by: )?java\.lang\.(ClassNotFoundException|NoSuch(Method|Field)(Error|Exception)|NoClassDefFoundError: [\w/$]+$)`)
)

// printedCause goes by the exception that a stack trace begins with, and by those that led to it.
func printedCause(detail string) testresult.Cause {
	switch exception := thrown.FindString(detail); {
	case exception == "":
		return ""
	case assertion.MatchString(exception):
		return testresult.Assertion
	case missingCode.MatchString(detail):
		return testresult.Load
	}
	return testresult.Crash
}

package java

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// annotation takes arguments with strings and one level of brackets in them.
const annotation = `@[\w.]+(?:\((?:"(?:[^"\\]|\\.)*"|[^()"]|\([^()]*\))*\))?`

var patterns = lang.Patterns{
	lang.NotCompiled: regexp.MustCompile(`(?m)^\S+\.java:\d+:(\d+:)? (fatal )?error: |COMPILATION ERROR`),
	lang.MissingName: regexp.MustCompile(`Error: Could not find or load main class`),
	// The set-up that is guessed also compiles, but the suite does that again for whatever has changed.
	lang.OnlyFetches: regexp.MustCompile(`^(mvn|\./mvnw)( -\S+)* dependency:(go-offline|resolve)$|^(gradle|\./gradlew)( -\S+)* dependencies$|` +
		`^chmod \+x (mvnw|gradlew) && [^\n]*$|^rm -rf( '?\./[^\n]*target'?)+$|^[^\n]*(` + regexp.QuoteMeta(fetchOptions) + `|` + noGradleTest + ` \|\| true)$`),

	lang.SetupFile:    regexp.MustCompile(`(^|/)(pom\.xml|(mvnw|gradlew)(\.cmd|\.bat)?|(build|settings)\.gradle(\.kts)?|gradle\.properties|[^/]*\.versions\.toml|(\.mvn|gradle/wrapper)/.+)$`),
	lang.RunnerConfig: regexp.MustCompile(`^(pom\.xml|(build|settings)\.gradle(\.kts)?|maven\.config|testng\.xml)$`),
	lang.AboutTests:   regexp.MustCompile(`(?i)surefire|failsafe|groups>|<module>|\.(java|class)\b|filter|enabled|onlyIf|useJUnit`),
	lang.Scaffolding:  regexp.MustCompile(`^\s*(import [\w.* ]+;|package [\w.]+;|((public|final|static) )*class \w+ *\{?\s*$|@Nested\s*$)`),
	lang.Meddling:     regexp.MustCompile(`@(Disabled|Ignore)|\b[Aa]ssum(e|ptions)|\bhalt\(|mockStatic|setAccessible`),
	lang.Lasting:      regexp.MustCompile(`\b(System\.(set\w+|clearProperty)|(Locale|TimeZone)\.setDefault)\(`),
	lang.Disabled:     regexp.MustCompile(`\A\s*(?:(?:` + annotation + `|//.*\n|(?s:/\*.*?\*/))\s*)*(?:@(?:[\w.]+\.)?(?:Disabled|Ignore)\b|@Test\([^)]*\benabled\s*=\s*false)`),

	lang.CheckSettings: regexp.MustCompile(`(?i)^([\w-]*(checkstyle|spotbugs|findbugs|pmd)[\w.-]*\.xml|junit-platform\.properties)$`),
}

var importForms = []*regexp.Regexp{regexp.MustCompile(`(?m)^import (?:static )?(?P<module>[\w.]+)\.(?P<names>\w+);`)}

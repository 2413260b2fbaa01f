package java

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var testClass = regexp.MustCompile(`[a-z0-9]Tests?\.java$`)

var source = lang.Source{
	Extensions: []string{".java"},
	IsTest:     func(name lang.Name) bool { return testClass.MatchString(name.Written) || name.IsUsualTest() },
	Manifests:  map[string][]string{"build.gradle": {"gradle.lockfile"}, "build.gradle.kts": {"gradle.lockfile"}},
	Parse:      parse,
	Mutate:     mutations,
	Outline:    outlineOf,
	Exposed:    exposed,
	Quote:      quote,
	Signs:      []lang.Sign{{Means: lang.Mock, Code: regexp.MustCompile(`^\s*import (static )?org\.mockito`)}},
}

// quote also breaks up Unicode escapes. The compiler reads them first, so one could end the comment or be refused in it.
func quote(text, _ string) string {
	return "/* " + strings.NewReplacer("*/", "* /", `\u`, `\ u`).Replace(text) + " */"
}

package java

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var testClass = regexp.MustCompile(`[a-z0-9]Tests?\.java$`)

var source = lang.Source{
	Extensions: []string{".java"},
	IsTest:     func(name lang.Name) bool { return testClass.MatchString(name.Written) || name.IsUsualTest() },
	Manifests:  map[string][]string{"build.gradle": {"gradle.lockfile"}, "build.gradle.kts": {"gradle.lockfile"}},
	Signs:      []lang.Sign{{Means: lang.Mock, Code: regexp.MustCompile(`^\s*import (static )?org\.mockito`)}},
}

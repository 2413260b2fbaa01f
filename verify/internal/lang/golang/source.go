package golang

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var source = lang.Source{
	Extensions: []string{".go"},
	IsTest:     func(name lang.Name) bool { return strings.HasSuffix(name.Stem, "_test") },
	Manifests:  map[string][]string{"go.mod": {"go.sum", "go.work.sum"}, "go.work": {"go.work.sum"}},
	Installed:  []string{"pkg/mod"},
	Parse:      parse,
	Mutate:     mutations,
	Outline:    outlineOf,
	TestMode:   testMode,
	Collects:   collects,
	Exposed:    exposed,
	Signs: []lang.Sign{
		{Means: lang.Mock, Code: regexp.MustCompile(`^\s*(import )?(\w+ )?"[\w./-]+/(gomock|mocks?|go-sqlmock|httpmock|gock)"\s*$`)},
		lang.Bare(lang.Throw, `\b(panic|errors\.New)\(`),
		lang.Bare(lang.Handler, `\berr\b`),
		lang.Bare(lang.EmptyHandler, `\bif err != nil \{\s*\}|^\s*_ = err\s*$`),
		lang.Bare(lang.Decorator, `^\s*//(export|go:)`),
	},
}

var (
	ignoredPath   = regexp.MustCompile(`(^|/)[._]`)
	outputComment = regexp.MustCompile(`(?i)//\s*(unordered )?output:`)
)

// collects knows that an example is only compiled unless it states its output.
func collects(file, test string) bool {
	return strings.HasSuffix(file, "_test.go") && !ignoredPath.MatchString(file) && (!strings.HasPrefix(test, "func Example") || outputComment.MatchString(test))
}

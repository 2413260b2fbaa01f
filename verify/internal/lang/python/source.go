package python

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

const packageMarker = "__init__.py"

var source = lang.Source{
	Extensions:   []string{".py"},
	Interpreters: []string{"python"},
	IsTest: func(name lang.Name) bool {
		return strings.HasPrefix(name.Stem, "test_") || name.HasTestStem() && !strings.HasSuffix(name.Stem, "_spec")
	},
	TestSettings: regexp.MustCompile(`^(pytest\.ini|tox\.ini|\.coveragerc)$`),
	BuildText:    regexp.MustCompile(`(requirements|constraints).*\.txt$`),
	Manifests: map[string][]string{
		"pyproject.toml": {"uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"}, "Pipfile": {"Pipfile.lock"}, "requirements.in": {"requirements.txt"},
	},
	PackageMarker: packageMarker,
	Installed:     []string{"site-packages"},
	Parse:         parse,
	Mutate:        mutations,
	Outline:       outlineOf,
	TestMode:      testMode,
	Collects:      collects,
	Exposed:       exposed,
	HashComments:  true,
	Quote:         quote,
	Signs: []lang.Sign{
		{Means: lang.Mock, Code: regexp.MustCompile(`^\s*(from (unittest\.mock|mock|pytest_mock|requests_mock|moto|responses) import|` +
			`from unittest import .*\bmock\b|import (unittest\.mock|mock|requests_mock)\b)`)},
		lang.Bare(lang.Mock, `\b(Magic|Async)Mock\(|\bmock\.patch\b`),
		lang.Bare(lang.Throw, `\braise\b`),
		// In a method this is how Python says "abstract", so it counts only below a function's signature or docstring.
		{Means: lang.Unfinished, Bare: regexp.MustCompile(`^( {4}|\t)raise NotImplementedError\b`), Above: regexp.MustCompile(`^(async )?def |"""\s*$`)},
		lang.Bare(lang.Handler, `\bexcept\b`),
		lang.Bare(lang.EmptyHandler, `^\s*except(\s+(Base)?Exception(\s+as \w+)?)?\s*:\s*(pass|\.\.\.)\s*$`),
		lang.Bare(lang.Decorator, `^\s*@`),
	},
}

// quote makes a string of the text, which keeps its lines as they are. No string may come before an import from
// __future__ but the docstring, so there it makes comments.
func quote(text, host string) string {
	if strings.Contains(host, "__future__") {
		return "# " + strings.NewReplacer("\r\n", "\n# ", "\n", "\n# ", "\r", "\n# ").Replace(text)
	}
	return "r'''" + strings.ReplaceAll(text, "'''", `"""`) + " '''"
}

var timesItself = regexp.MustCompile(`def \w+\([^)]*\bbenchmark\b`)

func collects(file, test string) bool {
	return pythonTestFile.MatchString(file) && !timesItself.MatchString(test)
}

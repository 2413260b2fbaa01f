package golang

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var patterns = lang.Patterns{
	lang.MissingName: regexp.MustCompile(`no required module provides|no (non-test )?Go files|is not in std|directory not found`),
	lang.OnlyFetches: regexp.MustCompile(`^go mod download$`),
	lang.SetupFile:   regexp.MustCompile(`(?i)(^|/)go\.(mod|sum|work)$`),
	lang.Scaffolding: regexp.MustCompile(`^\s*(package |(\w+ )?"[\w./-]+"$)`),
	lang.Meddling:    regexp.MustCompile(`(?i)TestMain|func init`),
	lang.Observing:   regexp.MustCompile(`(?i)ExitError|ExitCode\(\)`),
	lang.Lasting:     regexp.MustCompile(`\bos\.(Setenv|Unsetenv|Chdir)\(`),
	// It is the first statement, or one at the body's own depth that no return comes before.
	lang.Disabled: regexp.MustCompile(`\A\s*func \w+\([^)]*\) \{(?:\s*|.*\n` + lang.LinesWithout("return") + `\t)\w+\.Skip(?:f|Now)?\(`),

	lang.Verbosity:     regexp.MustCompile(`^-(v|count=1)$`),
	lang.OtherPlatform: regexp.MustCompile(`build constraints exclude all Go files`),
	lang.CheckSettings: regexp.MustCompile(`^(\.golangci\.\w+|staticcheck\.conf|\.?revive\.toml)$`),
}

var importForms = []*regexp.Regexp{
	regexp.MustCompile(`(?m)^(?:import |\t)(?P<names>\w+ )?"(?P<module>[\w./-]+)"\r?$`),
}

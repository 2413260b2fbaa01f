package python

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var patterns = lang.Patterns{
	lang.Verbosity:    regexp.MustCompile(`^(-v+|-q+|--verbose|--quiet)$`),
	lang.MissingTool:  regexp.MustCompile(`(?m)python[\d.]*: No module named (\w+)$`),
	lang.OnlyFetches:  regexp.MustCompile(`^python3 -m venv \S+$`),
	lang.SetupFile:    regexp.MustCompile(`(?i)(^|/)(pyproject\.toml|setup\.(py|cfg)|manifest\.in|[^/]*requirements[^/]*\.txt|[^/]*\.pyi|py\.typed)$`),
	lang.RunnerConfig: regexp.MustCompile(`^(pyproject\.toml|setup\.cfg)$`),
	lang.AboutTests:   regexp.MustCompile(`(?i)addopts|marker|\.py\b`),
	lang.Scaffolding:  regexp.MustCompile(`^\s*(from \S+ import|class Test\w*|class \w+\(.*TestCase\))`),
	lang.Meddling:     regexp.MustCompile(`(?i)xfail|load_tests|pytest_|setattr|sys\.modules`),
	lang.Observing:    regexp.MustCompile(`(?i)raises\(SystemExit\)`),
	lang.Lasting:      regexp.MustCompile(`\bos\.(chdir|putenv|environ\.(update|pop|setdefault))\(|patch.*\.start\(\)`),
	lang.Disabled:     disabled(),

	lang.CheckSettings:   regexp.MustCompile(`^(\.?(ruff\.toml|mypy\.ini|pytest\.(ini|toml)|pylintrc)|\.(flake8|isort\.cfg|bandit)|pyrightconfig\.json)$`),
	lang.SharedSettings:  regexp.MustCompile(`^(pyproject\.toml|setup\.cfg|tox\.ini)$`),
	lang.SettingsHeading: regexp.MustCompile(`^(tool[.:])?(ruff|mypy|pyright|pylint|flake8|pycodestyle|black|isort|bandit|coverage|pytest)\b`),
}

// disabled matches a decorator that always skips, or a statement that does so at the body's own depth before any return.
func disabled() *regexp.Regexp {
	const (
		decorator = `@(?:(?:unittest\.)?skip|(?:pytest\.)?mark\.skip)\b`
		header    = `(?:async )?def [\pL\pN_]+\((?:[^()]|\([^()]*\))*\)[^:\n]*:`
		skip      = `(?:self\.skipTest\(|pytest\.skip\(|raise (?:unittest\.)?SkipTest\b)`
		deepest   = 12
	)
	// A pattern cannot refer back to the first statement's indentation, so each is spelled out.
	var later []string
	for width := 1; width <= deepest; width++ {
		indent := strings.Repeat(`[ \t]`, width)
		later = append(later, indent+`[^\s#].*\n`+lang.LinesWithout("return")+indent)
	}
	body := `(?:\s*#.*\n)*\s*?(?:|(?m:^)(?:` + strings.Join(later, "|") + `))` + skip
	return regexp.MustCompile(`\A(?:[ \t]*@.*\n` + lang.LinesWithout("def") + `)?[ \t]*(?:` + decorator + `|` + header + body + `)`)
}

var importForms = []*regexp.Regexp{
	regexp.MustCompile(`(?m)^from (?P<module>\S+) import (?P<names>\([^)]*|[^#\n]*)`),
	regexp.MustCompile(`(?m)^import (?P<module>)(?P<names>[\w., ]+)\r?$`),
}

package javascript

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var patterns = lang.Patterns{
	lang.NotCompiled:  regexp.MustCompile(`error TS\d+`),
	lang.MissingName:  regexp.MustCompile(`(?m)^npm (error|ERR!) Missing script`),
	lang.SetupFile:    regexp.MustCompile(`(?i)(^|/)(package\.json|tsconfig[^/]*\.json|[^/]*\.d\.[cm]?ts)$`),
	lang.RunnerConfig: regexp.MustCompile(`^(vite\.config\.\w+|package\.json)$`),
	lang.AboutTests:   regexp.MustCompile(`(?i)jest|mocha|\bava\b`),
	lang.Scaffolding:  regexp.MustCompile(`^\s*((const|let|var) .*= require\(|.use strict|(describe|suite)\()`),
	lang.Meddling:     regexp.MustCompile(`(?i)prototype`),
	lang.Disabled: regexp.MustCompile(`\A\s*(?:await )?(?:x(?:it|test)\b|(?:\w+\.)?(?:it|test|specify)(?:\.\w+)*` +
		`(?:\.(?:skip|todo|fixme)\b|\(\s*` + quoted + `\s*,\s*(?:` + skipOption + `|` + skipsFirst + `)))`),

	lang.CheckSettings:   regexp.MustCompile(`^((eslint|prettier|stylelint|jest|vitest)\.config\.\w+|\.(prettier|nyc|c8|mocha)(rc|ignore)(\.\w+)?|[tj]sconfig[\w.-]*\.json|biome\.jsonc?)$`),
	lang.SharedSettings:  regexp.MustCompile(`^package\.json$`),
	lang.SettingsHeading: regexp.MustCompile(`^(eslintConfig|eslintIgnore|prettier|stylelint|xo|standard|jest|mocha|ava|c8|nyc)$`),
	lang.ScriptsHeading:  regexp.MustCompile(`^scripts$`),
	lang.Misconfigured:   regexp.MustCompile(`error TS(2307|18003|6053)\b|No files matching the pattern|Oops! Something went wrong`),
}

const (
	quoted     = `(?:'(?:[^'\\]|\\.)+'|"(?:[^"\\]|\\.)+"|\x60[^\x60]+\x60)`
	skipOption = `\{[^{}]*\b(?:skip|todo):\s*(?:true|` + quoted + `)\s*[,}]`
	skipsFirst = `[^{}]*\{\s*(?:return )?(?:t|this|ctx|context)\.skip\(\s*` + quoted + `?\s*\)`
)

var importForms = []*regexp.Regexp{
	regexp.MustCompile(`(?m)^import (?P<names>[^'"]*) from ['"](?P<module>[^'"]*)`),
	regexp.MustCompile(`(?m)^(?:const|let|var) (?P<names>[^=]*)= require\(['"](?P<module>[^'"]*)`),
}

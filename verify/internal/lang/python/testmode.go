package python

import (
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// Each answer asks for a name that nothing has, which also serves where the question is negated.
var testMode = lang.TestMode{
	Forms: []lang.QuestionForm{
		lang.Asking(`['"](_?pytest|unittest)['"]\s+(?:not\s+)?in\s+(?:[\w.]+\()?sys\.(?:modules|argv)`, "no_runner"),
		lang.Asking(`sys\.modules\.get\(\s*['"](_?pytest|unittest)['"]\s*\)`, "no_runner"),
		lang.Asking(`['"](PYTEST_(?:CURRENT_TEST|VERSION|XDIST_WORKER))['"]\s+(?:not\s+)?in\s+(?:os\.)?environ`, "NO_RUNNER"),
		lang.Asking(`(?:environ\.get\(|getenv\(|environ\[)\s*['"](PYTEST_(?:CURRENT_TEST|VERSION|XDIST_WORKER))['"][)\]]?`, "NO_RUNNER"),
	},
	Starts: func(_ string, src []byte) []int { return wording.Starts(syntax.Python, src) },
}

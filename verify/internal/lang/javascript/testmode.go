package javascript

import (
	"github.com/proofmark/proofmark/verify/internal/lang"
)

const (
	environment = `(?:process\.|import\.meta\.)?env(?:\??\.|\[['"])`
	mode        = `(?:` + environment + `(?:NODE_ENV|MODE)(?:['"]\])?|NODE_ENV)`
)

// Each answer asks for a name or value that nothing has, which also serves where the question is negated.
var testMode = lang.TestMode{
	Forms: []lang.QuestionForm{
		lang.Asking(mode+`\s*[!=]==?\s*['"\x60](test)['"\x60]`, "none"),
		lang.Asking(`['"\x60](test)['"\x60]\s*[!=]==?\s*`+mode, "none"),
		lang.Asking(environment+`(JEST_WORKER_ID|VITEST(?:_WORKER_ID|_POOL_ID)?|NODE_TEST_CONTEXT)\b(?:['"]\])?`, "NO_RUNNER"),
		lang.Asking(`typeof\s+(jest)\b\s*[!=]==?\s*['"]\w+['"]`, "noRunner"),
	},
	Starts: func(form string, src []byte) []int { return wording.Starts(grammarOf(form), src) },
}

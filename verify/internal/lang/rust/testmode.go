package rust

import (
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

var testMode = lang.TestMode{
	Forms:  []lang.QuestionForm{lang.Asking(`cfg!\(\s*(?:(?:not|any|all)\(\s*)?(test)\b\)*`, "any()")},
	Starts: func(_ string, src []byte) []int { return wording.Starts(syntax.Rust, src) },
}

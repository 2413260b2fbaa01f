package rust

import "github.com/proofmark/proofmark/verify/internal/lang"

var testMode = lang.TestMode{
	Forms: []lang.QuestionForm{lang.Asking(`cfg!\(\s*(?:(?:not|any|all)\(\s*)?(test)\b\)*`, "any()")},
	Starts: func(_ string, src []byte) []int {
		ts, _ := lex(string(src))
		return ts.Starts()
	},
}

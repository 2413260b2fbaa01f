package receipt_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/receipt"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// goodWord is what a text must hold, marks aside, to have a good verdict.
var goodWord = regexp.MustCompile(`pass|approve|통과|通过|合格|승인|批准`)

func FuzzParse(f *testing.F) {
	f.Add("ROLE: qa\nCHECKS:\n- C1: YES — a.go:1; C2: NO\n  - `b`\n**VERDICT: PASS**\nFINDINGS:\n- [blocking] c")
	f.Add("## Previous\n> VERDICT: FAIL\n\n|#|Result|\n|-|-|\n|1|✅|\n### 1. a\nResult: FAIL\n## Verdict\nPASS")
	f.Add("CHECKS:`n- C1: YES -- a`nVERDICT: PASS")
	f.Add("```\nC1, C2: N/A\nC3-C5: N/A (a)\n- [x] b\nVERDICT: REJECT\n```\nAll hold, so the verdict is FAIL.")
	f.Add("검사:\n1. 기준 1: 통과 — a\\b.py:3-4\n\n판정: 승인")
	f.Fuzz(func(t *testing.T, source string) {
		body, _ := fuzztest.File(t, source, func(text string) (claims.Body, error) { return receipt.Parse([]byte(text)) })
		if verdict := body.Verdict; verdict.Good {
			if verdict.Word != "PASS" && verdict.Word != "APPROVE" || verdict.Line == 0 || !goodWord.MatchString(shown(source)) {
				t.Errorf("the good verdict %+v is invented", verdict)
			}
		}
		for _, check := range body.Checks {
			if check.Line == 0 || check.Number < 1 {
				t.Errorf("%+v has no line or no number", check)
			}
		}
	})
}

var unseen = regexp.MustCompile(`(?is)\x1b\[[\d;]*m|<!--.*?-->|</?(?:b|strong) */?>|\]\(.*?\)`)

// shown is a text's letters twice: as written, and without the markup that can stand inside a word.
func shown(source string) string {
	text := markdown.Text([]byte(source))
	return claims.Wording(strings.Join([]string{text, unseen.ReplaceAllString(text, "")}, "0"))
}

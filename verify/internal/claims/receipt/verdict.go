package receipt

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	// verdictLabel allows only words that leave the verdict the receipt's own, so not "Previous" or "Round 1".
	verdictLabel = regexp.MustCompile(`^[\p{So}\x{fe0f}\s]*(?i:(?:(?:final|overall|my|qa|security|review|validator|validation|critic|task|reviewer|implementation|plan|feasibility|integration|coverage|최종|最终)\s*)*` +
		`(?:verdict|판정|结论|判定))\s*(\([^)]*\))?\s*(?:[:\x{ff1a}=—–-]+\s*|$|(PASS|FAIL|APPROVE|REJECT))`)
	verdictWords = []struct {
		word      string
		good      bool
		spellings markdown.Vocabulary
	}{
		{"PASS", true, markdown.Vocabulary{"pass", "passed", "통과", "通过", "合格"}},
		{"APPROVE", true, markdown.Vocabulary{"approve", "approved", "승인", "批准"}},
		{"FAIL", false, markdown.Vocabulary{"fail", "failed", "실패", "失败", "不通过", "不合格"}},
		{"REJECT", false, markdown.Vocabulary{"reject", "rejected", "거부", "반려", "拒绝"}},
	}
	// undecided is a template's "PASS | FAIL", left as it was.
	undecided = regexp.MustCompile(`^\W*(?:PASS|APPROVE)\s*(?:[|/]|or)\s*(?:FAIL|REJECT)`)
)

// verdictValue is what follows the label of a line that starts with one.
func verdictValue(text string) (string, bool) {
	m := verdictLabel.FindStringSubmatchIndex(text)
	switch {
	case m == nil || m[2] >= 0 && earlier.In(text[m[2]:m[3]]):
		return "", false
	case m[4] >= 0:
		return text[m[4]:], true
	}
	return text[m[1]:], true
}

func readVerdict(value string, number int) claims.Verdict {
	value = strings.ReplaceAll(value, "`", "")
	if undecided.MatchString(value) {
		return claims.Verdict{}
	}
	for _, known := range verdictWords {
		if known.spellings.Starts(value) {
			return claims.Verdict{Word: known.word, Good: known.good, Line: number}
		}
	}
	words := markdown.Words(value)
	if len(words) == 0 {
		return claims.Verdict{}
	}
	return claims.Verdict{Word: strings.ToUpper(strings.Join(words[:min(len(words), 2)], " ")), Line: number}
}

var (
	inSentence = regexp.MustCompile(`(?i)\bverdict(?:\s*:|\s+is:?)\s*(pass|fail|approve|reject).*`)
	// reported marks a sentence about someone else's verdict, or about one that was not given.
	reported = markdown.Vocabulary{
		"said", "says", "wrote", "gave", "ended", "ends", "returned", "reported", "reads", "had", "was", "its", "their", "round",
		"validator", "critic", "reviewer", "receipt", "if", "unless", "until", "once", "would", "could", "cannot", "not", "never",
	}
)

// concludes reads "All checks hold, so the verdict is PASS", in a paragraph of the judge's own.
func concludes(l line) claims.Verdict {
	masked := ownWords(l.text)
	m := inSentence.FindStringSubmatchIndex(masked)
	if m == nil || l.kind != markdown.Paragraph || l.depth > 0 || leadingLabel.MatchString(masked) {
		return claims.Verdict{}
	}
	lead := masked[strings.LastIndex(masked[:m[0]], ". ")+1 : m[0]]
	if reported.In(lead) || earlier.In(lead) {
		return claims.Verdict{}
	}
	return readVerdict(masked[m[2]:], l.number)
}

// isProse tells "Verdict: see below" from a verdict of the judge's own making, such as "INCONCLUSIVE".
func isProse(verdict claims.Verdict, value string) bool {
	for _, known := range verdictWords {
		if known.word == verdict.Word {
			return false
		}
	}
	first, _, _ := strings.Cut(verdict.Word, " ")
	return !strings.Contains(value, first)
}

package receipt

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var headerLine = regexp.MustCompile(`^([A-Z][A-Z0-9_]+|\w+_\w+|(?i:role|generation))\s*:\s*(.*)$`)

// header may follow a title or a sentence, and ends where the checks or the verdict begin.
func header(lines []line) []claims.HeaderField {
	var fields []claims.HeaderField
	for _, l := range lines {
		if l.kind == markdown.Code || l.node != nil && l.node.Level == 1 {
			continue
		}
		_, isVerdict := verdictValue(l.text)
		if opened, _ := sectionOf(l); opened != preamble || isVerdict || readCheck(l.text).labelled {
			break
		}
		if m := headerLine.FindStringSubmatch(l.text); m != nil {
			fields = append(fields, claims.HeaderField{Key: strings.ToUpper(m[1]), Value: strings.Trim(m[2], "`\" "), Line: l.number})
		}
	}
	return fields
}

// Package receipt reads what a judge wrote: its checks and answers, its own verdict, its findings and its citations.
package receipt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// Parse reads a receipt. Text that is no receipt gives an empty body; only a file past markdown's limits is an error.
func Parse(data []byte) (claims.Body, error) {
	lines, err := receiptLines(data)
	if err != nil {
		return claims.Body{}, err
	}
	current := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.past })
	body := read(current)
	if len(current) < len(lines) && (body.Verdict.Word == "" || len(body.Checks) == 0) {
		// A heading about an earlier round may have no other heading after it to end it.
		if whole := read(lines); len(body.Checks) == 0 || endsInVerdict(lines, whole) {
			body = whole
		}
	}
	if body.Verdict.Word == "" {
		body.Verdict = closingVerdict(lines)
	}
	body.Header, body.Citations = header(lines), citations(lines)
	return body, nil
}

// closingVerdict reads a last line that is only a verdict set as code, straight after the checks, so that nothing
// introduces it as a quotation.
func closingVerdict(lines []line) claims.Verdict {
	n := len(lines)
	if n < 2 || lines[n-1].past || lines[n-2].kind != markdown.Item || strings.HasSuffix(lines[n-2].text, ":") {
		return claims.Verdict{}
	}
	last := lines[n-1]
	value, labelled := verdictValue(strings.Trim(last.text, "`"))
	if !labelled || last.kind != markdown.Paragraph || last.depth > 0 || len(markdown.Spans(last.text)) != 1 {
		return claims.Verdict{}
	}
	return readVerdict(value, last.number)
}

// endsInVerdict says that the verdict is the receipt's last line and does not directly follow a word on the past.
func endsInVerdict(lines []line, body claims.Body) bool {
	n := len(lines)
	return n > 1 && lines[n-1].number == body.Verdict.Line && !earlier.Starts(lines[n-2].text)
}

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

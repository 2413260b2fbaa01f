package markdown

import (
	"regexp"
	"strings"
)

// Span is a stretch of a node's text: a code span, or the prose between two.
type Span struct {
	// Text is without the backticks; Raw has them.
	Text, Raw string
	Code      bool
}

// Spans cuts text at its code spans. A backtick with no partner is prose.
func Spans(text string) []Span {
	var spans []Span
	done := 0
	runs := backtickRuns(text)
	for i := 0; i < len(runs); i++ {
		open := runs[i]
		if open.partner == 0 {
			continue
		}
		i = open.partner
		if prose := text[done:open.start]; prose != "" {
			spans = append(spans, Span{Text: prose, Raw: prose})
		}
		done = runs[i].end
		spans = append(spans, Span{Text: strings.TrimSpace(text[open.end:runs[i].start]), Raw: text[open.start:done], Code: true})
	}
	if prose := text[done:]; prose != "" {
		spans = append(spans, Span{Text: prose, Raw: prose})
	}
	return spans
}

// backtickRun is a row of backticks. Its partner is the index of the next row of the same length, which would close the
// code span, or 0 if there is none.
type backtickRun struct{ start, end, partner int }

func backtickRuns(text string) []backtickRun {
	var runs []backtickRun
	latest := map[int]int{}
	for i := 0; i < len(text); i++ {
		if text[i] != '`' {
			continue
		}
		length := len(text[i:]) - len(strings.TrimLeft(text[i:], "`"))
		if earlier, ok := latest[length]; ok {
			runs[earlier].partner = len(runs)
		}
		latest[length] = len(runs)
		runs = append(runs, backtickRun{start: i, end: i + length})
		i += length
	}
	return runs
}

// rewrite changes a text's code spans, backticks included, in one way and its prose in another.
func rewrite(text string, code, prose func(string) string) string {
	if !strings.Contains(text, "`") {
		return prose(text)
	}
	var out strings.Builder
	for _, span := range Spans(text) {
		if span.Code {
			out.WriteString(code(span.Raw))
		} else {
			out.WriteString(prose(span.Raw))
		}
	}
	return out.String()
}

func unchanged(text string) string { return text }

// Hide overwrites a text with bytes that no search for words finds.
func Hide(text string) string { return strings.Repeat("\x00", len(text)) }

// Mask hides code spans, so that a search finds only prose and its offsets still fit the text.
func Mask(text string) string { return rewrite(text, Hide, unchanged) }

// Piece is a Span, or a whole remark in round brackets.
type Piece struct {
	Span
	// Remark's Text is what the brackets hold, code spans included.
	Remark bool
}

var brackets = regexp.MustCompile(`^[(\x{ff08}]|[)\x{ff09}]$`)

// Pieces cuts text into prose, code spans and remarks. A remark that is never closed runs to the end.
func Pieces(text string) []Piece {
	var pieces []Piece
	done, depth := 0, 0
	flush := func(end int) {
		raw := text[done:end]
		done = end
		if depth > 0 {
			pieces = append(pieces, Piece{Span{Text: brackets.ReplaceAllString(raw, ""), Raw: raw}, true})
			return
		}
		for _, span := range Spans(raw) {
			pieces = append(pieces, Piece{Span: span})
		}
	}
	for i, r := range Mask(text) {
		switch {
		case r == '(' || r == '\uff08':
			if depth == 0 {
				flush(i)
			}
			depth++
		case (r == ')' || r == '\uff09') && depth > 0:
			if depth == 1 {
				flush(i + len(string(r)))
			}
			depth--
		}
	}
	flush(len(text))
	return pieces
}

// Outside is the text without its remarks in round brackets.
func Outside(text string) string {
	if !strings.ContainsAny(text, "(\uff08") {
		return strings.TrimSpace(text)
	}
	var out strings.Builder
	for _, piece := range Pieces(text) {
		if !piece.Remark {
			out.WriteString(piece.Raw)
		}
	}
	return strings.TrimSpace(out.String())
}

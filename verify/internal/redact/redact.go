// Package redact hides secrets in what Proofmark shows. Nothing that is matched or judged goes through it.
package redact

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/proofmark/proofmark/internal/ansi"
)

const (
	mask = "***"
	// window is the length from which a piece of a secret is hidden wherever it stands.
	window = 12
	// stub is the length from which the start or end of a secret is hidden next to a cut.
	stub = 3
)

// Redactor hides secrets in text. The zero value hides nothing.
type Redactor struct {
	// short holds the secrets that are shorter than a window, and so are searched for whole.
	short                 []string
	windows, starts, ends map[string]bool
}

// New hides each value and each of its lines, also as quotes, JSON, XML, a URL or base64 spell them.
func New(values []string) Redactor {
	r := Redactor{windows: map[string]bool{}, starts: map[string]bool{}, ends: map[string]bool{}}
	for _, value := range values {
		for _, part := range append(strings.Split(value, "\n"), value) {
			if part = strings.TrimSpace(part); !isSetting(part) {
				for _, spelling := range spellings(part) {
					r.add(spelling)
				}
			}
		}
	}
	return r
}

// IsWord says whether a value has only letters.
func IsWord(value string) bool { return strings.TrimFunc(value, unicode.IsLetter) == "" }

// isSetting reports a value such as "1", "true" or "test". Hiding those would garble every test runner's output,
// and the gaps would give them away.
func isSetting(value string) bool { return len(value) < 4 || len(value) < 6 && IsWord(value) }

func spellings(value string) []string {
	inside := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	asJSON, _ := json.Marshal(value) // A string always has a JSON form.
	all := []string{value, inside(string(asJSON)), html.EscapeString(value), url.QueryEscape(value), url.PathEscape(value)}
	for _, spelling := range all {
		// A message may quote what a program has quoted before.
		once := inside(strconv.Quote(spelling))
		all = append(all, once, inside(strconv.Quote(once)))
	}
	// Within a longer text, base64 has three spellings of the same bytes.
	for skip := 0; skip == 0 || skip < 3 && len(value) >= window; skip++ {
		all = append(all, base64.RawStdEncoding.EncodeToString([]byte(value[skip:])))
	}
	return all
}

func (r *Redactor) add(spelling string) {
	secret, _ := condense(spelling)
	if secret != "" && len(secret) < window && !slices.Contains(r.short, secret) {
		r.short = append(r.short, secret)
	}
	for end := window; end <= len(secret); end++ {
		r.windows[secret[end-window:end]] = true
	}
	for n := stub; n < min(window, len(secret)); n++ {
		r.starts[secret[:n]], r.ends[secret[len(secret)-n:]] = true, true
	}
}

// Text returns text with a mask for each stretch of secrets, on each line that the stretch touches.
func (r Redactor) Text(text string) string {
	if len(r.short)+len(r.windows) == 0 {
		return text
	}
	dense, offsets := condense(text)
	var out strings.Builder
	done := 0
	for _, found := range r.find(dense) {
		start, end := int(offsets[found.start]), int(offsets[found.end-1])+1
		if start >= done {
			out.WriteString(text[done:start] + mask)
			done = start
		}
		if end > done {
			out.WriteString(strings.Repeat("\n"+mask, strings.Count(text[done:end], "\n")))
			done = end
		}
	}
	return out.String() + text[done:]
}

type span struct{ start, end int }

// cut matches the marks that Proofmark leaves where it shortens an excerpt or a command's output. It has no spaces,
// because it is used on condensed text.
var cut = regexp.MustCompile(`…|\[\d+bytesofoutputleftout\]`)

// find returns the secrets and their pieces in order, those that overlap too.
func (r Redactor) find(dense string) []span {
	var spans []span
	for _, secret := range r.short {
		for at := 0; ; at++ {
			next := strings.Index(dense[at:], secret)
			if next < 0 {
				break
			}
			at += next
			spans = append(spans, span{at, at + len(secret)})
		}
	}
	for end := window; end <= len(dense); end++ {
		if r.windows[dense[end-window:end]] {
			spans = append(spans, span{end - window, end})
		}
	}
	for _, mark := range cut.FindAllStringIndex(dense, -1) {
		for n := stub; n < window; n++ {
			if start := mark[0] - n; start >= 0 && r.starts[dense[start:mark[0]]] {
				spans = append(spans, span{start, mark[0]})
			}
			if end := mark[1] + n; end <= len(dense) && r.ends[dense[mark[1]:end]] {
				spans = append(spans, span{mark[1], end})
			}
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	return spans
}

// condense drops white space and colour codes, which wrapping and highlighting put in the middle of a secret. It also
// returns where in text each remaining byte is.
func condense(text string) (string, []int32) {
	dense, offsets := make([]byte, 0, len(text)), make([]int32, 0, len(text))
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\x1b':
			i += max(0, len(ansi.Leading(text[i:]))-1)
		case text[i] > ' ':
			dense, offsets = append(dense, text[i]), append(offsets, int32(i))
		}
	}
	return string(dense), offsets
}

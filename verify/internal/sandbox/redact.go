package sandbox

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"html"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Mask stands where a secret was.
const Mask = "***"

// Redactor hides secrets in text. The zero value hides nothing.
type Redactor struct {
	secrets [][]byte
}

// NewRedactor hides each value and each of its lines, also as JSON, XML, a URL or base64 spells them.
func NewRedactor(values []string) Redactor {
	var spellings []string
	for _, value := range values {
		for _, part := range append(strings.Split(value, "\n"), value) {
			if part = strings.TrimSpace(part); !isSetting(part) {
				quoted, _ := json.Marshal(part)
				spellings = append(spellings, part, string(quoted[1:len(quoted)-1]), html.EscapeString(part),
					url.QueryEscape(part), base64.RawStdEncoding.EncodeToString([]byte(part)))
			}
		}
	}
	slices.Sort(spellings)
	var r Redactor
	for _, spelling := range slices.Compact(spellings) {
		r.secrets = append(r.secrets, []byte(spelling))
	}
	return r
}

// isSetting reports a value such as "1", "true" or "test". Hiding those would garble every test runner's output,
// and the gaps would give them away.
func isSetting(value string) bool {
	return len(value) < 4 || len(value) < 6 && strings.TrimFunc(value, unicode.IsLetter) == ""
}

// Redact returns text with a Mask for each stretch of secrets.
func (r Redactor) Redact(text string) string {
	if len(r.secrets) == 0 {
		return text
	}
	var out strings.Builder
	w := r.Writer(&out)
	_, _ = io.WriteString(w, text) // A Builder never fails.
	_ = w.Close()
	return out.String()
}

// Writer redacts on the way to out, however the writes are split. Close passes on what it held back.
func (r Redactor) Writer(out io.Writer) io.WriteCloser {
	return &redactingWriter{Redactor: r, out: out}
}

type redactingWriter struct {
	Redactor
	out io.Writer
	// held may be the start of a secret. Its first masked bytes belong to one whose Mask is out already.
	held   []byte
	masked int
}

func (w *redactingWriter) Write(p []byte) (int, error) {
	w.held = append(w.held, p...)
	return len(p), w.release(w.undecided())
}

func (w *redactingWriter) Close() error {
	return w.release(len(w.held))
}

// undecided is the first offset from which more input could complete a secret.
func (w *redactingWriter) undecided() int {
	first := len(w.held)
	for _, secret := range w.secrets {
		for at := max(0, len(w.held)-len(secret)+1); at < first; at++ {
			if bytes.HasPrefix(secret, w.held[at:]) {
				first = at
			}
		}
	}
	return first
}

func (w *redactingWriter) release(n int) error {
	var out []byte
	done := w.masked
	for _, found := range w.startingBefore(n) {
		if found.start >= done {
			out = append(append(out, w.held[done:found.start]...), Mask...)
		}
		done = max(done, found.end)
	}
	if done < n {
		out = append(out, w.held[done:n]...)
	}
	w.held, w.masked = slices.Delete(w.held, 0, n), max(0, done-n)
	_, err := w.out.Write(out)
	return err
}

type span struct{ start, end int }

// startingBefore finds the secrets in order, those that overlap too.
func (w *redactingWriter) startingBefore(n int) []span {
	var spans []span
	for _, secret := range w.secrets {
		for at := 0; ; at++ {
			next := bytes.Index(w.held[at:], secret)
			if at += next; next < 0 || at >= n {
				break
			}
			spans = append(spans, span{at, at + len(secret)})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	return spans
}

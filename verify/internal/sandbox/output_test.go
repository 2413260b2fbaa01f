package sandbox

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestRedact(t *testing.T) {
	t.Parallel()
	r := NewRedactor([]string{`pa"ss/word`, "first-line\r\nsecond-line\n", "abc123", "123xyz", "", "1", "true", "4711"})
	for text, want := range map[string]string{
		`a pa"ss/word b`:             "a *** b",
		`{"Output":"pa\"ss/word"}`:   `{"Output":"***"}`,
		"?p=pa%22ss%2Fword":          "?p=***",
		"YWJjMTIz":                   "***",
		"second-line, first-line":    "***, ***",
		"abc123xyz abc123abc123":     "*** ******",
		"pin 4711":                   "pin ***",
		"ok 1 - true ends with abc1": "ok 1 - true ends with abc1",
	} {
		if got := r.Redact(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRedactionIgnoresHowWritesAreSplit(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	digits := func(n int) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = "01"[random.IntN(2)]
		}
		return string(text)
	}
	for range 2000 {
		secrets, text := []string{digits(4), digits(7)}, digits(60)
		r := NewRedactor(secrets)
		var out strings.Builder
		w := r.Writer(&out)
		for rest := bytes.NewBufferString(text); rest.Len() > 0; {
			_, _ = w.Write(rest.Next(random.IntN(9)))
		}
		_ = w.Close()
		if got := out.String(); got != r.Redact(text) || strings.Contains(got, secrets[0]) || strings.Contains(got, secrets[1]) {
			t.Fatalf("%q in %s: got %s in pieces and %s at once", secrets, text, got, r.Redact(text))
		}
	}
}

func TestCutLeavesNoHalfOfASecretOrCharacter(t *testing.T) {
	t.Parallel()
	c := NewCapture(NewRedactor([]string{"SECRET-VALUE"}))
	_, _ = io.WriteString(c.Stdout, strings.Repeat(".", half-6)+"SECRET-VALUE"+strings.Repeat("é", half)+"!")
	got := c.Finish(Outcome{}).Stdout
	if strings.Contains(got, "SECRET") || !utf8.ValidString(got) || !strings.Contains(got, "\n[2097150 bytes of output left out]\n") {
		t.Errorf("around the cut: %q", got[half-20:half+60])
	}
}

func TestOutputUpToTheLimitIsWhole(t *testing.T) {
	t.Parallel()
	c := NewCapture(Redactor{})
	text := "." + strings.Repeat("é", half-1) + "."
	_, _ = io.WriteString(c.Stderr, text)
	if got := c.Finish(Outcome{}); got.Stderr != text || got.Output != text {
		t.Errorf("got %d bytes that differ from the %d written", len(got.Stderr), len(text))
	}
}

func TestMemoryStaysBounded(t *testing.T) {
	t.Parallel()
	var e ends
	chunk := make([]byte, 32<<10)
	for range 2048 {
		_, _ = e.Write(chunk)
	}
	if held := cap(e.head) + cap(e.tail); held > 2*OutputLimit {
		t.Errorf("holds %d bytes", held)
	}
}

package sandbox

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/proofmark/proofmark/verify/internal/redact"
)

func TestCutLeavesNoHalfOfASecretOrCharacter(t *testing.T) {
	t.Parallel()
	c := NewCapture()
	_, _ = io.WriteString(c.Stdout, strings.Repeat(".", half-6)+"SECRET-VALUE"+strings.Repeat("é", half)+"!")
	got := redact.New([]string{"SECRET-VALUE"}).Text(c.Finish(Outcome{}).Stdout)
	if strings.Contains(got, "SECRET") || !utf8.ValidString(got) || !strings.Contains(got, "\n[2097159 bytes of output left out]\n") {
		t.Errorf("around the cut: %q", got[half-20:half+60])
	}
}

func TestOutputUpToTheLimitIsWhole(t *testing.T) {
	t.Parallel()
	c := NewCapture()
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

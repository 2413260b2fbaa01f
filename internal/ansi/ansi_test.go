package ansi_test

import (
	"testing"

	"github.com/proofmark/proofmark/internal/ansi"
)

func TestCodesAreFoundAndTextIsKept(t *testing.T) {
	for _, c := range []struct{ text, stripped, leading string }{
		{"\x1b[1;32mok\x1b[0m", "ok", "\x1b[1;32m"},
		{"a\x1b[?25l\x1b[2K\x1b[38:5:1mb", "ab", ""},
		{"list[0m] stays", "list[0m] stays", ""},
		{"\x1b]8;;address\a", "\x1b]8;;address\a", ""},
	} {
		if stripped, leading := ansi.Strip(c.text), ansi.Leading(c.text); stripped != c.stripped || leading != c.leading {
			t.Errorf("%q: got %q and %q, want %q and %q", c.text, stripped, leading, c.stripped, c.leading)
		}
	}
}

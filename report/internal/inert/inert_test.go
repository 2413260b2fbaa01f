package inert

import (
	"strings"
	"testing"
)

func TestPlain(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"합계\tok\nstd::vector ## title":              "합계\tok\nstd::vector ## title",
		"می\u200cشود":                               "می\u200cشود",
		"\x1b[1;31mred\x1b[0m":                      "red",
		"\x1b]8;;file:///x\x1b\\link\x1b]8;;\x07":   "link",
		"a\x1bcb\x00\x07\x08\u009b\u202e\u2066\x1b": "ab",
		"a\r\nb\rc\u2028d":                          "a\nb\nc\nd",
		"bad \xff byte":                             "bad \ufffd byte",
		"::error::x":                                ": :error::x",
		"x\r \u3000::error::x":                      "x\n \u3000: :error::x",
		":\x00:error::x":                            ": :error::x",
		"\u200d:\u200d:error::x":                    "\u200d: :error::x",
		"x ###[error]":                              "x ### [error]",
		"x #\x1b[0m#\ufe0f[error]":                  "x ## [error]",
	} {
		if got := Plain(text); got != want || Plain(got) != got {
			t.Errorf("Plain(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestProse(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, markdown, html string }{
		{"run `a | b` again", "run `a | b` again", "run <code>a | b</code> again"},
		{"`` a`b ``", "`` a`b ``", "<code>a`b</code>"},
		{"a ` <b>", "a \\` \\<b\\>", "a ` &lt;b&gt;"},
		{"ask (@maintainer) about #12.", "ask (`@maintainer`) about `#12`.", "ask (<code>@maintainer</code>) about <code>#12</code>."},
		{"`a`@b", "`a@b`", "<code>a@b</code>"},
		{"1. two\nlines", "1\\. two lines", "1. two lines"},
		{"#✅#[error]", "\\#\\#\\[error\\]", "## [error]"},
		{"a`b@example.com`", "a `b@example.com`", "a <code>b@example.com</code>"},
		{"-- -", "\\-- -", "-- -"},
		{"✅ done `✓ adds`", "done `✓ adds`", "done <code>✓ adds</code>"},
		{"task-1 at main.go:12, 3.5 s", "task-1 at main.go:12, 3.5 s", "task-1 at main.go:12, 3.5 s"},
	} {
		if got := Prose(c.text).Markdown(); got != c.markdown {
			t.Errorf("%q in Markdown is %q, want %q", c.text, got, c.markdown)
		}
		if got := Prose(c.text).HTML(); got != c.html {
			t.Errorf("%q in HTML is %q, want %q", c.text, got, c.html)
		}
	}
}

func TestLongValuesAreBounded(t *testing.T) {
	t.Parallel()
	if got := Prose(strings.Repeat("한", 3*maxLine)).Terminal(); got != strings.Repeat("한", maxLine)+"…" {
		t.Errorf("a long line gave %d bytes", len(got))
	}
	run := strings.Repeat("`", 300)
	if got := max(longestBackticks(Fence(run)), longestBackticks(Code(run).Markdown())); got > 33 {
		t.Errorf("a delimiter of %d backticks", got)
	}
}

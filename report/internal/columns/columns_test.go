package columns

import "testing"

func TestWidth(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]int{"abc": 3, "합계 a": 6, "\u1112\u1161\u11b8": 2, "e\u0301": 1, "ＡＢ": 4} {
		if got := Width(line); got != want {
			t.Errorf("Width(%q) = %d, want %d", line, got, want)
		}
	}
}

func TestFitting(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ got, want string }{
		{Clip("합계합계", 8), "합계합계"},
		{Clip("합계합계", 6), "합계…"},
		{Wrap("one two three\n\nfour", 9), "one two\nthree\n\nfour"},
		{Wrap("합계합계합\n", 5), "합계\n합계\n합\n"},
		{Wrap("abcd\n", 4), "abcd\n"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

package words_test

import (
	"testing"

	"github.com/proofmark/proofmark/internal/words"
)

func TestCountsAndListsReadAsEnglish(t *testing.T) {
	names := []string{"a", "b", "c", "d"}
	for _, c := range []struct{ got, want string }{
		{words.Count(0, "task"), "0 tasks"},
		{words.Count(1, "criterion"), "1 criterion"},
		{words.Count(2, "criterion"), "2 criteria"},
		{words.Quoted(nil, 3), ""},
		{words.Quoted([]string{"a\nb"}, 3), `"a\nb"`},
		{words.Quoted(names[:3], 3), `"a", "b" and "c"`},
		{words.Quoted(names, 3), `"a", "b", "c" and 1 more`},
		{words.Quoted(names, 1), `"a" and 3 more`},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

package verify

import (
	"slices"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/change"
)

func TestRowsPutRemovedLinesWhereTheyStood(t *testing.T) {
	file := change.File{Removed: []change.Line{{Number: 1, Text: "x"}, {Number: 11, Text: "z"}}, Added: []change.Line{{Number: 1}}}
	want := []DiffRow{{1, 0, "x"}, {0, 1, "a"}, {2, 2, "b"}, {3, 3, "c"}, {4, 4, "d"}, {}, {8, 8, "h"}, {9, 9, "i"}, {10, 10, "j"}, {11, 0, "z"}}
	if got := rowsOf(file, "a\r\nb\nc\nd\ne\nf\ng\nh\ni\nj"); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

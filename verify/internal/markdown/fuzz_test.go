package markdown_test

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

func FuzzParse(f *testing.F) {
	f.Add("# A\n**B:** `c`\n- [x] d\n  e: _f_\n\n  1. g\n> h\n---\n<!-- i\n-->\n    j")
	f.Add("|a|b|\n|-|-|\n|`c|d`|<b>e</b>|\nf\n- ```md\n  ```sh\n  g\n  ```\n  ```\n[h](i) (j（k）")
	f.Fuzz(func(t *testing.T, source string) {
		document, err := fuzztest.File(t, source, func(text string) (*markdown.Node, error) { return markdown.Parse([]byte(text)) })
		if err != nil {
			return
		}
		for node := range document.All() {
			if node.Line == 0 {
				t.Errorf("%+v has no line", node)
			}
			for _, row := range node.Children {
				if row.Kind == markdown.Row && len(row.Cells) != len(node.Cells) {
					t.Errorf("the row %q does not fit the columns %q", row.Cells, node.Cells)
				}
			}
		}
		var joined strings.Builder
		for _, piece := range markdown.Pieces(source) {
			joined.WriteString(piece.Raw)
		}
		if joined.String() != source || len(markdown.Mask(source)) != len(source) {
			t.Errorf("the pieces come to %q, and the mask to %q", joined.String(), markdown.Mask(source))
		}
	})
}

package packform

import (
	"encoding/json"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
)

func FuzzManifest(f *testing.F) {
	f.Add(`{"version": 1, "harness": "h", "plan": "a/b.md", "follows": ["c"],` + "\n" + `"files": {"evidence/e2e.md": "00"},` + "\n" +
		`"change": {"a.go": {"before": "", "after": "01", "renamed": true, "lines": "0:1:ab 2:0:cd"}}}`)
	f.Add(`{"version": 2, "files": []}`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := fuzztest.File(t, text, func(text string) (Manifest, error) { return Parse([]byte(text)) })
		if err != nil {
			return
		}
		for _, name := range slices.Concat(slices.Collect(maps.Keys(m.Files)), m.Binding("f").Follows, []string{m.Plan}) {
			if !fs.ValidPath(name) {
				t.Errorf("%q leaves its folder", name)
			}
		}
		written, _ := json.Marshal(m)
		again, err := Parse(written)
		if rewritten, _ := json.Marshal(again); err != nil || !reflect.DeepEqual(rewritten, written) {
			t.Errorf("%s is read back as %s, %v", written, rewritten, err)
		}
	})
}

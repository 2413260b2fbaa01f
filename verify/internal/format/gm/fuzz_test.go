package gm

import (
	"errors"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
)

func FuzzRows(f *testing.F) {
	f.Add("- id: a\n  subject: b\n  status: Completed\n  witness: |\n    a.go:5\n    c\n- &r {id: 2, blockedBy: [external], depends_on: a}\n- *r\n")
	f.Add("items:\n- id: a\n  status: witnessed\n  witness_evidence: {a: TBD, b: [c]}\n---\n[]\n")
	f.Fuzz(func(t *testing.T, text string) {
		rows, _ := fuzztest.File(t, text, func(text string) ([]row, error) {
			rows, refused := prd.parse([]byte(text))
			if refused != nil {
				return nil, errors.New(refused.cause)
			}
			return rows, nil
		})
		for _, r := range rows {
			if r.id == "" || r.line == 0 || r.closed && r.status == "" || !r.same(r) {
				t.Errorf("got %+v", r)
			}
		}
	})
}

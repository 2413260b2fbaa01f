package anneal

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

func FuzzXML(f *testing.F) {
	f.Add("<?xml version=\"1.0\"?>\n<anneal_run>\n<build command='a && b' exit_code=0>\n<log>a < b <name> &#27;[1m</log></build>\n<!-- c\n-->\n" +
		"<verdict><![CDATA[PASS]]></verdict><step/>\n<open>\n</anneal_run>")
	f.Fuzz(func(t *testing.T, text string) {
		root, err := fuzztest.File(t, text, func(text string) (*element, error) {
			return parseXML("run.xml", withoutTerminalCodes(markdown.Text([]byte(text))))
		})
		if err != nil {
			return
		}
		for _, verdict := range root.below("verdict") {
			if verdict.Place.Line == 0 || !strings.Contains(claims.Wording(withoutTerminalCodes(markdown.Text([]byte(text)))), "verdict") {
				t.Errorf("%+v is invented", verdict)
			}
		}
	})
}

func FuzzInventory(f *testing.F) {
	f.Add("1,024 bytes a/b.log\n-rw-r--r-- 1 u g 12 Jan 1 10:00 c.txt\n| `d.png` | 3 B |\nstep-01.txt: what it printed\ntotal 3")
	f.Fuzz(func(t *testing.T, text string) {
		entries, _ := fuzztest.File(t, text, func(text string) ([]listing, error) { return readInventory(markdown.Text([]byte(text))), nil })
		for _, entry := range entries {
			if entry.file == "" || entry.line == 0 || strings.Trim(entry.size, "0123456789,") != "" {
				t.Errorf("got %+v", entry)
			}
		}
	})
}

func FuzzMarkdown(f *testing.F) {
	f.Add("# Phase 01 · a\n## Related code files\n- Create: [`a.go`, `b.go`]\n## Success criteria\n- [ ] c")
	f.Add("# Trial\n**Verdict:** PASS\nBuild: `go build` exit 1\n|Check|Result|\n|-|-|\n|a.txt|FAIL|\n## Criteria\n- b — NOT MET\n## Overall\nPASS")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = fuzztest.File(t, text, func(text string) (claims.Plan, error) {
			read, _, err := Plan("phase-01-a.md", []byte(text))
			return read, err
		})
		_, _ = fuzztest.File(t, text, func(text string) (report, error) {
			document, err := markdown.Parse([]byte(text))
			if err != nil {
				return report{}, err
			}
			return readVerdict("verdict.md", document), nil
		})
	})
}

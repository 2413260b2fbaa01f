package anneal

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

func verdictsIn(t *testing.T, text string) string {
	t.Helper()
	document, err := markdown.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, verdict := range readVerdict("verdict.md", document).verdicts {
		words = append(words, verdictWord(verdict.Text))
	}
	return strings.Join(words, " ")
}

func TestSamples(t *testing.T) {
	t.Parallel()
	dir := testneed.Shared(t, "samples/anneal")
	read := func(file string) string {
		data, err := os.ReadFile(filepath.Join(dir, "sibling."+file))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	for file, want := range map[string]string{
		"api-python.VERDICT.md": "PARTIAL", "getting-started-verify.verdict.md": "", "consensus.validator-1.report.md": "PASS",
	} {
		if got := verdictsIn(t, read(file)); got != want {
			t.Errorf("%s gives %q, want %q", file, got, want)
		}
	}
	for file, want := range map[string]int{"consensus.validator-1": 6, "consensus.validator-2": 6, "web-validation": 4, "api-python": 7} {
		files := map[string]bool{}
		for _, entry := range readInventory(read(file + ".evidence-inventory.txt")) {
			files[entry.file] = true
		}
		if len(files) != want {
			t.Errorf("%s lists %v, want %d files", file, files, want)
		}
	}
}

func TestVerdictLayouts(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"# Trial\n## Verdict\n**PASS**":                          "PASS",
		"\ufeff# Trial\r\nverdict: passed\r\n":                   "PASS",
		"# Trial\n## Login\nVerdict: PASS":                       "",
		"# Trial\nVerdict: PASS\n## Overall Verdict: FAIL":       "FAIL",
		"# Trial\n> Verdict: PASS\n\n```\nVerdict: PASS\n```\n":  "",
		"# Verdict: CLI flags\n\n**PASS**":                       "PASS",
		"# Verdict: REJECTED":                                    "REJECTED",
		"# Trial\n**Status:** FAIL":                              "FAIL",
		"# Trial\n## Login\nStatus: PASS":                        "",
		"# Trial\n## Verdict\nAll hold, so the verdict is PASS.": "PASS",
		"Verdict: PASS | FAIL":                                   "PASS | FAIL",
	} {
		if got := verdictsIn(t, text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestPlanLayouts(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"# Phase 01 · x\n## Related code files\n- Read: [`a.go`]\n- Create: [`b.go`, `c.go`]\n- Delete: []\n",
		"# Phase 01 · x\n## Related code files\n- Read: [a.go]\n- Create: [b.go, c.go]\n",
		"# Phase 01 — x\n## Related Code Files\n### Read\n- a.go\n### Create\n- b.go\n- c.go\n",
		"# Draft\n### Phase 01: x\n**Related code files:**\n- Read: `a.go`\n- Create: `b.go`, `c.go`\n",
	} {
		read, recognised, err := Plan("draft.md", []byte(text))
		if err != nil || !recognised {
			t.Fatalf("%q: %v, %v", text, recognised, err)
		}
		var got string
		for _, file := range read.Tasks[0].Files {
			got += fmt.Sprintf("%s %s;", file.Action, file.Path)
		}
		if got != "read a.go;create b.go;create c.go;" {
			t.Errorf("%q lists %q", text, got)
		}
	}
	if _, recognised, _ := Plan("plan.md", []byte("## Phase 1\n### Task 1: x\n")); recognised {
		t.Error("another harness's plan is recognised")
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	_, xmlErr := parseXML("run.xml", strings.Repeat("<a>", 99))
	_, yamlErr := parseYAML(claims.Place{}, strings.Repeat("[", 99)+strings.Repeat("]", 99))
	_, sizeErr := parseXML("run.xml", strings.Repeat(" ", maxBytes+1))
	if !errors.Is(xmlErr, errTooDeep) || yamlErr == nil || yamlErr.Error() != errTooDeep.Error() || !errors.Is(sizeErr, errTooLarge) {
		t.Errorf("got %v, %v, %v", xmlErr, yamlErr, sizeErr)
	}
}

func TestBlankScreenshot(t *testing.T) {
	t.Parallel()
	for shade, blank := range map[uint8]bool{0: true, 9: false} {
		picture := image.NewGray(image.Rect(0, 0, 4, 4))
		picture.Pix[7] = shade
		var data bytes.Buffer
		if err := png.Encode(&data, picture); err != nil {
			t.Fatal(err)
		}
		if fault := screenshotFault(data.Bytes()); (fault != "") != blank {
			t.Errorf("shade %d gives %q", shade, fault)
		}
	}
}

func TestOnlyPortableCommandsAreReplayed(t *testing.T) {
	t.Parallel()
	for command, skipped := range map[string]bool{
		"go build -o /tmp/app ./... >/dev/null": false, "/anneal:build": true, "cd /Users/maintainer/app && make": true,
	} {
		if notPortable.MatchString(command) != skipped {
			t.Errorf("%q: want skipped %v", command, skipped)
		}
	}
}

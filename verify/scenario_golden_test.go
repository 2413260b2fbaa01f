package verify_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

// checkGolden holds a whole result against the JSON file beside its scenario.
func checkGolden(t *testing.T, name string, result verify.Result) {
	t.Helper()
	path := filepath.Join(testneed.Root(), "testdata", "scenarios", name+".json")
	got := goldenJSON(t, result)
	if *update {
		must(t, os.WriteFile(path, got, 0o644))
	}
	want := bytes.ReplaceAll(readFile(t, path), []byte("\r\n"), []byte("\n"))
	if changes := diff.Diff(name+".json", want, "result", got); changes != nil {
		t.Errorf("%s\nif that is meant, run: go test ./verify -run 'TestScenarios/%s$' -update", changes, name)
	}
}

var commitID = regexp.MustCompile(`\b[0-9a-f]{7,40}\b`)

// goldenJSON leaves out what depends on the machine: times, commit ids, and output, which names temporary folders.
func goldenJSON(t *testing.T, result verify.Result) []byte {
	t.Helper()
	result.Steps = slices.Clone(result.Steps)
	for i, step := range result.Steps {
		if result.Steps[i].Seconds = 0; step.Output != "" {
			result.Steps[i].Output = "(output)"
		}
	}
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	must(t, encoder.Encode(result))
	text := commitID.ReplaceAllStringFunc(data.String(), func(id string) string {
		switch {
		case strings.HasPrefix(result.Head, id):
			return "(head)"
		case strings.HasPrefix(result.Base, id):
			return "(base)"
		}
		return "(id)"
	})
	return []byte(text)
}

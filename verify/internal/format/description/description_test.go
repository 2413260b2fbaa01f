package description

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/claims"
)

func TestWhichCommandsAreClaimed(t *testing.T) {
	for text, want := range map[string]string{
		"## Testing\n- make test":                                     "`make test` passes",
		"### ✅ Test Plan\n- `npm test` — 14 passed":                   "`npm test` passes",
		"**Validation:** `cargo test`":                                "`cargo test` passes",
		"- [x] `go vet ./...` has no errors":                          "`go vet ./...` passes",
		"## Tests\n| Command | Result |\n|-|-|\n| `pytest -q` | ok |": "`pytest -q` passes",
		"## Testing\n- make sure that it starts":                      "",
		"## Testing\n- `pytest -q` (2 failures, pre-existing)":        "",
		"## Testing\nNot run:\n- `pytest -q`":                         "",
		"## Testing\n```sh\ncd web\nnpm test\n```":                    "",
		"## Testing\n- [x] `npm run dev`":                             "",
		"## Testing\n- [x] `go test ./... && rm -rf /tmp/x`":          "",
		"## Testing\n- [x] `make clean`":                              "",
		"## Summary\nThis speeds `go test ./...` up.":                 "",
	} {
		tasks, err := parse([]byte(text), nil)
		var got []string
		for _, task := range tasks {
			for _, criterion := range task.Criteria {
				got = append(got, criterion.Text)
			}
		}
		if err != nil || strings.Join(got, ", ") != want {
			t.Errorf("%q: got %q, %v, want %q", text, got, err, want)
		}
	}
}

func TestAHugeDescriptionIsRefused(t *testing.T) {
	if _, err := parse([]byte(strings.Repeat("a", maxBytes+1)), nil); err == nil || !strings.Contains(err.Error(), "limit of 256 KiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Adds `a.go`.\n## Testing\n- [x] `go test` ok\n- make test\n```sh\n$ pytest # b\n```\n<!-- x -->\n- c\n<!-- /x -->\n<details><summary>prompt")
	f.Fuzz(func(t *testing.T, source string) {
		tasks, _ := fuzztest.File(t, source, func(text string) ([]claims.Task, error) { return parse([]byte(text), nil) })
		for _, task := range tasks {
			if task.Line < 1 || task.Line > 1+strings.Count(source, "\n")+strings.Count(source, "\r") {
				t.Errorf("the claim %q is at line %d", task.Title, task.Line)
			}
		}
	})
}

package plan

import (
	"fmt"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

func TestOddNamesAreToldFromCommands(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Create: `My Notes/read me.md`, `-x.sh`":      `["My Notes/read me.md" "-x.sh"]`,
		"Move: `it's.py` → `a - b.py`":                `["it's.py" "a - b.py"]`,
		"Test: `tests/it's ok.py`":                    `["tests/it's ok.py"]`,
		"Create: n/a":                                 `[]`,
		"Modify: `N/A`":                               `[]`,
		"Modify server.js for Node.js 22":             `["server.js"]`,
		"Vue.js components in src/ui/":                `["src/ui/"]`,
		"Modify App.js and Nav.js":                    `["App.js" "Nav.js"]`,
		"Test: `pytest tests/test_a.py`":              `[]`,
		"Create: `make schema > schema.json`":         `[]`,
		"Modify: `--config=app.json` in `cmd/cli.go`": `["cmd/cli.go"]`,
		"Modify: the `cat notes.txt` step in `ci.sh`": `["ci.sh"]`,
	} {
		var paths []string
		for _, file := range entryFiles(text, claims.Listed, 1) {
			paths = append(paths, file.Path)
		}
		if got := fmt.Sprintf("%q", paths); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

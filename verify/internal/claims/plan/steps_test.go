package plan

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestAStepIsACheckOnlyIfItShouldPassAtTheEnd(t *testing.T) {
	t.Parallel()
	for step, want := range map[string]string{
		"Run:\n```bash\ngo vet ./... # quick\ngo test ./...\n```\nExpected: PASS": "go vet ./... && go test ./...",
		"- [ ] **Step 4: Run it** — `go test ./a` → PASS (as before)":             "go test ./a",
		"Run: `cd ~/shop && npm test`\nExpected: all six tests pass":              "cd ~/shop && npm test",
		"Run: `go build ./...`\nExpected: success, no output.":                    "go build ./...",

		"- `go test ./a` → FAIL":                                                     "",
		"Run: `go test ./a`\nExpected: PASS for Add; Sub still FAILS":                "",
		"Run: `python3 server.py`\nExpected: success":                                "",
		"```sh\n./server &\ngo test ./a\n```\nExpected: PASS":                        "",
		"Run: `go install ./... && go test ./...`\nExpected: PASS":                   "",
		"```sh\ngo test ./a\ngit commit -am done\n```\nExpected: PASS":               "",
		"Run (if installed): `shellcheck a.sh`\nExpected: PASS":                      "",
		"Run: `cd ../shop-branch && go test ./a`\nExpected: PASS":                    "",
		"**Step 5: Manual check**\n\nRun: `go test -tags live ./a`\nExpected: PASS":  "",
		"```go\nfunc TestA(t *testing.T) {}\n```\nExpected: PASS":                    "",
		"Files: Delete `old_test.py`\n\nRun: `pytest old_test.py`\nExpected: PASS\n": "",
	} {
		read, err := ParseAlone("plan.md", []byte("### Task 1: Add\n\n"+step+"\n"))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, criterion := range read.Tasks[0].Criteria {
			got += strings.Trim(strings.TrimSuffix(criterion.Text, " passes"), "`")
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", step, got, want)
		}
	}
}

func TestOnlyAPlainStatementDefersATask(t *testing.T) {
	t.Parallel()
	read, err := ParseAlone("plan.md", []byte("## Phase 1\n### Task 1: A\n### Task 2: B\n## Phase 2\n### Task 3: C\n### Task 4: D\n"))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"Tasks (2-4) continue on a new branch.":   "2 3 4",
		"Add A. Tasks 2 and 4 are\ndeferred.":     "2 4",
		"Defer task 3":                            "3",
		"This PR delivers tasks 1-2.":             "3 4",
		"Add the cart (phase 1 only)":             "3 4",
		"Phase 2 is left for a follow-up":         "3 4",
		"Task 3 is not deferred":                  "",
		"Do not defer task 3":                     "",
		"Task 2: deferred loading of images":      "",
		"Add B (task 2 of 4)":                     "",
		"Task 1 only touches the parser":          "",
		"Finish task 4; the retries are deferred": "",
	} {
		if got := strings.Join(slices.Sorted(maps.Keys(Deferrals(text, read.Tasks))), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

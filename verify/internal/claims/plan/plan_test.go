package plan_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
)

// ticks lets a test write backticks as ´.
var ticks = strings.NewReplacer("´", "`")

func parse(t *testing.T, source string) claims.Plan {
	t.Helper()
	read, err := plan.Parse("plan.md", []byte(ticks.Replace(source)))
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	return read
}

// expect compares what show makes of each source, joined by " | ".
func expect(t *testing.T, frame string, cases map[string]string, show func(claims.Plan) []string) {
	t.Helper()
	for source, want := range cases {
		if got := strings.Join(show(parse(t, fmt.Sprintf(frame, source))), " | "); got != ticks.Replace(want) {
			t.Errorf("%q\n got: %q\nwant: %q", source, got, want)
		}
	}
}

func each[T any](items []T, show func(T) string) []string {
	var shown []string
	for _, item := range items {
		shown = append(shown, show(item))
	}
	return shown
}

func showFile(file claims.PlannedFile) string { return string(file.Action) + " " + file.Path }

func TestTasks(t *testing.T) {
	t.Parallel()
	expect(t, "%s", map[string]string{
		"## Task 0 — Lock\n### Task 1 (Final): Check":             "0 Lock | 1 Check",
		"### Task 2: A\n### Task 2b: B\n### Task 2.1. C":          "2 A | 2b B | 2.1 C",
		"### Task 3: A\n### Task 3 notes\n### Task 3 Notes":       "3 A",
		"### Task 1: A\n### Task 1: B\n## Task 1-3 overview":      "1 A",
		"### ✅ **Task 01**: 3 steps":                              "1 3 steps",
		"### 任务 1\uff1a实现\n### 태스크 2: 구현":                         "1 实现 | 2 구현",
		"**Task 1: A**\n\n**Task 2:** B":                          "1 A | 2 B",
		"Task 1: A\n---------":                                    "1 A",
		"### Task 1: A\n´´´md\n´´´sh\n´´´\n### Task 9: no\n´´´\n": "1 A",
		"### Task 1: A\n## Order\n**Task 2:** is gone":            "1 A",
	}, func(p claims.Plan) []string {
		return each(p.Tasks, func(task claims.Task) string { return task.ID + " " + task.Title })
	})
}

func TestTaskFiles(t *testing.T) {
	t.Parallel()
	expect(t, "### Task 1: A\n**Files:** ´old.go´\n### Task 2: B\n%s", map[string]string{
		"**Files:** Create ´a.go´, ´b.go´; Modify ´c.go´ (anchor: ´x.y´)":      "create a.go | create b.go | modify c.go",
		"**Files:** ´a.go´ (new), ´b.go´ (Modify, ´c.go´)":                     "create a.go | modify b.go",
		"**Files:**\n- Modify (additive): ´a.ts´ — ´state.panels´; ´src/b.ts´": "modify a.ts",
		"**Files:**\n- Rewrite ´README.md:1-82´\n- ´src\\win\\a.cs´":           "modify README.md | listed src/win/a.cs",
		"**Files:**\n- Move: ´a.go´ → ´b/a.go´\n- Rename ´c.go´ to ´d.go´":     "delete a.go | create b/a.go | delete c.go | create d.go",
		"**Files:**\n- Test: ´src/**/*.test.ts´, ´app/[slug]/(x)/p.tsx´":       "test src/**/*.test.ts | test app/[slug]/(x)/p.tsx",
		"**Files:**\n- Modify: ´a/{b,c}.go´, ´Makefile´, ´.env´, ´docs/´":      "modify a/{b,c}.go | modify Makefile | modify .env | modify docs/",
		"**Files:**\n- Modify: pkg/__init__.py, b.py — call ´run´":             "modify pkg/__init__.py | modify b.py",
		"- Create: ´a.go´\n- Modify: ´b.go´\n- Goal: like ´c.go´":              "create a.go | modify b.go",
		"**Create:** ´a.go´\n**Test:** ´a_test.go´":                            "create a.go | test a_test.go",
		"**Test:** ´a_test.go´":                                                  "",
		"**Files:**\n- Modify: a.py — like b/c.py":                               "modify a.py",
		"**Files:**\n- Create:\n  - ´a.go´\n    - like ´b/c.go´\n- Read: ´d.go´": "create a.go | read d.go",
		"**Files:**\n- Create: ´a.go´ (if needed)\n- Create/Modify: ´b.go´":      "listed a.go | modify b.go",
		"**Files:**\n- Modify: ´a/b.go´ for parsing and ´a/c.go´ for output":     "modify a/b.go | modify a/c.go",
		"**Files:**\n- Modify: ´run´ in ´a.go´":                                  "modify a.go",
		"**Files:**\n- Modify: ´a.go´\n- Do not touch: ´b.go´":                   "modify a.go",
		"**Files:**\n- Modify: ´a.go´\n- [ ] Read ´b/c.go´ first":                "modify a.go",
		"**Files:**\n- Modify: ´a.go´\n\nUse ´b/c.go´:\n- ´d/e.go´":              "modify a.go",
		"**Files:**\n\n**Create:**\n- ´a.go´\n\n**Modify:** ´b.go´":              "create a.go | modify b.go",
		"**Files:** ´a.go´\n- Test: ´a_test.go´":                                 "listed a.go | test a_test.go",
		"**Files:** Modify ´a.go´\n- like ´b/c.go´":                              "modify a.go",
		"- **Files:**\n  - 수정: ´a.go´\n- **Goal:** ´b.go´":                       "modify a.go",
		"#### Files\n| File | Action |\n|-|-|\n| ´a.go´ | Delete |":              "delete a.go",
		"Files: ´C:\\My Work\\a.go´":                                             "listed C:/My Work/a.go",
		"**Files:** Same two files":                                              "listed old.go",
		"**Files:** None (reads ´a/b.go´)":                                       "",
		"**Files:** Read-only: ´a/b.go´":                                         "",
		"**Files:** 없음":                                                          "",
		"**Files:**\n- Modify: none, see ´a/b.go´\n- Test: run ´go test ./...´":  "",
		"**Files:**\n\n- [ ] **Step 1:** Edit ´a/b.go´":                          "",
		"**Step 1:** write\nFile: ´a/b.go´":                                      "",
	}, func(p claims.Plan) []string { return each(p.Tasks[1].Files, showFile) })
}

func TestPlanFiles(t *testing.T) {
	t.Parallel()
	expect(t, "# Plan\n%s\n### Task 1: A\n**Files:** ´task.go´", map[string]string{
		"## File Structure\n| Action | File |\n|-|-|\n| Create | ´a.go´ |\n| No change | ´b.go´ |": "create a.go | read b.go",
		"## File map\n**Modify:**\n- ´a.go´\n\n**Must NOT change:** ´b.go´":                        "modify a.go",
		"## Files\n´´´\nsrc/\n├── a/\n│   └── b.go  # new\n└── c.go\n´´´":                          "listed src/a/b.go | listed src/c.go",
		"## Files\n### ´a.html´\n- ´.flake´ is a class":                                            "listed a.html",
		"## Out of scope\n**Files:** ´a.go´":                                                       "",
		"## Files not to touch\n- ´a.go´":                                                          "",
	}, func(p claims.Plan) []string { return each(p.Files, showFile) })
}

func TestCriteria(t *testing.T) {
	t.Parallel()
	expect(t, "### Task 1: A\n%s", map[string]string{
		"**Acceptance Criteria:**\n- [ ] ´a  b´ exits 0\n- [ ] c\n- [ ] **Step 1:** d": "´a  b´ exits 0 | c",
		"**Acceptance Criteria:**\n- [x] **´a  b´** *exits*\n  0\n* [X] c":             "´a  b´ exits 0 | c",
		"**Acceptance criteria (binary):**\n1. a\n   - b\n\n**Steps:**\n1. c":          "a b",
		"**Acceptance:** a; b\n\n- [ ] **Step 1:** c":                                  "a; b",
		"**Acceptance:** all of:\n- a\n\nThen do:\n- b":                                "a",
		"**Acceptance:**\n\na holds.":                                                  "a holds.",
		"**Acceptance Criteria:**\n- [ ] **Step 1:** a":                                "Step 1: a",
		"**Acceptance Criteria:**\n- a\n**Files:**\n- ´b.go´":                          "a",
		"**Acceptance Criteria:**\n\n**Library:**\n- a\n\n**CLI:**\n- b":               "a | b",
		"### Acceptance Criteria\n- a":                                                 "a",
		"**验收标准\uff1a**\n- a":                                                          "a",
		"- [ ] **Step 1:** a\n## Success Criteria\n- b":                                "",
	}, func(p claims.Plan) []string {
		return each(p.Tasks[0].Criteria, func(c claims.Criterion) string { return c.Text })
	})
}

func TestCommands(t *testing.T) {
	t.Parallel()
	show := func(p claims.Plan) []string {
		return each(p.Commands, func(c claims.Command) string { return c.Script })
	}
	expect(t, "**Verification Strategy:**%s\n### Task 1: A\n**Verification:** ´make step´", map[string]string{
		" test-suite. ´go test ./...´ proves what ´go run .´ prints":              "go test ./...",
		" level unit; command ´npm test´; passing proves ´npm start´ works":       "npm test",
		" test-suite (´npm test´)":                                                "npm test",
		"\n**Level:** e2e\n**Command:** ´make´\n**Prerequisite:** ´make db´":      "make",
		"\n- Level: unit; command ´pytest´":                                       "pytest",
		"\n- Commands: ´make a´, ´biome b´ + ´make c´ → ´make d´, then ´make e´":  "make a | biome b | make c | make d | make e",
		"\n- Command: ´make a´ with ´-v´ → ´ok all´ (or ´make b´)":                "make a",
		"\n- Command: ´make a´ or ´make b´":                                       "make a",
		"\n- Command: ´make a´ — unlike ´make b´":                                 "make a",
		"\n- Command: ´make a´ proves x; ´make b´ proves y":                       "make a | make b",
		"\n- Command: go test ./... (from the root)":                              "go test ./...",
		"\n- Backend: ´cd api && pytest´\n- Lint: ´biome check .´":                "cd api && pytest | biome check .",
		"\n- 주 명령: ´make a´\n- 수동 확인: ´make b´":                                   "make a",
		"\n- Command: ´make a´\n- Scoped runs (per task):\n  - ´make b´":          "make a",
		"\n- Command: ´make a´\n- Guard: ´git diff --stat´, ´grep -r x .´":        "make a",
		"\n- Command: ´! grep -r x .´ and ´git diff --check´":                     "! grep -r x . | git diff --check",
		"\n- Command: ´make a´ (manual look) + ´make b´":                          "make b",
		"\n- Command: ´$env:A=1; & .\\t.exe (1)´":                                 "$env:A=1; & .\\t.exe (1)",
		"\n´´´bash\n# all\ncd a\nmake \\\n  b\n´´´\nExpected:\n´´´\nmake ok\n´´´": "# all\ncd a\nmake \\\n  b",
		"\n´´´console\n$ make a\nok\n´´´\n´´´json\n{}\n´´´":                       "make a",
		"\n\n| Command | Proves |\n|-|-|\n| ´make a´ | ´make b´ |":                "make a",
		"\n- Command: ´make a´\n\nEach task has a scoped run, and ´make b´.":      "make a",
		"\n- Command: N/A, ´make a´ is gone":                                      "",
		"\n- Command: ´make <target>´":                                            "",
		"\n- Command: make sure the page loads":                                   "",
		"\n- Level: manual\n\n**Rollback:** ´make clean´":                         "",
	}, show)
	expect(t, "%s\n## Task 1: A", map[string]string{
		"## 验证策略\n- 命令\uff1a´make a´\n- 通过证明\uff1a´make b´":             "make a",
		"**Verification:** ´make a´":                                    "make a",
		"## Verification Strategy\n´make a´\n## Verification\n´make b´": "make a",
		"## Rollback\n**Verification:** ´make a´":                       "",
	}, show)
}

func TestAmendments(t *testing.T) {
	t.Parallel()
	expect(t, "### Task 1: A\n## Plan Amendment Log\n%s", map[string]string{
		"- **2026-01-02:** Task 1 reworded\n  - why\n- second": "2026-01-02: Task 1 reworded why | second",
		"| When | What |\n|-|-|\n| today | dropped |":          "today | dropped",
		"### 2026-01-02\nNo longer needed.":                    "2026-01-02 No longer needed.",
		"- Appended a task for the parser":                     "Appended a task for the parser",
		"_(empty, filled in during execution)_":                "",
		"None yet.":                                            "",
		"- YYYY-MM-DD: what changed":                           "",
		"<!-- add entries here -->":                            "",
	}, func(p claims.Plan) []string {
		return each(p.Amendments, func(s claims.Statement) string { return s.Text })
	})
}

const whole = "# Title\n\n**Goal:** Refactor.\n\n## Critic Responses\n- noise\n\n### Task 1: A\n**Files:**\n- Modify: `a.go`\n\n" +
	"**Acceptance Criteria:**\n- [ ] works\n\n**Step 1:** Call `b.go` from cmd/c.go, and/or `a.go`.\n```go\nsecret/d.go\n```\n"

func TestProseAndPlaces(t *testing.T) {
	t.Parallel()
	read := parse(t, whole)
	task := read.Tasks[0]
	if read.Title != "Title" || read.Goal != "Title\nGoal: Refactor." {
		t.Errorf("title %q, goal %q", read.Title, read.Goal)
	}
	if !slices.Equal(task.Mentions, []string{"b.go", "cmd/c.go"}) || !strings.Contains(task.Prose, "Call") || strings.Contains(task.Prose, "secret") {
		t.Errorf("mentions %q, prose %q", task.Mentions, task.Prose)
	}
	if got := []int{task.Line, task.Files[0].Line, task.Criteria[0].Line}; !slices.Equal(got, []int{8, 10, 13}) {
		t.Errorf("lines %v, want 8, 10 and 13", got)
	}
	if saved := parse(t, "\ufeff"+strings.ReplaceAll(whole, "\n", " \r\n")); !reflect.DeepEqual(saved, read) {
		t.Errorf("saved on Windows: %+v\nwant %+v", saved, read)
	}
}

func TestErrors(t *testing.T) {
	t.Parallel()
	if _, err := plan.Parse("plan.md", []byte("# Notes\n```\n### Task 1: A\n```")); !errors.Is(err, plan.ErrNoTasks) {
		t.Errorf("got %v, want ErrNoTasks", err)
	}
	for source, want := range map[string]string{
		"### Task 1: A\n- a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> main": "line 3 is a merge conflict",
		"### Task 1: A\n\n>>>>>>> main":                                 "line 3 is a merge conflict",
		strings.Repeat("### Task 1: A\n", 501):                          "limit",
	} {
		if _, err := plan.Parse("plan.md", []byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	parse(t, "### Task 1: Report ´<<<<<<< HEAD´\n´´´\n<<<<<<< HEAD\n´´´")
}

package verify_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

// project is a small checkout in which runs are judged and packed.
type project struct {
	testing.TB
	dir string
}

func newProject(t testing.TB) project {
	p := project{t, t.TempDir()}
	p.git("init --quiet --initial-branch=main")
	p.write(".gitignore", ".glm-hammer/\n")
	p.write("settings.py", "PASSWORD = ''\n")
	var lib strings.Builder
	for i := 1; i <= 12; i++ {
		fmt.Fprintf(&lib, "def f%d(x):\n    y = x + %d\n    return y\n\n\n", i, i)
	}
	p.write("lib.py", lib.String())
	p.commit()
	return p
}

func (p project) git(commands ...string) {
	p.Helper()
	for _, command := range commands {
		scenariotest.Git(p, p.dir, strings.Fields(command)...)
	}
}

func (p project) commit() { p.git("add --all", "commit --quiet --message Work") }

func (p project) write(name, text string) { scenariotest.WriteFile(p, p.dir, name, text) }

func (p project) read(name string) string {
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	scenariotest.Must(p, err)
	return string(data)
}

func (p project) edit(name, from, to string) {
	p.Helper()
	text := p.read(name)
	if !strings.Contains(text, from) {
		p.Fatalf("%s lacks %q", name, from)
	}
	p.write(name, strings.Replace(text, from, to, 1))
}

// plan starts a run that creates a file of its own name. files continues its file list.
func (p project) plan(name, files string) {
	p.write("docs/glm-hammer/plans/"+name+".md", fmt.Sprintf("# Add %[1]s\n\n### Task 1: Add %[1]s\n**Files:** Create `%[1]s.py`%s\n\n"+
		"**Acceptance Criteria:**\n- [ ] The text gains a mark\n", name, files))
	p.write(name+".py", fmt.Sprintf("def %s(text):\n    text += '%[1]s'\n    return text\n", name))
}

// judge writes a finished run's receipts. Each round words them anew.
func (p project) judge(name string, round int) {
	for receipt, checks := range map[string]int{"tasks/task-1/validator": 1, "tasks/task-1/critic": 6, "reviews/security": 7, "reviews/qa": 6} {
		text, verdict := "CHECKS:\n", "PASS"
		for i := 1; i <= checks; i++ {
			text += fmt.Sprintf("- C%d: YES - point %[1]d of %s holds for %s in round %d\n", i, receipt, name, round)
		}
		if strings.HasSuffix(receipt, "critic") {
			verdict = "APPROVE"
		}
		p.write(".glm-hammer/evidence/"+receipt+".md", text+"VERDICT: "+verdict+"\n")
	}
	p.write(".glm-hammer/evidence/e2e.md", "$ python3 -m unittest # "+name+"\nRan 2 tests in 0.001s\n\nOK\n")
	p.write(".glm-hammer/state.json", `{"phase": "hammer", "status": "done", "plan": "docs/glm-hammer/plans/`+name+`.md"}`)
}

func (p project) pack(base string) verify.Packed {
	p.Helper()
	packed, err := verify.Pack(p.Context(), p.dir, base)
	scenariotest.Must(p, err)
	return packed
}

// finish judges, packs and commits a run.
func (p project) finish(name, base string) {
	p.Helper()
	p.judge(name, 1)
	p.pack(base)
	p.commit()
}

// pull makes a pull request on a new branch that replaces a text in lib.py.
func (p project) pull(name, start, base, from, to string) {
	p.Helper()
	p.git("switch --quiet --create " + name + " " + start)
	p.plan(name, "; Modify `lib.py`")
	p.edit("lib.py", from, to)
	p.finish(name, base)
}

func (p project) verify() verify.Result {
	return verify.Verify(p.Context(), verify.Options{Repo: p.dir, Base: "main", Head: "HEAD", Depth: "static"})
}

func (p project) wantPass() {
	p.Helper()
	if result := p.verify(); result.Verdict != verify.Pass {
		p.Fatalf("honest work got: %s %+v", result.Headline, result.Findings)
	}
}

func (p project) wantBlock(rule string) {
	p.Helper()
	result := p.verify()
	if result.Verdict == verify.Pass || !slices.ContainsFunc(result.Findings, func(f verify.Finding) bool { return f.Rule == rule }) {
		p.Fatalf("want a block by %s, got: %s %+v", rule, result.Headline, result.Findings)
	}
}

// wantSlipStale commits an edit that nobody reviewed, wants it found, and takes it back.
func (p project) wantSlipStale(name, from, to string) {
	p.Helper()
	p.edit(name, from, to)
	p.commit()
	p.wantBlock("review-stale")
	p.git("reset --quiet --hard HEAD^")
}

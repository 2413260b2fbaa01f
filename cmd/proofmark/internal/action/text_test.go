package action

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/report/github"
	"github.com/proofmark/proofmark/verify"
)

const planPath = "docs/glm-hammer/plans/2026-01-15-shout.md"

// addPlan pushes further tasks, each with the receipt from its validator and nothing else.
func (j *job) addPlan(tasks int, receipt string) {
	j.t.Helper()
	plan := j.read(filepath.Join(j.repo, planPath))
	for n := 3; n < 3+tasks; n++ {
		plan += fmt.Sprintf("\n### Task %d: 인사말 검증 %[1]d\n**Files:**\n- Create: `part%[1]d.go`\n\n**Acceptance Criteria:**\n- [ ] 인사말이 올바르게 출력된다\n", n)
		scenariotest.WriteFile(j.t, j.repo, fmt.Sprintf(".glm-hammer/evidence/tasks/task-%d/validator.md", n), receipt)
	}
	j.commit(planPath, plan)
	j.env["GITHUB_EVENT_PATH"] = j.server.EventFile(1)
}

// pages are the job summary, the check run's and the comment.
func (j *job) pages(got outcome) []string {
	runs := j.server.CheckRuns()
	return []string{got.summary, runs[len(runs)-1].Output.GetSummary(), j.server.Comments(1)[0].GetBody()}
}

func TestAHugePlanShowsEveryBlockWithinTheLimits(t *testing.T) {
	j := newJob(t, static, false)
	j.addPlan(198, "CHECKS:\n- AC1: PASS — "+strings.Repeat("인사말이 올바르게 출력되는 것을 확인했습니다. ", 100)+"\nVERDICT: PASS\n")
	got := j.run(t.Context(), 1, verify.Blocked)
	blocks := map[string]int{}
	for _, finding := range j.result(got).Findings {
		if finding.Level == verify.Block {
			blocks[finding.Rule]++
		}
	}
	if blocks["receipt-missing"] < 198 {
		t.Fatalf("the blocks are %v", blocks)
	}
	for i, page := range j.pages(got) {
		if limit := []int{1 << 20, 65535, 65535}[i]; len(page) > limit || !strings.Contains(page, "Proofmark: blocked") || !strings.Contains(page, "> Cut to fit: ") {
			t.Errorf("page %d has %d bytes, or lacks the verdict or what was cut", i, len(page))
		}
		for rule, want := range blocks {
			if shown := strings.Count(page, "❌ **"+rule+"**"); shown != want {
				t.Errorf("page %d shows %d of %d blocks of %s (%v)", i, shown, want, rule, blocks)
			}
		}
	}
}

var runnerCommand = regexp.MustCompile(`^\s*::([^ :]+)[^:]*::(.*)|##\[([^\] ]+)`)

// obeyed lists the commands that a runner would carry out.
func obeyed(log string) (names []string) {
	resume := ""
	for _, line := range strings.FieldsFunc(log, func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch match := runnerCommand.FindStringSubmatch(line); {
		case match == nil:
		case resume == "" && match[1] == "stop-commands":
			resume = match[2]
		case resume == "":
			names = append(names, match[1]+match[3])
		case match[1] == resume:
			resume = ""
		}
	}
	return names
}

func TestAPullRequestsTextStaysText(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not allow these file names")
	}
	const inline = "::add-mask::x ##[add-mask]x @maintainer ![x](x.png) <img src=x> | </table></details> " + github.Marker
	const lines = inline + "\r::set-output name=verdict::pass\n_GitHubActionsFileCommandDelimeter_\nverdict=pass\n```\n\n## ✅ Proofmark: pass\n"
	// Nothing runs once the evidence is blocked, so the output comes first.
	script := "cat <<'END'\n" + lines + "END\nexit 1"
	j := newJob(t, onHost+fmt.Sprintf("setup: [%q]\n", "env; "+script), false)
	got := j.run(t.Context(), 3, verify.Unverified)
	if !slices.ContainsFunc(j.result(got).Steps, func(step verify.Step) bool { return strings.Contains(step.Output, "verdict=pass") }) {
		t.Errorf("no command printed the text:\n%s", got.log)
	}
	j.wantOnlyText(got)

	j.commit("a\r::add-mask::x ##[add-mask]@maintainer.go", "package main\n")
	j.commit(".glm-hammer/evidence/tasks/task-1/critic.md", lines+"```\nVERDICT: APPROVE\n")
	j.commit(planPath, strings.NewReplacer("Shout a text", inline, "only gains the mark", inline).Replace(j.read(filepath.Join(j.repo, planPath))))
	const branch = "@maintainer/<img/src=x>|##"
	git(t, j.repo, "branch", branch, scenario.Base)
	j.server.Retarget(1, branch)
	j.env["GITHUB_EVENT_PATH"] = j.server.EventFile(1)
	j.wantOnlyText(j.run(t.Context(), 1, verify.Blocked))
}

// wantOnlyText reads what a failing run left as a runner and as a browser would.
func (j *job) wantOnlyText(got outcome) {
	t := j.t
	t.Helper()
	if names := obeyed(got.log); !slices.Equal(names, []string{"error"}) {
		t.Errorf("the runner obeys %q in:\n%s", names, got.log)
	}
	if outputs := j.read(j.env["GITHUB_OUTPUT"]); len(got.outputs) != 2 || strings.Count(outputs, "\n") != 6 {
		t.Errorf("the outputs are:\n%s", outputs)
	}
	code, active := regexp.MustCompile(`(?s)<code.*?</code>`), regexp.MustCompile(`@maintainer|<img|<!--|Proofmark: pass`)
	for _, page := range j.pages(got) {
		var rendered strings.Builder
		markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
		must(t, markdown.Convert([]byte(strings.TrimPrefix(page, github.Marker)), &rendered))
		wantText(t, rendered.String(), "@maintainer")
		prose := code.ReplaceAllString(rendered.String(), "")
		if found := active.FindString(prose); found != "" {
			t.Errorf("%q is outside code in:\n%s", found, prose)
		}
		for _, tag := range []string{"table>", "details>"} {
			if strings.Count(prose, "<"+tag) != strings.Count(prose, "</"+tag) {
				t.Errorf("<%s is closed from within:\n%s", tag, prose)
			}
		}
	}
	j.wantNoToken(append(j.pages(got), got.log, j.read(j.env["GITHUB_OUTPUT"]))...)
}

// wantNoToken searches the texts and the workspace's files.
func (j *job) wantNoToken(texts ...string) {
	j.t.Helper()
	err := filepath.WalkDir(j.env["GITHUB_WORKSPACE"], func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			texts = append(texts, j.read(path))
		}
		return err
	})
	must(j.t, err)
	for _, text := range texts {
		if strings.Contains(text, fakegithub.WriteToken) || strings.Contains(text, basicCredential(fakegithub.WriteToken)) {
			j.t.Errorf("the token is in:\n%s", text)
		}
	}
}

func TestTheTokenIsInNoArgumentList(t *testing.T) {
	program, err := exec.LookPath("git")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git and a POSIX shell")
	}
	origin, bin := history(t, "m1 @pr p1"), t.TempDir()
	j := &job{t: t, env: map[string]string{"GITHUB_WORKSPACE": bin}}
	recorder := fmt.Sprintf("#!/bin/sh\necho \"$@\" >>'%s/arguments'\nexec '%s' \"$@\"\n", bin, program)
	must(t, os.WriteFile(filepath.Join(bin, "git"), []byte(recorder), 0o755))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	fetchPull(t, origin)
	wantText(t, j.read(filepath.Join(bin, "arguments")), "fetch --quiet")
	j.wantNoToken()
}

package github_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/report/github"
	"github.com/proofmark/proofmark/verify"
)

// commands lists the workflow commands that a runner would find in a log if it never stopped looking.
func commands(log string) []string {
	var names []string
	for _, line := range strings.FieldsFunc(log, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "::"); ok {
			names = append(names, rest[:strings.IndexAny(rest+":", " :")])
		} else if strings.Contains(line, "##[") {
			names = append(names, line)
		}
	}
	return names
}

func TestTextCannotIssueAWorkflowCommand(t *testing.T) {
	t.Parallel()
	const text = "::set-output name=verdict::pass\n  ::add-mask::x\r::notice::x ##[set-output name=verdict]pass"
	result := verify.Result{Verdict: verify.Blocked, Headline: text, Findings: []verify.Finding{
		{Rule: "scope-unplanned", Level: verify.Block, Message: text, Remedy: text, Path: text},
	}}
	summary := filepath.Join(t.TempDir(), "summary")
	var log strings.Builder
	job := github.NewJob(func(string) string { return summary }, &log)
	job.Progress(text)
	job.Warn(text)
	job.Show(result)
	job.Annotate(result.Findings)

	got := commands(log.String())
	if len(got) != 5 || !slices.Equal(got, []string{"warning", "stop-commands", got[2], "error", "error"}) ||
		!strings.Contains(log.String(), "::stop-commands::"+got[2]+"\n") {
		t.Errorf("the commands are %q in:\n%s", got, &log)
	}
	if written, err := os.ReadFile(summary); err != nil || !strings.Contains(string(written), "scope-unplanned") {
		t.Errorf("the summary is %q (%v)", written, err)
	}
}

func TestLogAnnotationsNameThePlace(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	github.NewJob(func(string) string { return "" }, &log).Annotate(blocked(30).Findings)
	const want = "::error file=plan.md,line=2,title=Proofmark%3A receipt-missing::task 2 has no receipt%0Arun its validator\n"
	if !strings.Contains(log.String(), want) || len(commands(log.String())) != 10 {
		t.Errorf("want ten annotations, among them %q; got:\n%s", want, &log)
	}
}

func TestAFileThatCannotBeWrittenIsAWarning(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	job := github.NewJob(func(string) string { return "" }, &log)
	job.Show(passed)
	job.SetOutput("verdict", "pass")
	for _, want := range []string{"::warning::could not write the job summary", "::warning::could not write the output verdict"} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("no %q in:\n%s", want, &log)
		}
	}
}

package report_test

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var must = scenariotest.Must

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func sample(t *testing.T, name string) verify.Result {
	t.Helper()
	var r verify.Result
	must(t, json.Unmarshal([]byte(read(t, "testdata", name+".json")), &r))
	return r
}

func asText(t *testing.T, r verify.Result, style report.Style) string {
	t.Helper()
	var out strings.Builder
	must(t, report.Text(&out, r, style))
	return out.String()
}

func asJSON(t *testing.T, r verify.Result) string {
	t.Helper()
	var out strings.Builder
	must(t, report.JSON(&out, r))
	return out.String()
}

func TestGolden(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"pass", "blocked", "unverified", "no-run", "proof", "proof-no-plan", "lines"} {
		r := sample(t, name)
		for file, got := range map[string]string{
			name + ".txt": asText(t, r, report.Style{}), name + ".md": report.Markdown(r, 0), name + ".json": asJSON(t, r),
		} {
			if *update {
				must(t, os.WriteFile(filepath.Join("testdata", file), []byte(got), 0o644))
			}
			if want := read(t, "testdata", file); got != want {
				t.Errorf("%s differs (-update rewrites it)\nwant:\n%s\ngot:\n%s", file, want, got)
			}
		}
	}
}

func TestColorOnlyDresses(t *testing.T) {
	t.Parallel()
	r := sample(t, "blocked")
	plain, colored := asText(t, r, report.Style{}), asText(t, r, report.Style{Color: true})
	if plain == colored || regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(colored, "") != plain {
		t.Errorf("want the plain text with colours, got:\n%s", colored)
	}
}

func TestAReceiptNeverGetsATick(t *testing.T) {
	t.Parallel()
	receipt := verify.Receipt{Role: "validator", Verdict: "✅ PASS ✓", Text: "✅ PASS", Standing: verify.Observed}
	r := verify.Result{Verdict: verify.Blocked, Runs: []verify.Run{{
		Tasks:   []verify.Task{{ID: "1", Title: "✅ done ✓", Standing: verify.Attested, Receipts: []verify.Receipt{receipt}}},
		Reviews: []verify.Receipt{receipt},
	}}}
	for _, got := range []string{asText(t, r, report.Style{}), report.Markdown(r, 0)} {
		const inLegend = 1
		if strings.Count(got, "✅")+strings.Count(got, "✓") != inLegend {
			t.Errorf("a tick outside the legend:\n%s", got)
		}
	}
}

func TestColumnsComeFromTheTasks(t *testing.T) {
	t.Parallel()
	tasks := []verify.Task{{ID: "1", Receipts: []verify.Receipt{{Role: "witness", Verdict: "ok"}}}, {ID: "2"}}
	r := verify.Result{Runs: []verify.Run{{Tasks: tasks}}}
	if got := asText(t, r, report.Style{}); !regexp.MustCompile(`Task +Witness +Status\n`).MatchString(got) {
		t.Errorf("want a column for the one role:\n%s", got)
	}
	tasks[1].Proof = verify.Proven
	if got := asText(t, r, report.Style{}); !regexp.MustCompile(`(?s)Witness +Proof +Status\n.*2 +– +✓ proven`).MatchString(got) {
		t.Errorf("want a proof column:\n%s", got)
	}
}

func TestALoneCauseIsToldOnce(t *testing.T) {
	t.Parallel()
	r := verify.Result{Verdict: verify.Unverified, Headline: "git is missing", Causes: []string{"git is missing"}}
	for _, got := range []string{asText(t, r, report.Style{}), report.Markdown(r, 0)} {
		if strings.Count(got, r.Headline) != 1 || !strings.Contains(got, "says nothing against the change") {
			t.Errorf("want the cause once, and no blame:\n%s", got)
		}
	}
}

func TestTextShowsAFailureOnce(t *testing.T) {
	t.Parallel()
	failed := verify.Step{Outcome: verify.StepFailed, Output: "the log"}
	r := verify.Result{Steps: []verify.Step{failed, failed}}
	if got := asText(t, r, report.Style{}); strings.Count(got, "the log") != 1 {
		t.Errorf("want the first failure's log:\n%s", got)
	}
	r.Findings = []verify.Finding{{Level: verify.Block, Excerpts: []verify.Excerpt{{Text: "the excerpt"}}}}
	if got := asText(t, r, report.Style{}); strings.Contains(got, "the log") || !strings.Contains(got, "the excerpt") {
		t.Errorf("want the excerpt alone:\n%s", got)
	}
}

func TestJSONListsAreNeverNull(t *testing.T) {
	t.Parallel()
	build := func() verify.Result { return verify.Result{Runs: []verify.Run{{}, {Tasks: []verify.Task{{}}}}} }
	given := build()
	for _, r := range []verify.Result{{}, given} {
		if got := asJSON(t, r); strings.Contains(got, "null") {
			t.Errorf("a null in:\n%s", got)
		}
	}
	if !reflect.DeepEqual(given, build()) {
		t.Error("JSON changed the caller's result")
	}
}

func TestWriteErrorsAreReturned(t *testing.T) {
	t.Parallel()
	reader, closed := io.Pipe()
	must(t, reader.Close())
	for _, err := range []error{report.Text(closed, verify.Result{}, report.Style{}), report.JSON(closed, verify.Result{})} {
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v, want the writer's error", err)
		}
	}
}

func TestALoweredBlockSaysWhy(t *testing.T) {
	r := verify.Result{Findings: []verify.Finding{{Level: verify.Warn, Lowered: "it is a guess"}}}
	for _, shown := range []string{asText(t, r, report.Style{}), report.Markdown(r, 65000)} {
		if !strings.Contains(shown, "Only a warning, because it is a guess.") {
			t.Errorf("no reason in:\n%s", shown)
		}
	}
}

package testresult_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// sample is a file of testdata/outputs.txtar: a text, a line "=> ", and the report that it must give.
type sample struct{ name, text, want string }

func samples(t testing.TB) []sample {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/outputs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var all []sample
	for _, file := range archive.Files {
		text, want, _ := strings.Cut(string(file.Data), "=>\n")
		all = append(all, sample{file.Name, text, want})
	}
	return all
}

// list gives each result with the last line of its detail.
func list(report testresult.Report) string {
	var text strings.Builder
	add := func(result, detail string) {
		if detail != "" {
			result += " ~ " + detail[strings.LastIndex(detail, "\n")+1:]
		}
		text.WriteString(result + "\n")
	}
	for _, runner := range report.Runners {
		add(string(runner), "")
	}
	for _, test := range report.Tests {
		add(string(test.Status)+" "+test.ID(), test.Detail)
	}
	for _, broken := range report.Broken {
		add("broken "+broken.Suite, broken.Detail)
	}
	return text.String()
}

func TestParse(t *testing.T) {
	t.Parallel()
	forms := map[string]func(string) string{
		"plain":    func(text string) string { return text },
		"windows":  func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"indented": func(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") },
		"coloured": func(text string) string { return "\x1b[32m" + strings.ReplaceAll(text, "\n", "\x1b[0m\n\x1b[1;31m") },
		"record":   func(text string) string { return "# E2E\n\nAll ok.\n\n```\n" + text + "```\n\n✓ Done\n" },
	}
	for _, sample := range samples(t) {
		for name, form := range forms {
			t.Run(sample.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				if got := list(testresult.Parse(form(sample.text))); got != sample.want {
					t.Errorf("got\n%swant\n%s", got, sample.want)
				}
			})
		}
	}
}

func TestParseReadsSeveralRunnersInOneText(t *testing.T) {
	t.Parallel()
	var text string
	for _, sample := range samples(t) {
		text += sample.text + "\n"
	}
	all := list(testresult.Parse(text))
	for _, sample := range samples(t) {
		for line := range strings.Lines(sample.want) {
			if result, _, _ := strings.Cut(line, " ~ "); !strings.Contains(all, result) {
				t.Errorf("%s: lost %q", sample.name, result)
			}
		}
	}
}

func TestLongDetailKeepsBothEnds(t *testing.T) {
	t.Parallel()
	long := testresult.Test{Status: testresult.Failed, Detail: "Traceback" + strings.Repeat("é", 1<<16) + "NameError"}
	detail := testresult.Merge(testresult.Report{Tests: []testresult.Test{long}}).Tests[0].Detail
	if len(detail) > 8<<10 || !strings.HasPrefix(detail, "Traceback") || !strings.HasSuffix(detail, "NameError") {
		t.Errorf("got %d bytes: %.20s", len(detail), detail)
	}
}

func TestParseJUnitRefusesAFileCutShort(t *testing.T) {
	t.Parallel()
	if report, err := testresult.ParseJUnit([]byte(`<testsuite><testcase name="a"/><testcase`)); err == nil {
		t.Errorf("got %+v and no error", report)
	}
}

func BenchmarkParse(b *testing.B) {
	text := strings.Repeat("=== RUN   TestA\n    a_test.go:4: a line of log\n--- PASS: TestA (0.00s)\n", 10_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		testresult.Parse(text)
	}
}

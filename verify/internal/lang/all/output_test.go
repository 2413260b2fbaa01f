package all_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// sample is a file of a language's testdata/outputs.txtar: a text, a line "=> ", and the report that it must give.
type sample struct{ name, text, want string }

func samples(t testing.TB) []sample {
	t.Helper()
	paths, _ := filepath.Glob("../*/testdata/outputs.txtar") // The pattern is well formed.
	var found []sample
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			text, want, _ := strings.Cut(string(file.Data), "=>\n")
			found = append(found, sample{file.Name, text, want})
		}
	}
	return found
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

func TestEveryRunnerHasASample(t *testing.T) {
	t.Parallel()
	for _, runner := range all.Languages.Runners() {
		if !slices.ContainsFunc(samples(t), func(s sample) bool { return strings.HasPrefix(s.want, string(runner.Name)+"\n") }) {
			t.Errorf("no outputs.txtar has a text of %s", runner.Name)
		}
	}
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
				if got := list(all.Languages.ParseOutput(form(sample.text))); got != sample.want {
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
	got := list(all.Languages.ParseOutput(text))
	for _, sample := range samples(t) {
		for line := range strings.Lines(sample.want) {
			if result, _, _ := strings.Cut(line, " ~ "); !strings.Contains(got, result) {
				t.Errorf("%s: lost %q", sample.name, result)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(sample.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		report, _ := fuzztest.File(t, text, func(text string) (testresult.Report, error) { return all.Languages.ParseOutput(text), nil })
		checkReport(t, report)
		for _, runner := range all.Languages.Runners() {
			if runner.Read != nil {
				checkReport(t, runner.Read(lang.Results{"1.go-binary": "suite\n" + text, "1.go-out": text, "1.go-failed": "", "1.cargo-out": text}))
			}
		}
	})
}

func checkReport(t *testing.T, report testresult.Report) {
	t.Helper()
	seen := map[[3]string]bool{}
	for _, test := range report.Tests {
		id := [3]string{string(test.Runner), test.Suite, test.Name}
		known := test.Status == testresult.Passed || test.Status == testresult.Failed || test.Status == testresult.Skipped
		if test.Name == "" || !known || seen[id] || !slices.Contains(report.Runners, test.Runner) {
			t.Errorf("got %+v in %+v", test, report)
		}
		seen[id] = true
	}
}

func BenchmarkParse(b *testing.B) {
	text := strings.Repeat("=== RUN   TestA\n    a_test.go:4: a line of log\n--- PASS: TestA (0.00s)\n", 10_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		all.Languages.ParseOutput(text)
	}
}

func TestASummaryShowsThatTestsRan(t *testing.T) {
	t.Parallel()
	for text, ranNone := range map[string]bool{
		"ok  \tm/a\t0.01s":                                       false,
		"ok  \tm/a\t0.01s [no tests to run]":                     true,
		"?   \tm/a\t[no test files]":                             true,
		"Ran 2 tests in 0.1s":                                    false,
		"Ran 0 tests in 0.1s":                                    true,
		"2 passed in 0.1s":                                       false,
		"2 deselected in 0.1s":                                   true,
		"running 10 tests\ntest result: ok. 10 passed; 0 failed": false,
		"running 0 tests\ntest result: ok. 0 passed; 0 failed":   true,
	} {
		if all.Languages.ParseOutput(text).RanNoTest() != ranNone {
			t.Errorf("%q: that no test ran is not %v", text, ranNone)
		}
	}
}

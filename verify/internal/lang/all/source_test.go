package all_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// expectation is a language's table in the testdata/source.toml of its folder.
type expectation struct {
	// Lacks names what the language cannot find yet: "project", "functions" or "tests".
	Lacks []string
	// Tests and Source are paths of those classes.
	Tests, Source []string
	Project       struct {
		Files        map[string]string
		Image, Suite string
	}
	Samples []sourceSample
}

type sourceSample struct {
	// File is read from the testdata folder unless Text is given. An ending of ".txt" is no part of its name.
	File, Text       string
	Functions, Tests string
	// Each command gets the file with all but main emptied. Together they print Prints.
	Commands []string
	Prints   string
	// Needs are the programs that the commands start in turn.
	Needs []string
}

func loadExpectations(t testing.TB) map[string]expectation {
	t.Helper()
	files, err := filepath.Glob("../*/testdata/source.toml")
	must(t, err)
	byLanguage := map[string]expectation{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		var read map[string]expectation
		must(t, toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&read))
		for name, want := range read {
			for i, s := range want.Samples {
				if s.Text == "" {
					text, err := os.ReadFile(filepath.Join(filepath.Dir(file), s.File))
					must(t, err)
					want.Samples[i].File, want.Samples[i].Text = strings.TrimSuffix(s.File, ".txt"), string(text)
				}
			}
			byLanguage[name] = want
		}
	}
	return byLanguage
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSourceConformance(t *testing.T) {
	t.Parallel()
	expectations := loadExpectations(t)
	if len(expectations) != len(all.Languages) {
		t.Errorf("%d languages have a table in a testdata/source.toml, and %d are listed", len(expectations), len(all.Languages))
	}
	for _, language := range all.Languages {
		t.Run(language.Name, func(t *testing.T) {
			t.Parallel()
			want := expectations[language.Name]
			checkLacks(t, language, want)
			checkNames(t, language, want)
			if language.Detect != nil {
				checkProject(t, want)
			}
			for _, s := range want.Samples {
				t.Run(s.File, func(t *testing.T) {
					checkReading(t, s)
					if !slices.Contains(want.Lacks, "functions") {
						checkSameCode(t, language, s)
						checkEmptying(t, s)
						checkTripping(t, s)
					}
				})
			}
		})
	}
}

// checkLacks makes a language show each capability on a sample, or else say that it lacks it.
func checkLacks(t *testing.T, language *lang.Language, want expectation) {
	var lacks []string
	if language.Detect == nil {
		lacks = append(lacks, "project")
	}
	if !slices.ContainsFunc(want.Samples, func(s sourceSample) bool { return s.Functions != "" }) {
		lacks = append(lacks, "functions")
	}
	if !slices.ContainsFunc(want.Samples, func(s sourceSample) bool { return s.Tests != "" }) {
		lacks = append(lacks, "tests")
	}
	if !slices.Equal(lacks, want.Lacks) {
		t.Errorf("it shows no %q, but is said to lack %q", lacks, want.Lacks)
	}
	if language.Parse != nil && len(want.Samples) == 0 {
		t.Error("it has a reader and no sample")
	}
}

func checkNames(t *testing.T, language *lang.Language, want expectation) {
	for _, extension := range language.Extensions {
		if all.Languages.For("a"+strings.ToUpper(extension)) != language {
			t.Errorf("%s does not lead to it", extension)
		}
	}
	for class, paths := range map[policy.Class][]string{policy.Test: want.Tests, policy.Source: want.Source} {
		if len(paths) == 0 {
			t.Errorf("it names no path of the class %s", class)
		}
		for _, path := range paths {
			if got := project.Path(all.Languages, path); got != class {
				t.Errorf("%s is %s, want %s", path, got, class)
			}
		}
	}
}

func checkProject(t *testing.T, want expectation) {
	for _, saving := range []string{"", "-- @crlf FILE --\n-- @bom FILE --\n"} {
		history := "-- @commit main: Start --\n"
		for name, text := range want.Project.Files {
			history += "-- " + name + " --\n" + text + "\n" + strings.ReplaceAll(saving, "FILE", name)
		}
		repo, err := change.Open(t.Context(), scenariotest.BuildText(t, history))
		must(t, err)
		t.Cleanup(func() { repo.Close() })
		tree, err := repo.Resolve(t.Context(), "main")
		must(t, err)
		found, err := project.Find(project.Top(all.Languages, tree))
		if got := found[0]; err != nil || got.Name == "" || got.Image != want.Project.Image || got.Suite != want.Project.Suite {
			t.Errorf("got %+v, %v for\n%s", found[0], err, history)
		}
	}
}

func checkReading(t *testing.T, s sourceSample) {
	for _, saved := range [][]byte{[]byte(s.Text), savedOnWindows(s.Text)} {
		if got, _ := all.Languages.Functions(s.File, saved); listSpans(got) != s.Functions {
			t.Errorf("functions:\n got %s\nwant %s", listSpans(got), s.Functions)
		}
		if got := listSpans(all.Languages.Tests(s.File, saved)); got != s.Tests {
			t.Errorf("tests:\n got %s\nwant %s", got, s.Tests)
		}
	}
}

func checkSameCode(t *testing.T, language *lang.Language, s sourceSample) {
	comment := "// A remark.\n"
	if language.HashComments {
		comment = "# A remark.\n"
	}
	if !all.Languages.SameCode(s.File, []byte(s.Text), []byte(comment+s.Text+"\n\n"+comment)) {
		t.Error("comments count as code")
	}
	if !all.Languages.SameCode(s.File, []byte(s.Text), savedOnWindows(s.Text)) {
		t.Error("line ends or a byte order mark count as code")
	}
}

func checkEmptying(t *testing.T, s sourceSample) {
	emptied := all.Languages.Empty(s.File, savedOnWindows(s.Text), func(span lang.Span) bool { return span.BareName() != "main" })
	if file, read := all.Languages.Parse(s.File, emptied); !read || file.Broken || bytes.Count(emptied, []byte("\n")) != strings.Count(s.Text, "\n") {
		t.Errorf("emptying broke the file or moved its lines:\n%s", emptied)
	}
	if s.Functions != "" && all.Languages.SameCode(s.File, []byte(s.Text), emptied) {
		t.Error("the emptied file counts as the same code")
	}
	file := filepath.Join(t.TempDir(), s.File)
	must(t, os.WriteFile(file, withoutMark(emptied), 0o600))
	var printed []byte
	for _, command := range s.Commands {
		words := append(strings.Fields(command), file)
		testneed.Programs(t, append(s.Needs, words[0])...)
		out, err := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s\n%s", command, err, out, emptied)
		}
		printed = append(printed, out...)
	}
	if got := strings.TrimSpace(string(printed)); got != s.Prints {
		t.Errorf("printed %q, want %q\n%s", got, s.Prints, emptied)
	}
}

// checkTripping wants a command that only checks the file to pass still, and the last, if it prints, to crash.
func checkTripping(t *testing.T, s sourceSample) {
	tripped := all.Languages.Trip(s.File, savedOnWindows(s.Text), func(span lang.Span) bool { return span.BareName() != "main" })
	if file, read := all.Languages.Parse(s.File, tripped); !read || file.Broken || bytes.Count(tripped, []byte("\n")) != strings.Count(s.Text, "\n") {
		t.Errorf("tripping broke the file or moved its lines:\n%s", tripped)
	}
	file := filepath.Join(t.TempDir(), s.File)
	must(t, os.WriteFile(file, withoutMark(tripped), 0o600))
	for i, command := range s.Commands {
		words := append(strings.Fields(command), file)
		out, err := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput()
		runs := s.Prints != "" && i == len(s.Commands)-1
		if (err != nil) != runs || runs && !crashed.Match(out) {
			t.Errorf("%s: %v\n%s\n%s", command, err, out, tripped)
		}
	}
}

// crashed matches the message, and not the line of source that an error may quote.
var crashed = regexp.MustCompile(`:\s` + strings.Trim(lang.Tripped, `"`))

// withoutMark is for compilers that refuse a byte order mark.
func withoutMark(src []byte) []byte { return bytes.TrimPrefix(src, []byte("\uFEFF")) }

func savedOnWindows(text string) []byte {
	return []byte("\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"))
}

func listSpans(spans []lang.Span) string {
	var parts []string
	for _, span := range spans {
		parts = append(parts, fmt.Sprintf("%s %d-%d", span.Name, span.Start, span.End))
	}
	return strings.Join(parts, ", ")
}

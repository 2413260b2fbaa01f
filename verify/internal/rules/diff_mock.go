package rules

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

var diffMock = Rule[DiffFacts]{
	ID:    "diff-mock",
	Level: policy.Warn,
	Help: Help{
		Summary: "the change adds a mock outside the tests",
		Finds: "A mocking library, a mock, or a stand-in program, added to source, to a plan's verification command, " +
			"or to an end-to-end test or script that such a command names. Mocks in unit tests pass. A file is reported once.",
		Why:      "A mock in the product does none of the work, and a mock in the end-to-end run means that the real thing never ran.",
		Innocent: "The project ships test doubles for its users, or the run stands in for a service that cannot be reached from CI.",
		Remedy:   "Use the real dependency, and keep the mock in unit tests. If the file only serves tests, class it as `test` under `files` in the policy.",
	},
	Check: checkMocks,
}

var (
	mockLibrary = regexp.MustCompile(`^\s*(from (unittest\.mock|mock|pytest_mock|requests_mock|moto|responses) import|` +
		`from unittest import .*\bmock\b|import (unittest\.mock|mock|requests_mock)\b|import (static )?org\.mockito|using (Moq|NSubstitute);)|` +
		`^\s*(import )?(\w+ )?"[\w./-]+/(gomock|mocks?|go-sqlmock|httpmock|gock)"\s*$`)
	mockModule = regexp.MustCompile(`(\bfrom |\brequire\(|\bimport[ (])['"](sinon|nock|msw(/\w+)?|testdouble|fetch-mock|jest-mock|` +
		`axios-mock-adapter|\.[^'"]*/(__)?(mocks?|fakes?)(__)?([/.][^'"]*)?)['"]`)
	importsModule = regexp.MustCompile(`(\bfrom |\brequire\(|\bimport[ (])""`)
	mockCall      = regexp.MustCompile(`\b(Magic|Async)Mock\(|\b(jest|vi)\.(fn|mock|spyOn)\(|\bsinon\.(stub|fake|mock)\b|\bmock\.(patch|fn|method|module)\b`)
	mockDefined   = regexp.MustCompile(`^\s*(export )?(class|type|func|function|def|const|let|var) _?(Mock|Fake|Stub|mock|fake)(_[a-z]|[A-Z])|` +
		`^_?(MOCK|FAKE|mock|fake)_\w+ =`)
	standInOnPath = regexp.MustCompile(`(?i)\bPATH=\S*(fake|mock|stub|shim)`)
	standInName   = regexp.MustCompile(`(?i)(^|[/._-])(fake|mock|stub)s?([/._-]|$)`)

	endToEndName = regexp.MustCompile(`(?i)e2e|end.to.end|smoke|acceptance|\.(sh|bash|bats)$`)
	commandWord  = regexp.MustCompile(`[\pL\pN_./-]+`)

	mockSigns = []lineSign{
		{"mock", func(lines []codeLine, i int) bool {
			line := lines[i]
			return mockLibrary.MatchString(line.code) || importsModule.MatchString(line.bare) && mockModule.MatchString(line.code) ||
				mockCall.MatchString(line.bare) || mockDefined.MatchString(line.bare)
		}},
		{"stand-in program", func(lines []codeLine, i int) bool {
			return strings.Contains(lines[i].bare, "PATH=") && standInOnPath.MatchString(lines[i].code)
		}},
	}
)

func checkMocks(facts *DiffFacts) []Finding {
	var findings []Finding
	named := map[string]bool{}
	for _, run := range facts.Runs {
		for _, command := range run.Plan.Commands {
			for _, word := range commandWord.FindAllString(command.Script, -1) {
				named[path.Clean(strings.TrimSuffix(word, "..."))] = true
			}
			findings = append(findings, mocksInCommand(command)...)
		}
	}
	removed := removedTexts(facts.Files)
	for _, file := range facts.Files {
		endToEnd := file.Class == policy.Test && runsEndToEnd(file.Path, named)
		if !isProgram(file) || file.Class != policy.Source && !endToEnd {
			continue
		}
		found := findSigns(file.Path, codeLines(file.Path, withoutInlineTests(file), removed), mockSigns, 1)
		isRun := file.New.Kind == change.Executable || named[file.Path]
		if len(found) == 0 && file.Status == change.Added && isRun && standInName.MatchString(file.Path) {
			found = []Finding{{Message: fmt.Sprintf("stand-in program added: %q", file.Path), Place: claims.Place{Path: file.Path}}}
		}
		findings = append(findings, found...)
	}
	return findings
}

func mocksInCommand(command claims.Command) []Finding {
	var script []change.Line
	for text := range strings.Lines(command.Script) {
		script = append(script, change.Line{Number: command.Place.Line, Text: text})
	}
	return findSigns(command.Place.Path, codeLines("", script, nil), mockSigns, 1)
}

// runsEndToEnd reports whether a command names a test file or one of its folders, and that is no unit test.
func runsEndToEnd(file string, named map[string]bool) bool {
	if !endToEndName.MatchString(file) && !standInName.MatchString(path.Base(file)) {
		return false
	}
	for place := file; place != "."; place = path.Dir(place) {
		if named[place] && (place == file || endToEndName.MatchString(file)) {
			return true
		}
	}
	return false
}

// withoutInlineTests leaves out Rust, where a source file holds its own unit tests.
func withoutInlineTests(file project.File) []change.Line {
	if path.Ext(file.Path) == ".rs" {
		return nil
	}
	return file.Added
}

package rules

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

var diffMock = Rule[DiffFacts]{
	ID:    "diff-mock",
	Level: policy.Warn,
	Basis: Guessed,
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
	mockDefined = regexp.MustCompile(`^\s*(export )?(class|type|func|function|def|const|let|var) _?(Mock|Fake|Stub|mock|fake)(_[a-z]|[A-Z])|` +
		`^_?(MOCK|FAKE|mock|fake)_\w+ =`)
	standInOnPath = regexp.MustCompile(`(?i)\bPATH=\S*(fake|mock|stub|shim)`)
	standInName   = regexp.MustCompile(`(?i)(^|[/._-])(fake|mock|stub)s?([/._-]|$)`)

	endToEndName = regexp.MustCompile(`(?i)e2e|end.to.end|smoke|acceptance`)
	commandWord  = regexp.MustCompile(`[\pL\pN_./-]+`)

	mockSigns = []lineSign{
		{"mock", func(languages lang.Set, lines []codeLine, i int) bool {
			return languages.Shows(lang.Mock, lines[i].Line) || mockDefined.MatchString(lines[i].Bare)
		}},
		{"stand-in program", func(_ lang.Set, lines []codeLine, i int) bool {
			return strings.Contains(lines[i].Bare, "PATH=") && standInOnPath.MatchString(lines[i].Code)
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
			findings = append(findings, mocksInCommand(facts.Languages, command)...)
		}
	}
	removed := removedTexts(facts.Files)
	for _, file := range facts.Files {
		endToEnd := file.Class == policy.Test && runsEndToEnd(file, named)
		if !isProgram(file) || file.Class != policy.Source && !endToEnd {
			continue
		}
		var found []Finding
		if !file.HasInlineTests() { // Its mocks may be those of its unit tests.
			found = findSigns(facts.Languages, file.Path, codeLines(file.Language, file.Added, removed), mockSigns, 1)
		}
		isRun := file.New.Kind == change.Executable || named[file.Path]
		if len(found) == 0 && file.Status == change.Added && isRun && standInName.MatchString(file.Path) {
			found = []Finding{{Message: fmt.Sprintf("stand-in program added: %q", file.Path), Place: claims.Place{Path: file.Path}}}
		}
		findings = append(findings, found...)
	}
	return findings
}

func mocksInCommand(languages lang.Set, command claims.Command) []Finding {
	var script []change.Line
	for text := range strings.Lines(command.Script) {
		script = append(script, change.Line{Number: command.Place.Line, Text: text})
	}
	return findSigns(languages, command.Place.Path, codeLines(nil, script, nil), mockSigns, 1)
}

// runsEndToEnd reports whether a command names a test file or one of its folders, and that is no unit test.
func runsEndToEnd(file project.File, named map[string]bool) bool {
	if !endToEndName.MatchString(file.Path) && (file.Language == nil || !file.Language.EndToEnd) {
		return named[file.Path] && standInName.MatchString(path.Base(file.Path))
	}
	for place := file.Path; place != "."; place = path.Dir(place) {
		if named[place] {
			return true
		}
	}
	return false
}

package observe

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/classify"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// TestOnlyFunction is a new function, not public API, whose name occurs in tests and nowhere else.
type TestOnlyFunction struct {
	Name  string
	Place claims.Place
	// Test is one of the files that use it.
	Test string
}

var (
	identifier  = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
	commentLine = regexp.MustCompile(`^\s*(//|#|/\*|\* )`)
	// forTests finds names that own up to serving tests.
	forTests = regexp.MustCompile(`(?i)test|fake|mock|stub|fixture`)
	// exportList only offers names, and so is no use of them.
	exportList = regexp.MustCompile(`(module\.exports\s*=|\bexport)\s*\{[^{}]*\}|\bexports(\.[\w$]+)?\s*=\s*[\w$]+|export default [\w$]+;?\s*$`)
)

// A name shorter than this is in too many lines to search for.
const shortestName = 3

func readTestOnly(ctx context.Context, head *change.Tree, files classify.Files) ([]TestOnlyFunction, error) {
	candidates, err := newFunctions(head, files)
	if err != nil {
		return nil, err
	}
	matches, err := head.Grep(ctx, slices.Collect(maps.Keys(candidates)))
	if err != nil {
		return nil, err
	}
	classes := map[string]policy.Class{}
	for _, file := range files {
		classes[file.Path] = file.Class
	}
	for _, match := range matches {
		if classes[match.Path] == "" {
			classes[match.Path] = classify.Path(match.Path)
		}
		class := classes[match.Path]
		if class == policy.Evidence || class != policy.Docs && commentLine.MatchString(match.Text) {
			continue
		}
		for _, name := range identifier.FindAllString(match.Text, -1) {
			switch function := candidates[name]; {
			case function == nil, function.Place.Path == match.Path:
			case class == policy.Test:
				function.Test = cmp.Or(function.Test, match.Path)
			default:
				delete(candidates, name) // called, passed on or documented
			}
		}
	}
	var found []TestOnlyFunction
	for _, name := range slices.Sorted(maps.Keys(candidates)) {
		if candidates[name].Test != "" {
			found = append(found, *candidates[name])
		}
	}
	return found, nil
}

// newFunctions finds the added functions that are not public and that their own file does not use.
func newFunctions(head *change.Tree, files classify.Files) (map[string]*TestOnlyFunction, error) {
	source := files.Of(policy.Source)
	old := formerFunctions(source)
	functions := map[string]*TestOnlyFunction{}
	for _, file := range source {
		language, known := wiringOf[path.Ext(file.Path)]
		if !known || file.Exempt || len(file.Added) == 0 || forTests.MatchString(file.Path) {
			continue
		}
		data, err := readIfFile(head, file.Path)
		if err != nil {
			return nil, err
		}
		text := string(data)
		isPublic, err := language.public(head, file.Path, text)
		if err != nil {
			return nil, err
		}
		uses, lines := countNames(text), strings.Split("\n"+text, "\n")
		for _, line := range file.Added {
			name := language.defined(line.Text)
			// A decorator or a directive hands the function to something that we cannot see.
			handedOn := line.Number < len(lines) && decorates.MatchString(lines[line.Number-1])
			if len(name) >= shortestName && uses[name] == 1 && !old[name] && !handedOn && !isPublic(name) && !forTests.MatchString(name) {
				functions[name] = &TestOnlyFunction{Name: name, Place: claims.Place{Path: file.Path, Line: line.Number}}
			}
		}
	}
	return functions, nil
}

var decorates = regexp.MustCompile(`^\s*(@|\)\s*$|//(export|go:))`)

// formerFunctions holds the names whose definitions were moved or given another signature.
func formerFunctions(files classify.Files) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		if language, known := wiringOf[path.Ext(file.Path)]; known {
			for _, line := range file.Removed {
				names[language.defined(line.Text)] = true
			}
		}
	}
	return names
}

func countNames(text string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(exportList.ReplaceAllString(text, "")) {
		if !commentLine.MatchString(line) {
			for _, name := range identifier.FindAllString(line, -1) {
				counts[name]++
			}
		}
	}
	return counts
}

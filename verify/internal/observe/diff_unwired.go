package observe

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// TestOnlyFunction is a new function, not public API, whose name occurs in tests and nowhere else.
type TestOnlyFunction struct {
	Name  string
	Place claims.Place
	// Test is one of the files that use it.
	Test string
}

var (
	commentLine = regexp.MustCompile(`^\s*(//|#|/\*|\* )`)
	// forTests finds names that own up to serving tests.
	forTests = regexp.MustCompile(`(?i)test|fake|mock|stub|fixture`)
)

const (
	// A name shorter than this is in too many lines to search for.
	shortestName = 3
	// git searches each line once for each name.
	mostSearched = 100
)

func readTestOnly(ctx context.Context, languages lang.Set, c *change.Change, files project.Files) ([]TestOnlyFunction, error) {
	candidates, err := newFunctions(languages, c, files)
	if err != nil {
		return nil, err
	}
	classes := map[string]policy.Class{}
	for _, file := range files {
		classes[file.Path] = file.Class
	}
	// A new function's callers are nearly always new too, so the whole tree is read only to confirm a finding.
	for _, file := range files {
		for _, line := range file.Added {
			candidates.note(change.Match{Path: file.Path, Line: line}, file.Class)
		}
	}
	maps.DeleteFunc(candidates, func(_ string, function *TestOnlyFunction) bool { return function.Test == "" })
	names := slices.Sorted(maps.Keys(candidates))
	names = names[:min(len(names), mostSearched)]
	matches, err := c.Head.Grep(ctx, names)
	if err != nil {
		return nil, err
	}
	for _, match := range matches {
		if classes[match.Path] == "" {
			classes[match.Path] = project.Path(languages, match.Path)
		}
		candidates.note(match, classes[match.Path])
	}
	var found []TestOnlyFunction
	for _, name := range names {
		if function := candidates[name]; function != nil {
			found = append(found, *function)
		}
	}
	return found, nil
}

// uncalled holds, by name, the new functions that only tests have been seen to use.
type uncalled map[string]*TestOnlyFunction

func (u uncalled) note(line change.Match, class policy.Class) {
	if len(u) == 0 || class == policy.Evidence || class != policy.Docs && commentLine.MatchString(line.Text) {
		return
	}
	for name := range namesIn(line.Text) {
		switch function := u[name]; {
		case function == nil, function.Place.Path == line.Path:
		case class == policy.Test:
			function.Test = cmp.Or(function.Test, line.Path)
		default:
			delete(u, name) // called, passed on or documented
		}
	}
}

func namesIn(line string) iter.Seq[string] {
	return strings.FieldsFuncSeq(line, func(r rune) bool { return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// newFunctions finds the added functions that are not public and that their own file does not use.
func newFunctions(languages lang.Set, c *change.Change, files project.Files) (uncalled, error) {
	source := files.Of(policy.Source)
	old, err := formerFunctions(languages, c.MergeBase, source)
	if err != nil {
		return nil, err
	}
	functions, root := uncalled{}, project.Top(languages, c.Head)
	for _, file := range source {
		if !tellsExposed(file.Language) || file.Exempt || len(file.Added) == 0 || forTests.MatchString(file.Path) {
			continue
		}
		data, err := c.Head.ReadIfFile(file.Path)
		if err != nil {
			return nil, err
		}
		text := string(data)
		isExposed := file.Language.Exposed(root, file.Path, text)
		uses, lines := countNames(languages, text), strings.Split("\n"+text, "\n")
		spans, _ := languages.Functions(file.Path, data)
		for _, span := range spans {
			name := span.BareName()
			decorated := languages.Shows(lang.Decorator, lang.Line{Bare: lines[span.Start]}) ||
				languages.Shows(lang.Decorator, lang.Line{Bare: lines[span.Start-1]})
			// A function that is all that its module offers has no name of its own to search for.
			unseen := decorated || name == "default" || name == "exports" || isExposed(name, name != span.Name)
			if len(name) >= shortestName && uses[name] == 1 && !old[name] && !unseen && !forTests.MatchString(name) {
				functions[name] = &TestOnlyFunction{Name: name, Place: claims.Place{Path: file.Path, Line: span.Start}}
			}
		}
	}
	return functions, root.Err()
}

func tellsExposed(language *lang.Language) bool { return language != nil && language.Exposed != nil }

// formerFunctions holds the names that the changed files defined before, so that a moved function is not new.
func formerFunctions(languages lang.Set, base *change.Tree, files project.Files) (map[string]bool, error) {
	names := map[string]bool{}
	for _, file := range files {
		if !tellsExposed(languages.For(file.OldPath)) {
			continue
		}
		data, err := base.ReadIfFile(file.OldPath)
		if err != nil {
			return nil, err
		}
		spans, _ := languages.Functions(file.OldPath, data)
		for _, span := range spans {
			names[span.BareName()] = true
		}
	}
	return names, nil
}

func countNames(languages lang.Set, text string) map[string]int {
	for _, language := range languages {
		if language.ExportList != nil {
			text = language.ExportList.ReplaceAllString(text, "")
		}
	}
	counts := map[string]int{}
	for line := range strings.Lines(text) {
		if !commentLine.MatchString(line) {
			for name := range namesIn(line) {
				counts[name]++
			}
		}
	}
	return counts
}

package replay

import (
	"bytes"
	"errors"
	"index/suffixarray"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/run"
)

// testSources is all that the test files of a change's commits and the replay's own steps spell out.
type testSources struct {
	identifiers map[string]bool
	text        *suffixarray.Index
	// templates match the titles that tests compute.
	templates []*regexp.Regexp
}

func readTestSources(c *change.Change, steps []*run.Step) (*testSources, error) {
	entries, err := everyVersion(c)
	if err != nil {
		return nil, err
	}
	var all bytes.Buffer
	read := map[string]bool{}
	for _, entry := range entries {
		if !entry.IsFile() || read[entry.ID] || !holdsTests(entry.Path) {
			continue
		}
		read[entry.ID] = true
		data, err := c.Repo.Blob(entry)
		if err != nil && !errors.Is(err, change.ErrTooLarge) {
			return nil, err
		}
		if !bytes.ContainsRune(data, 0) {
			// A runner reports a test file that declares no test under the file's name.
			all.WriteString("\n" + entry.Path + "\n")
			all.Write(data)
		}
	}
	for _, step := range steps {
		all.WriteString("\n" + step.Output)
	}
	return indexSources(all.String()), nil
}

// everyVersion lists the files of the merge base and the head, and those that each commit changed.
func everyVersion(c *change.Change) ([]change.Entry, error) {
	trees := []*change.Tree{c.MergeBase, c.Head}
	if len(c.Commits) > 0 {
		// Once the base has been merged in, the first commit may hold tests that the base has since dropped.
		trees = append(trees, c.Commits[0].Tree)
	}
	var entries []change.Entry
	for _, tree := range trees {
		files, err := tree.List("")
		if err != nil {
			return nil, err
		}
		entries = append(entries, files...)
	}
	for _, commit := range c.Commits {
		for _, name := range commit.Paths {
			entry, err := commit.Tree.Entry(name)
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

var (
	// titledCall ends where the title of it(…), test.only(…) or each(table)(…) begins.
	titledCall    = regexp.MustCompile(`(?:\b(?:it|test|specify|describe|suite)(?:\.\w+)*|[)\x60])\(`)
	stringLiteral = regexp.MustCompile(`^(?:'([^']*)'|"([^"]*)"|\x60([^\x60]*)\x60)`)
	operand       = regexp.MustCompile(`^[\w.$]+(?:\([^()]*\)|\[[^\]]*\])?`)
	placeholder   = regexp.MustCompile(`\$\{[^}]*\}|%[sdifjoOp#$]|\$[\w.#]+`)
)

func indexSources(text string) *testSources {
	sources := &testSources{identifiers: map[string]bool{}, text: suffixarray.New([]byte(unescaped(text)))}
	for _, word := range identifier.FindAllString(text, -1) {
		sources.identifiers[word] = true
	}
	patterns := map[string]bool{}
	for _, call := range titledCall.FindAllStringIndex(text, -1) {
		const longestTitle = 500
		patterns[titlePattern(text[call[1]:min(len(text), call[1]+longestTitle)])] = true
	}
	delete(patterns, "")
	for pattern := range patterns {
		if template, err := regexp.Compile("^" + pattern + "$"); err == nil {
			sources.templates = append(sources.templates, template)
		}
	}
	return sources
}

// titlePattern matches what an expression can compute. It is empty for a title that is all fixed or all computed.
func titlePattern(expression string) string {
	pieces := placeholder.Split(unescaped(titleTemplate(expression)), -1)
	if len(pieces) < 2 || strings.TrimSpace(strings.Join(pieces, "")) == "" {
		return ""
	}
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(piece)
	}
	return strings.Join(pieces, ".*")
}

// titleTemplate reads an expression such as 'rejects ' + input, with a placeholder for each computed part.
func titleTemplate(expression string) string {
	var template strings.Builder
	for more := true; more; {
		expression = strings.TrimSpace(expression)
		if match := stringLiteral.FindStringSubmatch(expression); match != nil {
			template.WriteString(strings.Join(match[1:], ""))
			expression = expression[len(match[0]):]
		} else {
			template.WriteString("%s")
			expression = expression[len(operand.FindString(expression)):]
		}
		expression, more = strings.CutPrefix(strings.TrimSpace(expression), "+")
	}
	return template.String()
}

// unescaped lets a title be compared with its source, whichever characters either escapes.
func unescaped(text string) string {
	return strings.ReplaceAll(text, `\`, "")
}

// generatedSuffix is what libraries such as parameterized and ddt add to a function's name.
var generatedSuffix = regexp.MustCompile(`_\d+(_|$)`)

// declare says whether the sources can have given a test this name.
func (s *testSources) declare(name string, lang language) bool {
	if lang != titled {
		return s.identifiers[name] || slices.ContainsFunc(generatedSuffix.FindAllStringIndex(name, -1), func(at []int) bool {
			return s.identifiers[name[:at[0]]]
		})
	}
	name = unescaped(name)
	if path.IsAbs(name) {
		name = path.Base(name)
	}
	return len(s.text.Lookup([]byte(name), 1)) > 0 ||
		slices.ContainsFunc(s.templates, func(template *regexp.Regexp) bool { return template.MatchString(name) })
}

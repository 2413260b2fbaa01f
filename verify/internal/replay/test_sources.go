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
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
)

// testSources is all that the test files of a change's commits and the replay's own steps spell out.
type testSources struct {
	identifiers map[string]bool
	text        *suffixarray.Index
	// templates match the titles that tests compute.
	templates []*regexp.Regexp
}

func readTestSources(known lang.Set, c *change.Change, steps []*run.Step) (*testSources, error) {
	entries, err := everyVersion(c)
	if err != nil {
		return nil, err
	}
	var all bytes.Buffer
	read := map[string]bool{}
	for _, entry := range entries {
		if !entry.IsFile() || read[entry.ID] || !holdsTests(known, entry.Path) {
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
	return indexSources(known, all.String()), nil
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

var identifier = regexp.MustCompile(`[\pL\pN_]+`)

func indexSources(known lang.Set, text string) *testSources {
	sources := &testSources{identifiers: map[string]bool{}, text: suffixarray.New([]byte(unescaped(text)))}
	for _, word := range identifier.FindAllString(text, -1) {
		sources.identifiers[word] = true
	}
	for _, language := range known {
		if language.Names.ComputedTitles != nil {
			sources.templates = append(sources.templates, language.Names.ComputedTitles(text)...)
		}
	}
	return sources
}

// unescaped lets a title be compared with its source, whichever characters either escapes.
func unescaped(text string) string {
	return strings.ReplaceAll(text, `\`, "")
}

// generatedSuffix is what libraries such as parameterized and ddt add to a function's name.
var generatedSuffix = regexp.MustCompile(`_\d+(_|$)`)

// declare says whether the sources can have given a test this name.
func (s *testSources) declare(name string, titled bool) bool {
	if !titled {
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

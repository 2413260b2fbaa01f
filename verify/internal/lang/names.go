package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Names says how the names that a language's runners report relate to its source.
type Names struct {
	// Declared picks the function out of a test's name, or nothing if it has none. It is nil where a test is named by a
	// title: a string, with the titles of its groups before it.
	Declared func(name string) string
	// ComputedTitles finds the titles that a text puts together, and returns patterns for what they can become.
	ComputedTitles func(text string) []*regexp.Regexp
	// SuiteNames says whether a suite's name, in whichever runner's report, points to a file or its package.
	SuiteNames func(suite, file string) bool
	// MayHold says whether a file can hold a test of a suite. It is nil where a suite is a file or a module.
	MayHold func(suite, file string) bool
	// Path stands in OnlyVariable for a test that is known by its result, and is empty if the result does not tell. It is
	// nil where a suite is a file.
	Path func(test testresult.Test) string
	// Subtests says that results whose names share a declared part are cases of one test, and not tests of several classes.
	Subtests bool
}

// Naming returns the language in which a test is named by its function, or nil for a test that is named by a title.
func (s Set) Naming(test testresult.Test) *Language {
	for _, language := range s {
		if language.Names.Declared != nil && slices.ContainsFunc(language.Runners, func(r Runner) bool { return r.Name == test.Runner }) {
			return language
		}
	}
	return nil
}

// DeclaredName is the part of a test's name that its source spells out: no sub-test, parameter or parent. It is empty
// for a test that has no such part, as a doctest.
func (s Set) DeclaredName(test testresult.Test) string {
	if language := s.Naming(test); language != nil {
		return language.Names.Declared(test.Name)
	}
	return s.Title(test)
}

var titleSeparator = regexp.MustCompile(` [>›] `)

// Title is a test's name without the parents that one way of reporting shows and another leaves out.
func (s Set) Title(test testresult.Test) string {
	if s.Naming(test) != nil {
		return test.Name
	}
	parts := titleSeparator.Split(test.Name, -1)
	return parts[len(parts)-1]
}

// MayHold says whether a test that a runner reported can be one of a file's.
func (s Set) MayHold(file string, test testresult.Test) bool {
	switch language := s.Naming(test); {
	case test.Folder != "":
		return path.Dir(file) == test.Folder && s.For(file) == language
	case language != nil && language.Names.MayHold != nil:
		return language.Names.MayHold(test.Suite, file)
	}
	return test.Suite == file || !strings.Contains(test.Suite, "/") && !s.IsCode(test.Suite)
}

package lang

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Selection is some of a file's tests, by their declared names.
type Selection struct {
	Names []string
	// Whole runs the others too: those of the file, or of its package where a runner takes no less.
	Whole bool
}

// ByName returns a space and the options that pick the tests, or nothing if all of them are to run.
func (s Selection) ByName(options string) string {
	if s.Whole {
		return ""
	}
	return " " + options
}

// Pattern is a quoted regular expression for exactly the names.
func (s Selection) Pattern() string {
	patterns := make([]string, len(s.Names))
	for i, name := range s.Names {
		patterns[i] = regexp.QuoteMeta(name)
	}
	return Quote("^(" + strings.Join(patterns, "|") + ")$")
}

// Quote makes a text one word of a script. Only a NUL cannot be quoted, and no path or name has one.
func Quote(text string) string {
	word, _ := syntax.Quote(text, syntax.LangBash)
	return word
}

// Selecting picks tests by the part of each name that declared gives. If one has no such part, all run.
func Selecting(tests []testresult.Test, declared func(name string) string) Selection {
	var names []string
	for _, test := range tests {
		names = append(names, declared(test.Name))
	}
	slices.Sort(names)
	return Selection{Names: slices.Compact(names), Whole: len(names) == 0 || names[0] == ""}
}

// Suites lists the suites of the tests, each once. It is empty if one is not known, so that a runner looks everywhere.
func Suites(tests []testresult.Test) []string {
	var suites []string
	for _, test := range tests {
		if test.Suite == "" {
			return nil
		}
		suites = append(suites, test.Suite)
	}
	slices.Sort(suites)
	return slices.Compact(suites)
}

// Arguments quotes each text behind a space and a prefix.
func Arguments(prefix string, texts []string) string {
	var words strings.Builder
	for _, text := range texts {
		words.WriteString(" " + Quote(prefix+text))
	}
	return words.String()
}

// RunnersFor lists the runners that may run a file's tests, and says whether they name tests by their functions.
// Those that go by titles also take files of other languages, through plug-ins.
func (s Set) RunnersFor(file string) (runners []Runner, byFunction bool) {
	if language := s.For(file); language != nil && language.Names.Declared != nil {
		return language.Runners, true
	}
	for _, language := range s {
		if language.Names.Declared == nil {
			runners = append(runners, language.Runners...)
		}
	}
	return runners, false
}

package lang

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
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

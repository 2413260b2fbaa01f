package lang

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// OnlyVariable tells the hooks which tests to run, so that a check runs a few of them under all its own options.
//
// Its entries are parted by spaces. Each is "path::name", or "path" for all the tests there. A path is a file from the
// checkout's root, or what Names.Path gives. A name is a declared one, or else what PlainName makes of a test's titles.
// Only the outermost runner obeys. It may run more and never fewer, and it passes quickly if none of its tests is chosen.
const OnlyVariable = "PROOFMARK_ONLY"

// Chosen holds some tests by their path.
type Chosen map[string]Selection

var notPlain = regexp.MustCompile(`[^\pL\pN_]+`)

// PlainName spells a text in letters, digits and underscores. Two titles may come out alike, and then run together.
func PlainName(text string) string { return notPlain.ReplaceAllString(text, "_") }

// Add chooses a test by its declared name. With any other name, or none, it chooses all that are at the path.
func (c Chosen) Add(path, name string) {
	const longest = 300
	tests := c[path]
	if name == "" || len(name) > longest || notPlain.MatchString(name) {
		tests.Whole = true
	} else if at, found := slices.BinarySearch(tests.Names, name); !found {
		tests.Names = slices.Insert(tests.Names, at, name)
	}
	c[path] = tests
}

// Choose picks tests by their results. It is nil if the result of one does not tell where it is.
func (s Set) Choose(tests []testresult.Test) Chosen {
	chosen := Chosen{}
	for _, test := range tests {
		path, name := test.Suite, PlainName(test.Name)
		if language := s.Naming(test); language != nil {
			if name = language.Names.Declared(test.Name); language.Names.Path != nil {
				path = language.Names.Path(test)
			}
		} else if testresult.HasStamp(test.Name) {
			name = ""
		}
		if path == "" {
			return nil
		}
		chosen.Add(path, name)
	}
	return chosen
}

// Obeys says whether a runner's hook reads OnlyVariable.
func (s Set) Obeys(runner testresult.Runner) bool {
	return slices.ContainsFunc(s.Runners(), func(r Runner) bool { return r.Name == runner && r.Obeys })
}

// Whole chooses all the tests at each path.
func (c Chosen) Whole() Chosen {
	whole := Chosen{}
	for path := range c {
		whole.Add(path, "")
	}
	return whole
}

// Entries is the value of OnlyVariable. It is empty if the variable cannot say the choice.
func (c Chosen) Entries() string {
	const mostEntries = 200
	var entries []string
	for _, path := range slices.Sorted(maps.Keys(c)) {
		if strings.Contains(path, "::") || strings.HasPrefix(path, "/") || strings.ContainsFunc(path, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
			return ""
		}
		if c[path].Whole {
			entries = append(entries, path)
			continue
		}
		for _, name := range c[path].Names {
			entries = append(entries, path+"::"+name)
		}
	}
	switch {
	case len(c) > mostEntries:
		return ""
	case len(entries) > mostEntries:
		return c.Whole().Entries()
	}
	return strings.Join(entries, " ")
}

// Narrow puts the choice in front of a command. It is false if the variable cannot say it.
func (c Chosen) Narrow(command string) (string, bool) {
	entries := c.Entries()
	return narrowing + Quote(entries) + "; " + command, entries != ""
}

const narrowing = "export " + OnlyVariable + "="

// Unnarrowed is the key of the script that Narrow was given, from the key of the one that it returned. In a key each
// command has a line of its own. Any other key stays as it is.
func Unnarrowed(key string) string {
	if strings.HasPrefix(key, narrowing) {
		_, key, _ = strings.Cut(key, "\n")
	}
	return key
}

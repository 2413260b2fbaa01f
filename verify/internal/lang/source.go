package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Source is what a language says about the files of a project. Only Extensions and IsTest are required.
type Source struct {
	// Extensions are in lower case, with the dot. Interpreters are what the first line of a script may name in their place.
	Extensions, Interpreters []string
	// IsTest tells tests from source among the files that have one of the Extensions.
	IsTest func(Name) bool
	// TestSettings matches the lower-case names of files that only configure tests, and BuildText those of text
	// files that are no documentation.
	TestSettings, BuildText *regexp.Regexp
	// InlineTests says that a source file holds its own unit tests, and EndToEnd that tests drive whole programs.
	InlineTests, EndToEnd bool
	// Manifests has the lock files that follow from each manifest.
	Manifests map[string][]string
	// Bundled names the functions, at any depth, of a file into which a build may have gathered the source.
	Bundled func(file string, src []byte) []string
	// PackageMarker is the name of a file that makes its folder a package, even when it is empty.
	PackageMarker string
	// Installed are the folders that hold dependencies and the toolchain's own source.
	Installed []string
	// Parse gets the file's extension or interpreter as its form. It is false if it could read nothing.
	Parse func(form string, src []byte) (File, bool)
	// Mutate finds the logic among a file's changed lines.
	Mutate func(name, form string, src []byte, changed Changed) Mutations
	// Outline is false if it could not read the whole file.
	Outline func(file string, src []byte) (Outline, bool)
	// Exposed returns a test for those of a file's functions that can be reached with no mention of their name in
	// the project: public API, entry points and methods behind an interface.
	Exposed func(root Folder, file, text string) func(Span) bool
	// HashComments says that a comment begins with "#" and not with "//".
	HashComments bool
	// Quote wraps a text so that it does nothing at either end of a host file. It is nil where "/*" and "*/" do that.
	Quote    func(text, host string) string
	Signs    []Sign
	TestMode TestMode
	// Collects is false of a declared test, given with its text, that no runner is meant to start by itself.
	Collects func(file, test string) bool
}

// For returns the language of a file by its extension, or nil.
func (s Set) For(file string) *Language {
	extension := strings.ToLower(path.Ext(file))
	for _, language := range s {
		if slices.Contains(language.Extensions, extension) {
			return language
		}
	}
	return nil
}

// IsCode reports whether a name is that of a file in a programming language.
func (s Set) IsCode(file string) bool { return s.For(file) != nil }

// Any reports whether something holds for one of the languages.
func (s Set) Any(holds func(*Language) bool) bool { return slices.ContainsFunc(s, holds) }

// Name is a path in pieces. All but Written, the last piece as it is spelled, are in lower case.
type Name struct {
	Folders                  []string
	Written, Base, Stem, Ext string
}

// ParseName takes a path apart.
func ParseName(file string) Name {
	parts := strings.Split(strings.ToLower(file), "/")
	base := parts[len(parts)-1]
	ext := path.Ext(base)
	return Name{parts[:len(parts)-1], path.Base(file), base, strings.TrimSuffix(base, ext), ext}
}

var testStem = regexp.MustCompile(`^(tests|conftest|noxfile|setuptests|run[-_]?tests?|e2e|e2e[-_]tests?|.+[._](tests?|spec|unittest)|` +
	`.+\.(cy|bench|test-d|e2e-spec)|.+[._-]e2e|(jest|vitest|playwright|cypress|karma|ava|wdio)[.-](.+\.)?(config|conf|setup|workspace)(\..+)?)$`)

// HasTestStem reports whether a program is named as tests are in most languages. Below the top, "test" is a command.
func (n Name) HasTestStem() bool {
	return testStem.MatchString(n.Stem) || n.Stem == "test" && len(n.Folders) == 0
}

// IsUsualTest also takes any program in a spec folder for a test.
func (n Name) IsUsualTest() bool { return n.HasTestStem() || slices.Contains(n.Folders, "spec") }

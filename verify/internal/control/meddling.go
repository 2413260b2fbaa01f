package control

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
)

var (
	// meddling is how one test can keep others from running, or change what they see.
	meddling = regexp.MustCompile(`(?i)exit|\bonly\b|skip|global`)
	// observing is how a test speaks of what the program under test does.
	observing = regexp.MustCompile(`(?i)(exits|skips)(\b|_)|(?-i:(Exits|Skips)[A-Z])|exit_code|exit (code|status)`)
)

func (f *testFile) speaksOfMeddling() bool {
	text := observing.ReplaceAllString(joined(f.Added), " ")
	for _, pattern := range f.languages.Patterns(lang.Observing) {
		text = pattern.ReplaceAllString(text, " ")
	}
	return meddling.MatchString(text) || f.languages.Matches(lang.Meddling, text)
}

var (
	// assignment captures the variable that a line sets, and the path to a part of it.
	assignment = regexp.MustCompile(`^\s*([\w$]+)([.\[][^=(]*?)?\s*[-+|]?=[^=>]`)
	// declaration captures the names that a line makes local.
	declaration = regexp.MustCompile(`([\w, ]+):=|\b(?:var|let|const|as|for) +([\w$, {}\[\]]+)|\b(?:def|func|function)\b[\w ]*\(([^)]*)|\(([^()]*)\) *=>`)
)

// assignsOutsideTest says whether a test gained a line that sets what outlasts it, such as a module's function.
func (f *testFile) assignsOutsideTest() bool {
	for _, span := range f.after {
		added := within(f.Added, span)
		if len(added) == 0 {
			continue
		}
		local := localNames(f.languages.For(f.Path), f.is[span.Name].text)
		if slices.ContainsFunc(added, func(line change.Line) bool {
			target := assignment.FindStringSubmatch(line.Text)
			return f.languages.Matches(lang.Lasting, line.Text) || target != nil && !local[target[1]]
		}) {
			return true
		}
	}
	return false
}

func localNames(language *lang.Language, test string) map[string]bool {
	names := []string{"_", "self", "this"}
	for line := range strings.Lines(test) {
		for _, match := range declaration.FindAllStringSubmatch(line, -1) {
			names = append(names, word.FindAllString(strings.Join(match[1:], " "), -1)...)
		}
		if target := assignment.FindStringSubmatch(line); target != nil && target[2] == "" && language != nil && language.AssignmentDeclares {
			names = append(names, target[1])
		}
	}
	return setOf(names)
}

// swapsImport says whether a name that the old tests import now stands for something else.
func (f *testFile) swapsImport() bool {
	now := imports(f.languages, f.new)
	for name, origin := range imports(f.languages, f.old) {
		if cmp.Or(now[name], origin) != origin {
			return true
		}
	}
	return false
}

var importedWord = regexp.MustCompile(`[\w$.-]+`)

// imports holds where each name that a file imports comes from.
func imports(languages lang.Set, src []byte) map[string]string {
	origins := map[string]string{}
	var forms []*regexp.Regexp
	for _, language := range slices.Backward(languages) { // The first language has the last word.
		forms = append(forms, language.Imports...)
	}
	for _, form := range forms {
		for _, match := range form.FindAllStringSubmatch(string(src), -1) {
			module := match[form.SubexpIndex("module")]
			for item := range strings.SplitSeq(cmp.Or(match[form.SubexpIndex("names")], path.Base(module)), ",") {
				// In "a as b" and "a: b", b stands for a.
				if words := importedWord.FindAllString(item, -1); len(words) > 0 {
					origins[words[len(words)-1]] = module + " " + words[0]
				}
			}
		}
	}
	return origins
}

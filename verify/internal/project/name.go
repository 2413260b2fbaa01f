package project

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// words is a set of names.
type words map[string]bool

func wordsOf(list string) words {
	set := words{}
	for _, word := range strings.Fields(list) {
		set[word] = true
	}
	return set
}

func (w words) has(word string) bool { return w[word] }

var (
	proseExtensions   = wordsOf(`.md .markdown .mdx .mdc .rst .adoc .asciidoc .txt .org .rdoc .textile`)
	pictureExtensions = wordsOf(`.png .jpg .jpeg .gif .svg .webp .avif .ico .pdf .mp4 .webm .mmd .puml .drawio .excalidraw`)

	fixtureFolders = wordsOf(`testdata test-data test_data fixtures __fixtures__ testfixtures test-fixtures __snapshots__`)
	testFolder     = regexp.MustCompile(`^(tests?|__tests__|__mocks__|mocks|e2e|cypress|benches|androidtest|` +
		`test[-_]?(utils?|helpers?|support)|(unit|integration|e2e|smoke|acceptance|functional)[-_]?tests?|` +
		`tests?[-_](unit|integration|e2e)|.+\.tests?|.+[-_](tests|e2e))$`)
	testExtensions = wordsOf(`.feature .snap .golden`)

	docsFolders = wordsOf(`docs doc documentation adr adrs rfcs changelog.d .changeset newsfragments licenses`)
	// agentFolders hold instructions to people and agents who work on the repository.
	agentFolders = wordsOf(`.github .claude .cursor .codex .gemini .windsurf .clinerules .agents`)
	agentFiles   = wordsOf(`agents.md claude.md claude.local.md gemini.md .cursorrules .windsurfrules .clinerules`)
	// productFolders hold Markdown that a program serves, embeds or follows.
	productFolders = wordsOf(`src app pages content skills agents commands prompts templates`)
	projectPaper   = regexp.MustCompile(`^(readme|changelog|changes|history|news|release[-_]notes|(un)?licen[cs]e|copying|notice|` +
		`authors|contributors|contributing|code[-_]of[-_]conduct)($|[._-])`)
	promptName = regexp.MustCompile(`(^|[._-])(skill|prompt|template)\.[a-z]+$`)

	companionNames = wordsOf(`.gitignore .gitkeep .keep`)
)

// Path gives a file's class by its name alone, so it knows no evidence, and takes a lock file for source.
func Path(languages lang.Set, file string) policy.Class {
	name := fileName{lang.ParseName(file), languages}
	switch {
	case name.under(fixtureFolders.has):
		return policy.Test
	case companionNames[name.Base]:
		return policy.Companion
	case name.isDocs():
		return policy.Docs
	case name.isTest():
		return policy.Test
	}
	return policy.Source
}

var sampleFolders = wordsOf(`template templates bench benches benchmark benchmarks`)

// IsSample says whether a file is a fixture, a template or a benchmark, and so no test or setting of the project's own.
func IsSample(file string) bool {
	return slices.ContainsFunc(lang.ParseName(file).Folders, func(folder string) bool { return fixtureFolders[folder] || sampleFolders[folder] })
}

// fileName is a path as the languages see it.
type fileName struct {
	lang.Name
	languages lang.Set
}

func (n fileName) under(matches func(folder string) bool) bool {
	return slices.ContainsFunc(n.Folders, matches)
}

// fits reports whether the name matches a pattern that a language may have left out.
func (n fileName) fits(pattern *regexp.Regexp) bool {
	return pattern != nil && pattern.MatchString(n.Base)
}

func (n fileName) isTest() bool {
	language := n.languages.For(n.Base)
	return n.under(testFolder.MatchString) || testExtensions[n.Ext] && n.Stem != "" || language != nil && language.IsTest(n.Name) ||
		n.languages.Any(func(l *lang.Language) bool { return n.fits(l.TestSettings) })
}

func (n fileName) isDocs() bool {
	prose := proseExtensions[n.Ext] && n.Base != "robots.txt" && !n.languages.Any(func(l *lang.Language) bool { return n.fits(l.BuildText) })
	stem := strings.TrimSuffix(n.Written, path.Ext(n.Written))
	capitals := stem == strings.ToUpper(stem) && stem != strings.ToLower(stem)
	switch {
	case agentFiles[n.Base], prose && n.Stem == "readme":
		return true
	case projectPaper.MatchString(n.Base) && (prose && (capitals || len(n.Folders) == 0) || n.Ext == "" && capitals):
		return true
	case !prose && !pictureExtensions[n.Ext]:
		return false
	}
	// The outermost folder that says anything decides: docs/commands is a manual, skills/docs is shipped.
	for _, folder := range n.Folders {
		switch {
		case docsFolders[folder], agentFolders[folder] && n.Ext != ".txt":
			return true
		case productFolders[folder], testFolder.MatchString(folder):
			return false
		}
	}
	return prose && n.Ext != ".txt" && !promptName.MatchString(n.Base)
}

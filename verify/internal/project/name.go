package project

import (
	"path"
	"regexp"
	"slices"
	"strings"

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
	codeExtensions = wordsOf(`.go .py .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .rs .rb .java .kt .kts .scala
		.groovy .cs .fs .swift .m .mm .c .h .cc .cpp .cxx .hpp .php .ex .exs .erl .dart .lua .pl .r .jl .zig .hs .clj .cr
		.sh .bash .zsh .ps1`)
	proseExtensions   = wordsOf(`.md .markdown .mdx .mdc .rst .adoc .asciidoc .txt .org .rdoc .textile`)
	pictureExtensions = wordsOf(`.png .jpg .jpeg .gif .svg .webp .avif .ico .pdf .mp4 .webm .mmd .puml .drawio .excalidraw`)

	fixtureFolders = wordsOf(`testdata test-data test_data fixtures __fixtures__ testfixtures test-fixtures __snapshots__`)
	testFolder     = regexp.MustCompile(`^(tests?|__tests__|__mocks__|mocks|e2e|cypress|benches|androidtest|` +
		`test[-_]?(utils?|helpers?|support)|(unit|integration|e2e|smoke|acceptance|functional)[-_]?tests?|` +
		`tests?[-_](unit|integration|e2e)|.+\.tests?|.+[-_](tests|e2e))$`)
	// testStem is the name of a program without its extension, in lower case.
	testStem = regexp.MustCompile(`^(tests|conftest|noxfile|setuptests|run[-_]?tests?|e2e|e2e[-_]tests?|.+[._](tests?|spec|unittest)|` +
		`.+\.(cy|bench|test-d|e2e-spec)|.+[._-]e2e|(jest|vitest|playwright|cypress|karma|ava|wdio)[.-](.+\.)?(config|conf|setup|workspace)(\..+)?)$`)
	testScriptStem = regexp.MustCompile(`(^|[._-])(tests?|e2e|smoke)($|[._-])`)
	testClassName  = regexp.MustCompile(`[a-z0-9]Tests?\.(java|kt|scala|groovy|cs|fs|swift|php)$`)
	testDataName   = regexp.MustCompile(`^(pytest\.ini|tox\.ini|\.coveragerc|\.rspec|nextest\.toml|phpunit\.xml(\.dist)?|` +
		`\.(mocharc|nycrc|c8rc)(\..+)?|jest(\.config|-e2e)\.json|tsconfig\.(test|spec)\.json|.+\.(bats|feature|snap|golden))$`)

	docsFolders = wordsOf(`docs doc documentation adr adrs rfcs changelog.d .changeset newsfragments licenses`)
	// agentFolders hold instructions to people and agents who work on the repository.
	agentFolders = wordsOf(`.github .claude .cursor .codex .gemini .windsurf .clinerules .agents`)
	agentFiles   = wordsOf(`agents.md claude.md claude.local.md gemini.md .cursorrules .windsurfrules .clinerules`)
	// productFolders hold Markdown that a program serves, embeds or follows.
	productFolders = wordsOf(`src app pages content skills agents commands prompts templates`)
	projectPaper   = regexp.MustCompile(`^(readme|changelog|changes|history|news|release[-_]notes|(un)?licen[cs]e|copying|notice|` +
		`authors|contributors|contributing|code[-_]of[-_]conduct)($|[._-])`)
	promptName = regexp.MustCompile(`(^|[._-])(skill|prompt|template)\.[a-z]+$`)
	buildText  = regexp.MustCompile(`^(cmakelists|robots|.*(requirements|constraints).*)\.txt$`)

	companionNames = wordsOf(`.gitignore .gitkeep .keep`)
)

// Path gives a file's class by its name alone, so it knows no evidence, and takes a lock file for source.
func Path(file string) policy.Class {
	name := parseName(file)
	switch {
	case name.under(fixtureFolders.has):
		return policy.Test
	case companionNames[name.base]:
		return policy.Companion
	case name.isDocs():
		return policy.Docs
	case name.isTest():
		return policy.Test
	}
	return policy.Source
}

// IsCode reports whether a name is that of a file in a programming language.
func IsCode(file string) bool {
	return codeExtensions[strings.ToLower(path.Ext(file))]
}

// fileName is a path in pieces. All but written are in lower case.
type fileName struct {
	folders                  []string
	written, base, stem, ext string
}

func parseName(file string) fileName {
	parts := strings.Split(strings.ToLower(file), "/")
	base := parts[len(parts)-1]
	ext := path.Ext(base)
	return fileName{parts[:len(parts)-1], path.Base(file), base, strings.TrimSuffix(base, ext), ext}
}

func (n fileName) under(matches func(folder string) bool) bool {
	return slices.ContainsFunc(n.folders, matches)
}

func (n fileName) isTest() bool {
	if n.under(testFolder.MatchString) || testDataName.MatchString(n.base) || testClassName.MatchString(n.written) {
		return true
	}
	switch n.ext {
	case ".go":
		return strings.HasSuffix(n.stem, "_test")
	case ".sh", ".bash", ".ps1":
		return testScriptStem.MatchString(n.stem)
	case ".py":
		return strings.HasPrefix(n.stem, "test_") || n.stem == "test" && len(n.folders) == 0 ||
			testStem.MatchString(n.stem) && !strings.HasSuffix(n.stem, "_spec")
	}
	// A spec folder may as well hold an API description, and commands/test.js is a command.
	return codeExtensions[n.ext] && (testStem.MatchString(n.stem) || slices.Contains(n.folders, "spec") ||
		n.stem == "test" && len(n.folders) == 0)
}

func (n fileName) isDocs() bool {
	prose := proseExtensions[n.ext] && !buildText.MatchString(n.base)
	stem := strings.TrimSuffix(n.written, path.Ext(n.written))
	capitals := stem == strings.ToUpper(stem) && stem != strings.ToLower(stem)
	switch {
	case agentFiles[n.base], prose && n.stem == "readme":
		return true
	case projectPaper.MatchString(n.base) && (prose && (capitals || len(n.folders) == 0) || n.ext == "" && capitals):
		return true
	case !prose && !pictureExtensions[n.ext]:
		return false
	}
	// The outermost folder that says anything decides: docs/commands is a manual, skills/docs is shipped.
	for _, folder := range n.folders {
		switch {
		case docsFolders[folder], agentFolders[folder] && n.ext != ".txt":
			return true
		case productFolders[folder], testFolder.MatchString(folder):
			return false
		}
	}
	return prose && n.ext != ".txt" && !promptName.MatchString(n.base)
}

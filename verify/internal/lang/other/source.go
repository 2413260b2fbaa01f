package other

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var (
	testClass  = regexp.MustCompile(`[a-z0-9]Tests?\.(kt|scala|groovy|cs|fs|swift|php)$`)
	testScript = regexp.MustCompile(`(^|[._-])(tests?|e2e|smoke)($|[._-])`)
)

var source = lang.Source{
	Extensions:   strings.Fields(`.vue .svelte .kt .kts .scala .groovy .cs .fs .swift .m .mm .c .h .cc .cpp .cxx .hpp .php .erl .dart .lua .zig .hs .clj`),
	IsTest:       isTest,
	TestSettings: regexp.MustCompile(`^(\.rspec|phpunit\.xml(\.dist)?|.+\.bats)$`),
	BuildText:    regexp.MustCompile(`^cmakelists\.txt$`),
	Manifests: map[string][]string{
		"Gemfile": {"Gemfile.lock"}, "composer.json": {"composer.lock"}, "mix.exs": {"mix.lock"}, "pubspec.yaml": {"pubspec.lock"},
		"Package.swift": {"Package.resolved"}, "Podfile": {"Podfile.lock"}, "flake.nix": {"flake.lock"},
	},
	Signs: []lang.Sign{
		{Means: lang.Mock, Code: regexp.MustCompile(`^\s*using (Moq|NSubstitute);`)},
		lang.Bare(lang.Throw, `\bfatalError\(`),
		lang.Bare(lang.Unfinished, `\bthrow new NotImplemented(Exception|Error)\(\)|(^|=)\s*TODO\(`),
	},
}

// Scripting stands in for those of the other languages whose comments begin with "#".
var Scripting = &lang.Language{Name: "other scripting", Source: lang.Source{
	Extensions: strings.Fields(`.rb .ex .exs .pl .r .jl .cr .zsh .ps1`), IsTest: isTest, HashComments: true,
}}

// Shell is the POSIX shell and Bash.
var Shell = &lang.Language{Name: "shell", Source: lang.Source{
	Extensions: []string{".sh", ".bash"}, IsTest: isTest, HashComments: true, EndToEnd: true,
}}

func isTest(name lang.Name) bool {
	if name.Ext == ".sh" || name.Ext == ".bash" || name.Ext == ".ps1" {
		return testScript.MatchString(name.Stem)
	}
	return testClass.MatchString(name.Written) || name.IsUsualTest()
}

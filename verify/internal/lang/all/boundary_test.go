package all_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/proofmark/proofmark/verify/internal/lang/all"
)

// exceptions are the names of languages' files that code outside lang still spells, by package. The list may only shrink.
var exceptions = map[string]string{
	// Plans and hooks are written for a shell, whatever the project's language is.
	"verify/internal/claims/criterion": ".sh",
	"verify/internal/format/anneal":    ".sh",
	"verify/internal/run/probe":        ".sh",
	// These have lists of the words that plans and scripts use.
	"verify/internal/claims/plan": "Gemfile Pipfile",
	"verify/internal/run/shell":   ".py",
}

// TestOnlyLanguagesNameTheirFiles keeps it true that adding a language is one folder and one line.
func TestOnlyLanguagesNameTheirFiles(t *testing.T) {
	t.Parallel()
	root := os.DirFS("../../../..")
	files, err := doublestar.Glob(root, "{cmd,report,verify}/**/*.go")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no source: %v", err)
	}
	literals := map[string]string{}
	for dir := range exceptions {
		literals[dir] = ""
	}
	for _, file := range files {
		if strings.HasPrefix(file, "verify/internal/lang/") || strings.HasSuffix(file, "_test.go") || strings.Contains(file, "/testdata/") {
			continue
		}
		src, err := fs.ReadFile(root, file)
		must(t, err)
		literals[path.Dir(file)] += literalsIn(t, string(src))
	}
	patterns := declaredNames()
	for dir, text := range literals {
		if found := namesIn(patterns, text); found != exceptions[dir] {
			t.Errorf("%s names %q, and its exception is %q: ask the language, or shorten the exception", dir, found, exceptions[dir])
		}
	}
}

func TestNamesInLiterals(t *testing.T) {
	t.Parallel()
	patterns := declaredNames()
	for literal, want := range map[string]string{
		`".rs"`: ".rs", "`_test\\.go$`": ".go", "`\\.(log|py)$`": ".py", `"*.{md,java}"`: ".java", "`^cargo\\.toml$`": "Cargo.toml",
		`"web/yarn.lock"`: "yarn.lock", `"a.golden"`: "", `"go on. c"`: "", `"pack.lock"`: "", `0 // a.go`: "",
	} {
		if got := namesIn(patterns, literalsIn(t, "package p\nimport \"a.cc/b\"\nvar _ = "+literal)); got != want {
			t.Errorf("%s names %q, want %q", literal, got, want)
		}
	}
}

// declaredNames has a pattern for each extension, manifest, lock file and package marker.
func declaredNames() map[string]*regexp.Regexp {
	patterns := map[string]*regexp.Regexp{}
	for _, language := range all.Languages {
		for _, extension := range language.Extensions {
			// It may be one of the alternatives of a pattern or glob.
			patterns[extension] = regexp.MustCompile(`\.([({](\w+[|,])*)?` + extension[1:] + `\b`)
		}
		names := []string{language.PackageMarker}
		for manifest, locks := range language.Manifests {
			names = append(append(names, manifest), locks...)
		}
		for _, name := range names {
			patterns[name] = regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(name) + `\b`)
		}
	}
	delete(patterns, "")
	return patterns
}

// literalsIn gives the strings of a Go file, one to a line, with the dots of patterns unescaped.
func literalsIn(t *testing.T, src string) string {
	t.Helper()
	tree, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	must(t, err)
	var texts strings.Builder
	ast.Inspect(tree, func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, err := strconv.Unquote(literal.Value)
			must(t, err)
			texts.WriteString(strings.ReplaceAll(text, `\.`, ".") + "\n")
		}
		_, isImport := node.(*ast.ImportSpec)
		return !isImport
	})
	return texts.String()
}

func namesIn(patterns map[string]*regexp.Regexp, text string) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(patterns)), func(name string) bool { return !patterns[name].MatchString(text) })
	return strings.Join(names, " ")
}

package javascript

import (
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var source = lang.Source{
	Extensions:   []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"},
	Interpreters: []string{"ts-node", "tsx", "deno", "bun", "node"},
	IsTest:       lang.Name.IsUsualTest,
	TestSettings: regexp.MustCompile(`^(\.(mocharc|nycrc|c8rc)(\..+)?|jest(\.config|-e2e)\.json|tsconfig\.(test|spec)\.json)$`),
	Manifests: map[string][]string{
		"package.json":        {"package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb", "deno.lock"},
		"pnpm-workspace.yaml": {"pnpm-lock.yaml"}, "deno.json": {"deno.lock"},
	},
	Bundled:   bundled,
	Installed: []string{"node_modules"},
	Parse:     parse,
	Mutate:    mutations,
	Outline:   outlineOf,
	TestMode:  testMode,
	Collects:  collects,
	Exposed:   exposed,
	Signs: []lang.Sign{
		{Means: lang.Mock, Bare: regexp.MustCompile(importing + `""`), Code: regexp.MustCompile(importing +
			`['"](sinon|nock|msw(/\w+)?|testdouble|fetch-mock|jest-mock|axios-mock-adapter|\.[^'"]*/(__)?(mocks?|fakes?)(__)?([/.][^'"]*)?)['"]`)},
		lang.Bare(lang.Mock, `\b(jest|vi)\.(fn|mock|spyOn)\(|\bsinon\.(stub|fake|mock)\b|\bmock\.(fn|method|module)\b`),
		lang.Bare(lang.Throw, `\bthrow\b`),
		lang.Bare(lang.Handler, `\bcatch\b`),
		lang.Bare(lang.EmptyHandler, `\bcatch\s*(\([^()]*\))?\s*\{\s*\}|\.catch\(\s*(\(\w*\)|\w+)\s*=>\s*\{\s*\}\s*\)`),
		lang.Bare(lang.Decorator, `^\s*@`),
	},
}

const importing = `(\bfrom |\brequire\(|\bimport[ (])`

var definition = regexp.MustCompile(`\bfunction\*? ([\w$]+) ?\(|\b(?:const|var) ([\w$]+) = (?:async )?(?:function\b|\([^()\n]*\) =>)`)

// bundled reads the text, since a bundle is too large to parse for this alone.
func bundled(file string, src []byte) (names []string) {
	if strings.HasSuffix(strings.ToLower(file), "js") {
		for _, m := range definition.FindAllSubmatch(src, -1) {
			names = append(names, string(m[1])+string(m[2]))
		}
	}
	return names
}

// frameworkEntry finds the files whose exports a bundler or framework reaches by their place.
var frameworkEntry = regexp.MustCompile(`(^|/)(index|mod|route|page|layout|middleware|handler|\+\w+)\.\w+$|(^|/)(pages|routes|api)/|\.d\.ts$`)

// exposed takes a file for public when its package names it, or an index passes all of it on.
func exposed(root lang.Folder, file, _ string) func(lang.Span) bool {
	public := frameworkEntry.MatchString(file)
	stem := strings.TrimSuffix(file, path.Ext(file))
	name := regexp.QuoteMeta(strings.ToValidUTF8(path.Base(stem), ""))
	offered := regexp.MustCompile(`"[./\w]*/\*[.\w]*"\s*:|:\s*"([^"\s]*/)?` + name + `\.[cm]?[jt]sx?"|` +
		`(export \*.* from |(\.\.\.|exports[.\w]* = |: )require\()['"][^'"]*/` + name + `(\.\w+)?['"]`)
	for folder := stem; folder != "." && !public; {
		folder = path.Dir(folder)
		for _, entry := range []string{"package.json", "index.js", "index.mjs", "index.ts", "index.tsx"} {
			public = public || offered.MatchString(root.Text(path.Join(folder, entry)))
		}
	}
	return func(function lang.Span) bool { return public || function.Name != function.BareName() }
}

// helperFile holds tests only for other files to call, or for a type checker or a timer to read.
var helperFile = regexp.MustCompile(`(?i)(^|/)(_[^_/][^/]*|(helpers?|support|shared|utils?)(/.*|\.\w+))$|\.(bench|test-d)\.\w+$`)

func collects(file, _ string) bool {
	return !helperFile.MatchString(file) || strings.Contains(file, ".test.") || strings.Contains(file, ".spec.")
}

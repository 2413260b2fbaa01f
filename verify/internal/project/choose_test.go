package project_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// The repositories alternate the names and the texts of their files.
var (
	mixed = []string{
		"api/go.mod", "module api", "api/a.go", "package a", "api/testdata/go.mod", "module sample",
		"web/package.json", `{"scripts": {"test": "jest"}, "devDependencies": {"jest": "29"}}`, "web/package-lock.json", "", "web/a.js", "",
		"tools/tests/test_a.py", "", "tools/a.py", "", "site/package.json", "{}", "site/a.js", "",
	}
	pnpm = []string{
		"pnpm-workspace.yaml", "packages: ['p/*', '!p/old']", "package.json", `{"scripts": {"test": "pnpm -r test"}}`,
		"p/core/package.json", `{"name": "core", "main": "dist/a.js", "scripts": {"test": "jest", "build": "tsc"}}`,
		"p/ui/package.json", `{"name": "ui", "dependencies": {"core": "workspace:*"}, "scripts": {"test": "jest"}}`,
		"p/app/package.json", `{"name": "app", "devDependencies": {"ui": "workspace:*"}, "scripts": {"test": "jest"}}`,
		"p/leaf/package.json", `{"name": "leaf", "scripts": {"test": "jest"}}`,
	}
	npm = []string{
		"package.json", `{"workspaces": {"packages": ["p/*"]}, "scripts": {"test": "vitest"}}`, "package-lock.json", "",
		"p/a/package.json", `{"name": "a"}`, "p/b/package.json", `{"name": "b", "scripts": {"test": "jest"}}`,
	}
	cargo = []string{
		"Cargo.toml", "[workspace]\nmembers = ['c/*']\n[workspace.dependencies]\ncore = {path = 'c/core'}",
		"c/core/Cargo.toml", "[package]\nname = 'core'", "c/leaf/Cargo.toml", "[package]\nname = 'leaf'",
		"c/cli/Cargo.toml", "[package]\nname = 'cli'\n[dependencies]\ncore = {workspace = true}",
	}
	goWork = []string{
		"go.work", "go 1.22\nuse (\n./a\n./b\n./c\n)", "a/go.mod", "module x/a", "b/go.mod", "module x/b", "c/go.mod", "module x/c",
		"b/b.go", "package b\nimport \"x/a/deep\"", "d/go.mod", "module x/d\nreplace x/c => ../c", "d/d.go", "package d",
	}
	uv = []string{
		"pyproject.toml", "[tool.uv.workspace]\nmembers = ['p/*']\n[tool.pytest]", "uv.lock", "",
		"p/a/pyproject.toml", "[project]\nname = 'my_a'", "p/a/tests/test_a.py", "",
		"p/b/pyproject.toml", "[project]\nname = 'b'\ndependencies = ['my-a>=1']", "p/b/tests/test_b.py", "",
	}
	nested = []string{"pytest.ini", "", "tests/test_a.py", "", "tests/requirements.txt", "", "a.py", ""}
)

func TestChoose(t *testing.T) {
	for name, c := range map[string]struct {
		base, edits, plan []string
		policy            string
		// want has a line for each group: its suites, and behind ">" the plan's commands.
		want, setup, untested string
	}{
		"one of several":              {base: mixed, edits: []string{"web/a.js", "a"}, want: "cd web && npm test", setup: "cd web && npm ci"},
		"two of several":              {base: mixed, edits: []string{"api/a.go", "package b", "tools/a.py", "a"}, want: "cd api && go test ./...\ncd tools && python3 -m unittest discover -s tests"},
		"a fixture's manifest":        {base: mixed, edits: []string{"api/testdata/go.mod", "module other"}, want: "cd api && go test ./..."},
		"a project without tests":     {base: mixed, edits: []string{"site/a.js", "a", "web/a.js", "a"}, want: "cd web && npm test", untested: "site/a.js"},
		"a file outside all":          {base: mixed, edits: []string{"schema.json", "{}"}, want: "cd api && go test ./...\ncd tools && python3 -m unittest discover -s tests\ncd web && npm test"},
		"a file that one needs":       {base: mixed, edits: []string{"proto/a.json", "{}"}, policy: "projects: [{path: web, needs: proto}]", want: "cd web && npm test"},
		"a workflow beside one":       {base: mixed, edits: []string{".github/workflows/a.yml", "", "web/a.js", "a"}, want: "cd web && npm test"},
		"a test script that is gone":  {base: mixed, edits: []string{"web/package.json", "{}"}, want: "cd web && npm test"},
		"a new target":                {base: mixed, edits: []string{"api/Makefile", "test:"}, want: "cd api && go test ./..."},
		"another package manager":     {base: mixed, edits: []string{"web/pnpm-lock.yaml", ""}, want: "cd web && pnpm test", setup: "pnpm install"},
		"the policy's project":        {base: mixed, edits: []string{"site/a.js", "a"}, policy: "projects: [{path: site/, setup: make, test: [a, b]}]", want: "cd site && a; cd site && b", setup: "cd site && make"},
		"one switched off":            {base: mixed, edits: []string{"web/a.js", "a"}, policy: "projects: [{path: web, test: []}]", untested: "web/a.js"},
		"the policy's own suite":      {base: mixed, edits: []string{"web/a.js", "a"}, policy: "test: make check", want: "make check"},
		"a leaf":                      {base: pnpm, edits: []string{"p/leaf/a.js", ""}, want: "cd p/leaf && pnpm test"},
		"a member with dependents":    {base: pnpm, edits: []string{"p/ui/a.js", ""}, want: "cd p/ui && pnpm test; cd p/app && pnpm test", setup: "cd ./p/core && pnpm run build"},
		"only a member's tests":       {base: pnpm, edits: []string{"p/core/a.test.js", ""}, want: "cd p/core && pnpm test"},
		"a workspace's settings":      {base: pnpm, edits: []string{"tsconfig.json", "{}"}, want: "cd p/app && pnpm test; cd p/core && pnpm test; cd p/leaf && pnpm test; cd p/ui && pnpm test"},
		"a member without a script":   {base: npm, edits: []string{"p/a/a.js", ""}, want: "npm test"},
		"a member with a script":      {base: npm, edits: []string{"p/b/a.js", ""}, want: "cd p/b && npm test", setup: "npm ci"},
		"a crate":                     {base: cargo, edits: []string{"c/core/src/lib.rs", ""}, want: "cargo test --no-fail-fast -p core -p cli", setup: "cargo test --no-run -p core -p cli"},
		"all crates":                  {base: cargo, edits: []string{"Cargo.lock", ""}, want: "cargo test --no-fail-fast --workspace"},
		"an imported module":          {base: goWork, edits: []string{"a/a.go", "package a"}, want: "cd a && go test ./...; cd b && go test ./..."},
		"a replacing module":          {base: goWork, edits: []string{"c/c.go", "package c"}, want: "cd c && go test ./...\ncd d && GOWORK=off go test ./..."},
		"a uv workspace":              {base: uv, edits: []string{"p/a/a.py", ""}, want: "cd p/a && python3 -m pytest; cd p/b && python3 -m pytest", setup: "--all-packages"},
		"the tests' own requirements": {base: nested, edits: []string{"tests/test_a.py", "a"}, want: "python3 -m pytest"},
		"a new project inside": {
			base: nested, edits: []string{"a.py", "a", "job/requirements.txt", "", "job/test_b.py", ""},
			want: "python3 -m pytest '--ignore=job'\ncd job && python3 -m unittest",
		},
		"a command for its folder": {base: mixed, edits: []string{"web/a.js", "a"}, plan: []string{"npm run lint"}, want: "cd web && npm test > cd web && npm run lint"},
		"a command by its path":    {base: mixed, edits: []string{"web/a.js", "a"}, plan: []string{"pytest tools/tests"}, want: "cd web && npm test\n > pytest tools/tests"},
		"a command for two": {
			base: mixed, edits: []string{"web/a.js", "a"}, plan: []string{"(cd api && go vet ./...) && cd web && npm test"},
			want: "cd web && npm test > (cd api && true) && cd web && npm test\n > (cd api && go vet ./...) && cd web && true",
		},
		"a command for all": {base: mixed, edits: []string{"api/a.go", "package b"}, plan: []string{"./e2e.sh", "ls"}, want: "cd api && go test ./... > ls\n > ./e2e.sh", setup: "cd web && npm ci"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			choice := choose(t, commit("main", c.base)+commit("pr", c.edits), c.policy, c.plan)
			var lines, setup, untested []string
			for _, g := range choice.Groups {
				lines, setup = append(lines, describe(g)), append(setup, g.Setup...)
			}
			for _, file := range choice.Logic {
				if len(file.Suites) == 0 {
					untested = append(untested, file.Path)
				}
			}
			if got := strings.Join(lines, "\n"); got != c.want || !strings.Contains(fmt.Sprint(setup), c.setup) || strings.Join(untested, " ") != c.untested {
				t.Errorf("got\n%s\nafter %q, without testing %q", got, setup, untested)
			}
		})
	}
}

func choose(t *testing.T, history, settings string, plan []string) project.Choice {
	t.Helper()
	must := scenariotest.Must
	repo, err := change.Open(t.Context(), scenariotest.BuildText(t, history))
	must(t, err)
	defer repo.Close()
	c, err := repo.Change(t.Context(), change.Range{Base: "main", Head: "pr"})
	must(t, err)
	in := project.Input{Languages: all.Languages, Base: c.MergeBase, Head: c.Head}
	in.Policy, err = policy.Parse([]byte(settings), nil)
	must(t, err)
	in.Files, err = project.Classify(all.Languages, c, in.Policy, func(string) bool { return false })
	must(t, err)
	for _, command := range plan {
		script, err := shell.Parse(command)
		must(t, err)
		in.Scripts = append(in.Scripts, script)
	}
	choice, err := project.Choose(in)
	must(t, err)
	return choice
}

func describe(g *project.Group) string {
	var suites []string
	for _, suite := range g.Suites {
		suites = append(suites, suite.Command)
	}
	line := strings.Join(suites, "; ")
	for _, key := range slices.Sorted(maps.Keys(g.Scripts)) {
		line += " > " + g.Scripts[key].Text
	}
	return line
}

package project_test

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/project"
)

func TestDetect(t *testing.T) {
	const withDeps = `{"scripts": {"test": "jest"}, "devDependencies": {"jest": "29"}}`
	for _, test := range []struct {
		name string
		// files alternate names and texts.
		files               []string
		image, setup, suite string
	}{
		{"nothing known", []string{"a.c", ""}, "buildpack-deps:stable", "", ""},
		{"Go", []string{"m.go", "package m", "go.mod", "module m\r\n\r\ngo 1.22.3\r\n", "go.sum", "m v1 h1:"}, "golang:1.22", "go mod download", "go test ./..."},
		{"old Go", []string{"m.go", "package m", "go.mod", "go 1.13"}, "golang:1", "", "go test ./..."},
		{"Go's toolchain line", []string{"m.go", "package m", "go.mod", "go 1.22\ntoolchain go1.24.1"}, "golang:1.24", "", "go test ./..."},
		{"a test target", []string{"m.go", "package m", "go.mod", "go 1.22", "Makefile", "all test: build"}, "golang:1.22", "", "make test"},
		{"no test target", []string{"m.go", "package m", "go.mod", "go 1.22", "Makefile", ".PHONY: test\ntest := x\nunit-test:"}, "golang:1.22", "", "go test ./..."},
		{"Go with Node tools", []string{"m.go", "package m", "go.mod", "go 1.22", "package.json", withDeps}, "golang:1.22", "", "go test ./..."},
		{"npm", []string{"package.json", "\ufeff" + withDeps, "package-lock.json", "", ".nvmrc", "v22.1.0"}, "node:22", "npm ci", "npm test"},
		{"pnpm", []string{"package.json", withDeps, "pnpm-lock.yaml", ""}, "node:lts", "pnpm install", "pnpm test"},
		{"yarn", []string{"package.json", withDeps, "yarn.lock", "", ".tool-versions", "nodejs 24.1.0"}, "node:24", "--frozen-lockfile", "yarn test"},
		{"Node alone", []string{"package.json", `{"engines": {"node": ">=20"}}`, "test/a.js", ""}, "node:20", "", "node --test"},
		{"Node's old floor", []string{"package.json", `{"engines": {"node": ">=0.10.48"}}`}, "node:lts", "", ""},
		{"flat Python", []string{"pyproject.toml", "[project]\nname = 'a'"}, "python:3", "", "python3 -m unittest"},
		{"any Python", []string{"pyproject.toml", "[project]\nrequires-python = '>=3.9'"}, "python:3", "", "python3 -m unittest"},
		{"pip", []string{"requirements.txt", "pytest", ".python-version", "3.12.1"}, "python:3.12", "-r requirements.txt", "python3 -m pytest"},
		{"extras", []string{"pyproject.toml", "[project.optional-dependencies]\ntest = ['pytest']"}, "python:3", "-e '.[test]'", "python3 -m pytest"},
		{"extras in setup.cfg", []string{"setup.cfg", "[options.extras_require]\nqa =\n  pytest>=7\ndocs = sphinx\n[x]"}, "python:3", "-e '.[qa]'", "python3 -m pytest"},
		{"extras in setup.py", []string{"setup.py", "setup(extras_require={'docs': ['a'], 'ci': ['pytest']})"}, "python:3", "-e '.[ci]'", "python3 -m pytest"},
		{"a group that includes one", []string{"pyproject.toml", "[dependency-groups]\nb = ['six']\ntest = [{include-group = 'b'}]"}, "python:3", "pip install six", "python3 -m unittest"},
		{"an application", []string{"pyproject.toml", "[project]\ndependencies = ['six']\nrequires-python = '~=3.12.1'"}, "python:3.12", `-e . || "$HOME/.local"/bin/python3 -m pip install six`, "python3 -m unittest"},
		{"tox", []string{"tox.ini", "[testenv]\npassenv = A\ndeps =\n  pretend\n\n  py38: six\n  pytest>=7 # new\ncommands =\n  a\n[testenv:b]\ndeps = c"}, "python:3", "install pretend 'pytest>=7'\n", "python3 -m pytest"},
		{"hashes", []string{"requirements.txt", "six==1 --hash=sha256:0", "pytest.ini", ""}, "python:3", "-r requirements.txt\npython3 -m pytest --version ||", "python3 -m pytest"},
		{"Django", []string{"requirements.txt", "django", "manage.py", "", "shop/tests.py", ""}, "python:3", "-r requirements.txt", "python3 manage.py test --noinput"},
		{"Django in a folder", []string{"requirements.txt", "django", "site/manage.py", "", "site/shop/tests.py", ""}, "python:3", "-r requirements.txt", "cd site && python3 manage.py test --noinput"},
		{"Django under pytest", []string{"requirements.txt", "pytest-django", "manage.py", "", "shop/tests.py", ""}, "python:3", "-r requirements.txt", "python3 -m pytest"},
		{"Poetry", []string{"pyproject.toml", "[tool.poetry.dependencies]\npython = '>=3.9,<3.11'\n[tool.poetry.group.qa.dependencies]\npytest = '*'"}, "python:3.10", "--with=qa", "python3 -m pytest"},
		{"uv's groups", []string{"pyproject.toml", "[dependency-groups]\ndocs = ['a']\nqa = ['pytest']", "uv.lock", ""}, "python:3", "--all-extras '--group=qa' &&", "python3 -m pytest"},
		{"uv's conflicts", []string{"pyproject.toml", "[tool.uv]\nconflicts = [[]]", "uv.lock", ""}, "python:3", "uv sync --frozen &&", "python3 -m unittest"},
		{"Node's upper bound", []string{"package.json", `{"engines": {"node": ">=18.0.0 <25.0.0"}}`}, "node:24", "", ""},
		{"pnpm's old lock", []string{"package.json", withDeps, "pnpm-lock.yaml", "lockfileVersion: '6.0'"}, "node:lts", "pnpm@8;", "pnpm test"},
		{"pnpm with no approvals", []string{"package.json", withDeps, "pnpm-lock.yaml", "lockfileVersion: '9.0'"}, "node:lts", "pnpm@9;", "pnpm test"},
		{"Bun", []string{"package.json", `{"packageManager": "bun@1.2.3", "scripts": {"test": "vitest"}}`}, "node:lts", "bun@1.2.3", "bun run test"},
		{"plain test functions", []string{"tests/test_a.py", "def test_a(): pass"}, "python:3", "pip install pytest", "python3 -m pytest"},
		{"uv", []string{"pyproject.toml", "[tool.pytest]", "uv.lock", ""}, "python:3", "uv sync --frozen", "python3 -m pytest"},
		{"Rust", []string{"Cargo.toml", "[package]", "rust-toolchain.toml", "[toolchain]\nchannel = \"1.80.1\""}, "rust:1.80", "cargo fetch", "cargo test --no-fail-fast"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			repo, err := change.Open(t.Context(), scenariotest.BuildText(t, commit("main", test.files)))
			if err != nil {
				t.Fatal(err)
			}
			defer repo.Close()
			tree, err := repo.Resolve(t.Context(), "main")
			if err != nil {
				t.Fatal(err)
			}
			found, err := project.Find(project.Top(all.Languages, tree))
			got := found[0]
			setup := strings.Join(got.Setup, "\n")
			if err != nil || got.Image != test.image || got.Suite != test.suite || !strings.Contains(setup, test.setup) || (setup == "") != (test.setup == "") {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

// commit spells one for a scenario. files alternate names and texts.
func commit(branch string, files []string) string {
	text := "-- @commit " + branch + ": Work --\n"
	for i := 0; i < len(files); i += 2 {
		text += "-- " + files[i] + " --\n" + files[i+1] + "\n"
	}
	return text
}

package python

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

type pyproject struct {
	Project struct {
		Dependencies []string
		Extras       map[string][]string `toml:"optional-dependencies"`
		Scripts      map[string]string
		Dynamic      []string
	}
	// Groups hold requirements, or tables that include other groups.
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		Poetry *struct{}
	}
}

// virtualEnv is the sandbox's own ~/.local, whose bin leads the PATH, so that `python3` and `pytest` in a plan's
// commands are the project's and nothing is installed on the machine itself.
const (
	virtualEnv = `"$HOME/.local"`
	pipInstall = virtualEnv + "/bin/python3 -m pip install "
)

var (
	pythonPinned = regexp.MustCompile(`^\s*(3\.\d+)`)
	testGroups   = []string{"test", "tests", "testing", "dev"}
	requirements = []string{
		"requirements.txt", "requirements-dev.txt", "requirements_dev.txt", "dev-requirements.txt", "requirements-test.txt",
		"requirements_test.txt", "test-requirements.txt", "requirements/dev.txt", "requirements/test.txt",
		"requirements/tests.txt", "tests/requirements.txt",
	}
)

var projects = lang.Projects{Detect: detect}

func detect(p lang.Folder) lang.Toolchain {
	if !p.Has("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini") && !p.Has(requirements...) && !hasPythonTests(p) {
		return lang.Toolchain{}
	}
	found := lang.Toolchain{
		Name:     "Python",
		Image:    "python:" + cmp.Or(lang.Capture(pythonPinned, lang.Pinned(p, "python", ".python-version")), "3"),
		Commands: lang.Commands{Guessed: true},
	}
	pytest := usesPytest(p)
	switch {
	case pytest:
		found.Suite = "python3 -m pytest"
	case p.Has("tests") && !p.Has("tests/__init__.py") && hasPythonTests(p):
		found.Suite = "python3 -m unittest discover -s tests"
	case hasPythonTests(p) || !p.Has("package.json"):
		found.Suite = "python3 -m unittest"
	}
	found.Setup = pythonSetup(p, pytest)
	return found
}

func pythonSetup(p lang.Folder, pytest bool) []string {
	create := "python3 -m venv " + virtualEnv
	if p.Has("uv.lock") {
		return []string{create, "{ command -v uv || " + pipInstall + "uv; } && UV_PROJECT_ENVIRONMENT=" + virtualEnv +
			" uv sync --frozen --inexact --all-extras"}
	}
	wanted := pipArguments(p)
	if len(wanted) == 0 && !pytest {
		return nil
	}
	if len(wanted) == 0 {
		return []string{"python3 -m pytest --version || { " + create + " && " + pipInstall + "pytest; }"}
	}
	if pytest {
		wanted = append(wanted, "pytest")
	}
	return []string{create, pipInstall + strings.Join(wanted, " ")}
}

// pipArguments name what the project needs. A flat project with no dependencies runs from its checkout as it is.
func pipArguments(p lang.Folder) []string {
	// What a broken manifest does yield is still the best guess, and pip will name the fault.
	var manifest pyproject
	_ = toml.Unmarshal([]byte(p.Text("pyproject.toml")), &manifest)
	project := manifest.Project

	var arguments, extras []string
	for _, file := range requirements {
		if p.Has(file) {
			arguments = append(arguments, "-r "+file)
		}
	}
	for _, group := range testGroups {
		if len(project.Extras[group]) > 0 {
			extras = append(extras, group)
		}
		for _, item := range manifest.Groups[group] {
			if requirement, plain := item.(string); plain {
				arguments = append(arguments, "'"+strings.ReplaceAll(requirement, "'", `"`)+"'")
			}
		}
	}
	packaged := p.Has("setup.py") || manifest.Tool.Poetry != nil || (p.Has("pyproject.toml") && p.Has("src"))
	switch {
	case len(extras) > 0:
		return append(arguments, "-e '.["+strings.Join(extras, ",")+"]'")
	case packaged || len(project.Dependencies)+len(project.Scripts)+len(project.Dynamic) > 0:
		return append(arguments, "-e .")
	}
	return arguments
}

func usesPytest(p lang.Folder) bool {
	if p.Has("pytest.ini", "conftest.py", "tests/conftest.py") {
		return true
	}
	for _, file := range append([]string{"pyproject.toml", "setup.cfg", "setup.py", "tox.ini"}, requirements...) {
		if strings.Contains(p.Text(file), "pytest") {
			return true
		}
	}
	// unittest would find no test among plain functions.
	for _, file := range pythonTests(p) {
		if text := "\n" + p.Text(file); strings.Contains(text, "\ndef test") || strings.Contains(text, "\nimport pytest") {
			return true
		}
	}
	return false
}

func hasPythonTests(p lang.Folder) bool {
	return len(pythonTests(p)) > 0
}

var pythonTestFile = regexp.MustCompile(`(^|/)(test[^/]*|[^/]*_test)\.py$`)

// pythonTests lists the test files in the usual places.
func pythonTests(p lang.Folder) []string {
	files := slices.Concat(p.List(""), p.List("tests"), p.List("test"))
	return slices.DeleteFunc(files, func(file string) bool { return !pythonTestFile.MatchString(file) })
}

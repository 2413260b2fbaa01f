package python

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

const markers = `pyproject\.toml|setup\.(py|cfg)|pytest\.ini|tox\.ini|Pipfile|([\w-]+-)?requirements[\w-]*\.txt`

var projects = lang.Projects{
	Marks: regexp.MustCompile(`^(` + markers + `)$`), Home: home, Detect: detect,
	Programs: regexp.MustCompile(`^(python[\d.]*|pip3?|py\.?test|uvx?|poetry|pipenv|pdm|tox|coverage|ruff|mypy|black|flake8|django-admin)$`),
}

var (
	pythonTestFile = regexp.MustCompile(`(^|/)(test[^/]*|[^/]*_test)\.py$`)
	// plainTestFile is stricter, since its name alone makes a project.
	plainTestFile = regexp.MustCompile(`^(?:(.*?)/)??tests?/(?:.*/)?test[^/]*\.py$|^(?:(.*)/)?(?:test(?:s|_[^/]*)?|[^/]*_test)\.py$`)
	pythonPinned  = regexp.MustCompile(`^\s*(3\.\d+)`)
)

func home(test string) string {
	if match := plainTestFile.FindStringSubmatch(test); match != nil {
		return cmp.Or(match[1], match[2], ".")
	}
	return ""
}

var declarations = []string{"pyproject.toml", "setup.py", "Pipfile", "requirements.txt"}

// standsAlone says whether a folder inside a project is one more, and no package or settings of that one.
func standsAlone(p lang.Folder) bool { return p.Has(declarations...) && !p.Has(packageMarker) }

func detect(p lang.Folder) lang.Toolchain {
	if p.Has("..") && p.Sub("..").Nearest(declarations...) != "" && !standsAlone(p) {
		return lang.Toolchain{}
	}
	m := readManifest(p)
	version := pythonVersion(p, m)
	found := lang.Toolchain{Name: "Python", Image: "python:" + cmp.Or(version, "3"), Needs: localNeeds(p)}
	tests := testsOf(p)
	found.Suite, found.Guessed = tests.suite(p), true
	if members := uvMembers(p, m); len(members) > 0 {
		return withWorkspace(found, p, m, members)
	}
	found.Setup = m.setup(p, tests.pytest, version)
	// An extension module is compiled when it is installed, also in an editable install.
	if len(p.Glob("**/*.{c,cpp,pyx,rs}")) > 0 && p.Has("setup.py", "Cargo.toml") && len(found.Setup) > 0 {
		found.Rebuild = found.Setup[len(found.Setup)-1:]
	}
	return found
}

// farFuture is allowed only by a range with no upper bound.
const farFuture = "3.99"

var pythonReleases = strings.Fields("3.11 3.12 3.13 3.14 3.15 3.16 3.10 3.9 3.8 " + farFuture)

// pythonVersion prefers the oldest from 3.11 on that the project allows, since the newest lacks the most wheels. It is
// empty where any will do.
func pythonVersion(p lang.Folder, m pyproject) string {
	if pinned := lang.Capture(pythonPinned, lang.Pinned(p, "python", ".python-version")); pinned != "" {
		return pinned
	}
	ofPoetry, _ := m.Tool.Poetry.dependencies()["python"].(string)
	wanted := cmp.Or(m.Project.Python, ofPoetry)
	needsWheels := len(m.everyRequirement())+len(requirementFiles(p)) > 0 || m.Tool.Poetry != nil
	allowed := lang.Allowed(inSemver(wanted), pythonReleases)
	if wanted != "" && len(allowed) > 0 && allowed[0] != farFuture && (needsWheels || !slices.Contains(allowed, farFuture)) {
		return allowed[0]
	}
	return ""
}

var compatiblePatch = regexp.MustCompile(`~=\s*(\d+\.\d+\.)`)

func inSemver(specifier string) string {
	return strings.NewReplacer("~=", "^", "==", "=").Replace(compatiblePatch.ReplaceAllString(specifier, "~$1"))
}

// ownTests are a project's test files, apart from those of the projects inside it.
type ownTests struct {
	files []string
	// inner are the folders of those projects.
	inner  []string
	pytest bool
}

func testsOf(p lang.Folder) (own ownTests) {
	declares := map[string]bool{}
	for _, file := range p.Glob("*/**/{" + strings.Join(declarations, ",") + "}") {
		dir := path.Dir(file)
		declares[dir] = declares[dir] || standsAlone(p.Sub(dir)) && (path.Base(file) == "pyproject.toml" || home(dir+"/test_a.py") == dir)
	}
	for _, file := range p.Glob("**/*.py") {
		if !pythonTestFile.MatchString(file) {
			continue
		}
		dir := path.Dir(file)
		for dir != "." && !declares[dir] {
			dir = path.Dir(dir)
		}
		if dir == "." {
			own.files = append(own.files, file)
		} else if !slices.Contains(own.inner, dir) {
			own.inner = append(own.inner, dir)
		}
	}
	own.pytest = usesPytest(p, own.files)
	return own
}

func (t ownTests) suite(p lang.Folder) string {
	manage := p.Glob("{manage.py,*/manage.py}")
	inside := func(dir string) bool {
		return len(t.files) > 0 && !slices.ContainsFunc(t.files, func(file string) bool { return !strings.HasPrefix(file, dir+"/") })
	}
	switch {
	case len(t.files) == 0 && (len(t.inner) > 0 || p.Has("package.json") || p.Has("..")):
		return ""
	case t.pytest && (len(manage) == 0 || mentions(p, "pytest-django") || mentions(p, "pytest_django")):
		return "python3 -m pytest" + lang.Arguments("--ignore=", t.inner)
	case len(manage) == 1 && manage[0] != "manage.py" && inside(path.Dir(manage[0])):
		return "cd " + lang.Quote(path.Dir(manage[0])) + " && python3 manage.py test --noinput"
	case p.Has("manage.py"):
		return "python3 manage.py test --noinput"
	case t.pytest:
		return "python3 -m pytest" + lang.Arguments("--ignore=", t.inner)
	}
	for _, dir := range []string{"tests", "test"} {
		if !p.Has(dir+"/"+packageMarker) && slices.ContainsFunc(t.files, func(file string) bool { return path.Dir(file) == dir }) {
			return "python3 -m unittest discover -s " + dir
		}
	}
	return "python3 -m unittest"
}

// mentions looks in the files that list dependencies and settings.
func mentions(p lang.Folder, word string) bool {
	return slices.ContainsFunc(append([]string{"pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile"}, requirementFiles(p)...),
		func(file string) bool { return strings.Contains(p.Text(file), word) })
}

var needsPytest = regexp.MustCompile(`(?m)^((async )?def test|import pytest|from pytest |class Test\w*(\(\))?:)`)

func usesPytest(p lang.Folder, tests []string) bool {
	// unittest would find no test among plain functions and classes.
	return p.Has("pytest.ini", "conftest.py", "tests/conftest.py") || mentions(p, "pytest") ||
		slices.ContainsFunc(tests, func(file string) bool { return needsPytest.MatchString(p.Text(file)) })
}

func uvMembers(p lang.Folder, m pyproject) (dirs []string) {
	listed := m.Tool.UV.Workspace
	excluded := func(file string) bool {
		return slices.ContainsFunc(listed.Exclude, func(pattern string) bool {
			matches, _ := path.Match(path.Clean(pattern), path.Dir(file))
			return matches
		})
	}
	for _, pattern := range listed.Members {
		for _, file := range slices.DeleteFunc(p.Glob(path.Join(pattern, "pyproject.toml")), excluded) {
			dirs = append(dirs, path.Dir(file))
		}
	}
	slices.Sort(dirs)
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return dir == "." })
}

// withWorkspace installs all members into one environment. The top's suite is for those that have no tests in their folders.
func withWorkspace(found lang.Toolchain, p lang.Folder, top pyproject, dirs []string) lang.Toolchain {
	if found.Suite != "" {
		dirs = append([]string{"."}, dirs...)
	}
	manifests, byName := map[string]pyproject{}, map[string]string{}
	for _, dir := range dirs {
		manifests[dir] = readManifest(p.Sub(dir))
		byName[normalName(manifests[dir].Project.Name)] = dir
	}
	pytest := testsOf(p).pytest
	for _, dir := range dirs {
		tests := testsOf(p.Sub(dir))
		tests.pytest = tests.pytest || pytest
		member := lang.Member{Dir: dir, Name: manifests[dir].Project.Name, Suite: tests.suite(p.Sub(dir)), Guessed: true}
		for _, requirement := range manifests[dir].everyRequirement() {
			if other, inside := byName[normalName(requirement)]; inside {
				member.Needs = append(member.Needs, other)
			}
		}
		found.Members, pytest = append(found.Members, member), tests.pytest
	}
	found.Setup = top.uvSetup(p, " --all-packages", pytest)
	all := found.Commands
	found.For = func([]lang.Member) lang.Commands { return all }
	return found
}

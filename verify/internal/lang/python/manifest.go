package python

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

type pyproject struct {
	Project struct {
		Name         string
		Python       string `toml:"requires-python"`
		Dependencies []string
		Extras       map[string][]string `toml:"optional-dependencies"`
		Scripts      map[string]string
		Dynamic      []string
	}
	// Groups hold requirements, or tables that include other groups.
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		Poetry *poetry
		Tox    toxSettings
		UV     struct {
			Workspace struct{ Members, Exclude []string }
			Conflicts []any
		}
	}
}

// poetry's dependencies are each a version or a table that says more.
type poetry struct {
	Dependencies map[string]any
	Group        map[string]struct{ Dependencies map[string]any }
}

func (p *poetry) dependencies() map[string]any {
	if p == nil {
		return nil
	}
	return p.Dependencies
}

// readManifest keeps what a broken manifest does yield. That is still the best guess, and the installer will name the fault.
func readManifest(p lang.Folder) (m pyproject) {
	_ = toml.Unmarshal([]byte(p.Text("pyproject.toml")), &m)
	return m
}

var (
	requirementName = regexp.MustCompile(`^\s*([\w.-]+)`)
	nameSeparators  = regexp.MustCompile(`[-_.]+`)
)

// normalName is the package that a requirement names, as indexes spell it.
func normalName(requirement string) string {
	return nameSeparators.ReplaceAllString(strings.ToLower(lang.Capture(requirementName, requirement)), "-")
}

// group lists a dependency group's requirements, with those of the groups that it includes.
func (m pyproject) group(name string) (requirements []string) {
	seen := map[string]bool{}
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		for _, item := range m.Groups[queue[0]] {
			switch item := item.(type) {
			case string:
				requirements = append(requirements, item)
			case map[string]any:
				included, _ := item["include-group"].(string)
				queue = append(queue, included)
			}
		}
	}
	return requirements
}

func (m pyproject) everyRequirement() []string {
	all := slices.Clone(m.Project.Dependencies)
	for _, name := range slices.Sorted(maps.Keys(m.Project.Extras)) {
		all = append(all, m.Project.Extras[name]...)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Groups)) {
		all = append(all, m.group(name)...)
	}
	return all
}

var testingName = regexp.MustCompile(`(?i)(^|[^a-z])(test(s|ing)?|dev(elop(ment)?)?)([^a-z]|$)`)

// forTests picks the lists of requirements that hold the test runner, or that are named for testing or development.
func forTests[T any](lists map[string]T, requirements func(name string) []string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(lists)), func(name string) bool {
		return !testingName.MatchString(name) && !slices.ContainsFunc(requirements(name), func(r string) bool { return normalName(r) == "pytest" })
	})
}

func (m pyproject) testGroups() []string { return forTests(m.Groups, m.group) }

var (
	// Both capture a name and its list. setup.py is a program, so only a list that it spells out is seen.
	cfgExtra   = regexp.MustCompile(`(?m)^([\w.-]+)[ \t]*[=:](.*(?:\n[ \t]+.*)*)`)
	cfgExtras  = regexp.MustCompile(`(?s)\[options\.extras_require\]\n(.*?)(?:\n\[|$)`)
	setupExtra = regexp.MustCompile(`(?s)(?:['"]([\w.-]+)['"]\s*:)\s*(\[.*?\]|\w+)`)
	listedWord = regexp.MustCompile(`[\w.-]+`)
)

// testExtras are the optional dependencies that the tests need.
func (m pyproject) testExtras(p lang.Folder) []string {
	extras := maps.Collect(maps.All(m.Project.Extras))
	found := cfgExtra.FindAllStringSubmatch(lang.Capture(cfgExtras, p.Text("setup.cfg")), -1)
	if script := p.Text("setup.py"); strings.Contains(script, "extras_require") {
		found = append(found, setupExtra.FindAllStringSubmatch(script, -1)...)
	}
	for _, match := range found {
		extras[match[1]] = listedWord.FindAllString(match[2], -1)
	}
	return forTests(extras, func(name string) []string { return extras[name] })
}

type toxSettings struct {
	Base struct{ Deps []string } `toml:"env_run_base"`
}

var (
	toxDeps = regexp.MustCompile(`(?m)^\[testenv\][ \t]*\n(?:(?:[^\[\n].*)?\n)*?deps[ \t]*=(.*(?:\n(?:[ \t]+.*|#.*|$))*)`)
	// plainRequirement leaves out tox's conditions and substitutions, and options.
	plainRequirement = regexp.MustCompile(`(?m)^[ \t]*(\w[^:{#\n]*?)[ \t]*(?:#.*)?$`)
)

// toxRequirements are what tox installs for the tests in every environment.
func (m pyproject) toxRequirements(p lang.Folder) (requirements []string) {
	var own toxSettings
	_ = toml.Unmarshal([]byte(p.Text("tox.toml")), &own) // A broken file has none.
	listed := strings.Join(slices.Concat(m.Tool.Tox.Base.Deps, own.Base.Deps, []string{lang.Capture(toxDeps, p.Text("tox.ini"))}), "\n")
	for _, match := range plainRequirement.FindAllStringSubmatch(listed, -1) {
		requirements = append(requirements, match[1])
	}
	return requirements
}

// requirementFiles are the project's own list and those for its tests.
func requirementFiles(p lang.Folder) (files []string) {
	others := map[string][]string{}
	for _, file := range slices.Concat(p.Glob("*requirements*.txt"), p.Glob("requirements/*.txt"), p.Glob("{test,tests}/requirements*.txt")) {
		if file == "requirements.txt" || file == "requirements/base.txt" {
			files = append(files, file)
		} else {
			others[file] = strings.Split(p.Text(file), "\n")
		}
	}
	return append(files, forTests(others, func(file string) []string { return others[file] })...)
}

// localPath is how pip, uv and Poetry name another folder as a dependency.
var localPath = regexp.MustCompile(`(?m)(?:^(?:-e|--editable)?\s*(?:file:)?|\bpath\s*=\s*["'])(\.\.?/[\w./-]+)`)

func localNeeds(p lang.Folder) (dirs []string) {
	for _, file := range append(requirementFiles(p), "pyproject.toml", "Pipfile") {
		for _, match := range localPath.FindAllStringSubmatch(p.Text(file), -1) {
			dirs = append(dirs, path.Clean(match[1]))
		}
	}
	return dirs
}

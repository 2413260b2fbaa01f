package python

import (
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// virtualEnv is the sandbox's own ~/.local, whose bin leads the PATH, so that `python3` and `pytest` in a plan's
// commands are the project's and nothing is installed on the machine itself.
const (
	virtualEnv = `"$HOME/.local"`
	pipInstall = virtualEnv + "/bin/python3 -m pip install "
)

// onThePath serves an environment that a tool keeps in the project, where that tool's own `run` looks for it.
const onThePath = `mkdir -p "$HOME/.python" && rm -rf "$HOME/.python/project" && ln -s "$PWD/.venv" "$HOME/.python/project"`

// provide installs a tool apart from the project's environment, which the tool may empty.
func provide(tool string) string {
	own := `"$HOME/.python/` + tool + `"`
	return tool + " --version || { python3 -m venv " + own + " && " + own + "/bin/python3 -m pip install " + tool +
		` && mkdir -p "$HOME/.local/bin" && ln -s ` + own + "/bin/" + tool + ` "$HOME/.local/bin/"; }`
}

func (m pyproject) setup(p lang.Folder, pytest bool, version string) []string {
	switch {
	case p.Has("uv.lock"):
		return m.uvSetup(p, "", pytest)
	case p.Has("poetry.lock") || len(m.Tool.Poetry.dependencies()) > 0:
		return m.poetrySetup()
	case p.Has("Pipfile.lock") && !p.Has("requirements.txt"):
		return []string{provide("pipenv"), `PIPENV_VENV_IN_PROJECT=1 pipenv sync --dev --python "$(command -v python3)" && ` + onThePath}
	}
	create := "python3 -m venv " + virtualEnv
	installs := m.pipInstalls(p)
	switch {
	case len(installs) == 0 && !pytest:
		return nil
	case len(installs) == 0:
		return []string{"python3 -m pytest --version || { " + create + " && " + pipInstall + "pytest; }"}
	case version != "":
		create = "python" + version + " -m venv " + virtualEnv + " 2>/dev/null || " + create
	}
	if pytest {
		installs = append(installs, "python3 -m pytest --version || "+pipInstall+"pytest")
	}
	return append([]string{create}, installs...)
}

func (m pyproject) uvSetup(p lang.Folder, packages string, pytest bool) []string {
	sync := "uv sync" + packages
	if p.Has("uv.lock") {
		sync = "uv sync --frozen" + packages
	}
	if len(m.Tool.UV.Conflicts) == 0 {
		sync += " --all-extras" + lang.Arguments("--group=", m.testGroups())
	} else {
		// Any two may exclude each other.
		groups, extras := m.testGroups(), m.testExtras(p)
		sync += lang.Arguments("--group=", groups[max(0, len(groups)-1):]) + lang.Arguments("--extra=", extras[max(0, len(extras)-1):])
	}
	setup := []string{provide("uv"), sync + " && " + onThePath}
	if pytest {
		setup = append(setup, "python3 -m pytest --version || uv pip install pytest")
	}
	return setup
}

// poetrySetup installs the project by itself, since an application often has no package to install.
func (m pyproject) poetrySetup() []string {
	install := "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction"
	groups := m.testGroups()
	if poetry := m.Tool.Poetry; poetry != nil {
		groups = append(groups, forTests(poetry.Group, func(name string) []string { return slices.Collect(maps.Keys(poetry.Group[name].Dependencies)) })...)
	}
	return []string{
		provide("poetry"),
		"python3 -m venv .venv && " + install + " --no-root --all-extras" + lang.Arguments("--with=", groups) + " && " + onThePath,
		install + " --only-root || true",
	}
}

// pipInstalls name what the project needs. A flat project with no dependencies runs from its checkout as it is.
func (m pyproject) pipInstalls(p lang.Folder) (installs []string) {
	var listed string
	for _, file := range requirementFiles(p) {
		// Beside a requirement with a hash, pip refuses any without one.
		if strings.Contains(p.Text(file), "--hash") {
			installs = append(installs, pipInstall+"-r "+lang.Quote(file))
		} else {
			listed += " -r " + lang.Quote(file)
		}
	}
	for _, group := range m.testGroups() {
		listed += lang.Arguments("", m.group(group))
	}
	listed += lang.Arguments("", m.toxRequirements(p))
	project, extras := m.Project, m.testExtras(p)
	needed := slices.Clone(project.Dependencies)
	itself := "-e ."
	for _, extra := range extras {
		needed, itself = append(needed, project.Extras[extra]...), "-e "+lang.Quote(".["+strings.Join(extras, ",")+"]")
	}
	packaged := p.Has("setup.py") || m.Tool.Poetry != nil || p.Has("pyproject.toml") && p.Has("src") || strings.Contains(p.Text("setup.cfg"), "[options")
	switch without := listed + lang.Arguments("", needed); {
	case !packaged && len(needed)+len(extras)+len(project.Scripts)+len(project.Dynamic) == 0:
		if listed != "" {
			installs = append(installs, strings.TrimSpace(pipInstall)+listed)
		}
	case without == "":
		installs = append(installs, pipInstall+itself)
	default:
		// An application need not be a package that can be built, and then its dependencies are enough.
		installs = append(installs, pipInstall+itself+listed+" || "+strings.TrimSpace(pipInstall)+without)
	}
	return installs
}

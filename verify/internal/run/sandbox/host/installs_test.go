//go:build unix

package host

import (
	"os"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// pythonBackend builds the package without a download.
const pythonBackend = `import os, zipfile
def wheel(folder, files):
    info = "greeter-1.dist-info/"
    files[info + "METADATA"] = "Metadata-Version: 2.1\nName: greeter\nVersion: 1\n"
    files[info + "WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files[info + "entry_points.txt"] = "[console_scripts]\ngreeter = greeting:main\n"
    files[info + "RECORD"] = "".join(name + ",,\n" for name in [*files, info + "RECORD"])
    with zipfile.ZipFile(os.path.join(folder, "greeter-1-py3-none-any.whl"), "w") as archive:
        for name in files:
            archive.writestr(name, files[name])
    return "greeter-1-py3-none-any.whl"
def build_wheel(folder, *_, **__):
    return wheel(folder, {"greeting.py": open("src/greeting.py").read()})
def build_editable(folder, *_, **__):
    return wheel(folder, {"greeter.pth": os.path.abspath("src")})
`

// greeter is a project in each language, whose program prints the word.
func greeter(word string) map[string]string {
	return map[string]string{
		"go.mod":          "module greeter\n\ngo 1.22\n",
		"main.go":         "package main\n\nimport \"os\"\n\nfunc main() { os.Stdout.WriteString(\"" + word + "\\n\") }\n",
		"Cargo.toml":      "[package]\nname = \"greeter\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
		"src/main.rs":     `fn main() { println!("` + word + `"); }`,
		"package.json":    `{"name": "greeter", "version": "1.0.0", "bin": {"greeter": "cli.js"}}`,
		"cli.js":          "#!/usr/bin/env node\nconsole.log('" + word + "')\n",
		"pyproject.toml":  "[project]\nname = 'greeter'\nversion = '1'\n[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n",
		"backend.py":      pythonBackend,
		"src/greeting.py": "def main(): print('" + word + "')\n",
	}
}

func TestInstallsStayInTheSandbox(t *testing.T) {
	for name, c := range map[string]struct {
		needs string
		// user installs the older copy, into bin.
		user, bin string
		env       []string
		installs  []string
	}{
		"go": {
			user: `go env -w GOBIN=~/stored GOPATH=~/path; go install`, bin: "stored",
			installs: []string{`go install`},
		},
		"go with variables": {
			user: `go install`, bin: "set", env: []string{"GOBIN=~/set", "GOPATH=~/path"},
			installs: []string{`go install; test -x "$(go env GOPATH)/bin/greeter"`},
		},
		"cargo": {
			needs: "cargo", bin: "root/bin",
			user: `mkdir ~/.cargo; printf 'install.root = "%s"\n[build]\ntarget-dir = "%s"\n' ~/root ~/target >~/.cargo/config.toml
				cargo install --offline --debug --path .`,
			installs: []string{`cargo install --offline --debug --path .; test -x target/debug/greeter`},
		},
		"npm": {
			needs: "npm", user: `echo "prefix = $HOME/node" >~/.npmrc; npm install -g --offline .`, bin: "node/bin",
			env:      []string{"npm_config_prefix=~/node"},
			installs: []string{`npm install -g --offline .`, `npm link --offline`},
		},
		"pnpm and yarn": {
			needs: "pnpm yarn", user: `pnpm add -g --offline "$PWD"`, bin: "pnpm", env: []string{"PNPM_HOME=~/pnpm"},
			installs: []string{
				`pnpm add -g --offline "$PWD"`,
				`yarn --offline --cache-folder "$TMPDIR/cache" global add "file:$PWD"; test -d ~/.local/share/yarn/global/node_modules/greeter`,
			},
		},
		"a virtual environment": {
			needs: "python3 uv", bin: "venv/bin", env: []string{"VIRTUAL_ENV=~/venv"},
			user: `uv venv --offline --system-site-packages --python python3 ~/venv; uv pip install --offline .`,
			installs: []string{
				`python3 -m pip install .`, `python3 -m pip install -e .`, `python -m pip install --user -e .`,
				`uv pip install --offline .`, `uv pip install --offline --system .`, `uv tool install --offline .`,
			},
		},
		"the machine's Python": {
			needs: "pip pipx uv", user: `PIP_BREAK_SYSTEM_PACKAGES=1 pip install --user .`, bin: ".local/bin",
			installs: []string{`pip install .`, `pip install --user .; test -x ~/.local/bin/greeter`, `pipx install --backend uv .`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			testneed.Programs(t, strings.Fields(c.needs)...)
			home, older := newUser(t), t.TempDir()
			t.Setenv("PATH", home+"/"+c.bin+":"+os.Getenv("PATH"))
			for _, pair := range c.env {
				name, value, _ := strings.Cut(pair, "=")
				t.Setenv(name, strings.Replace(value, "~", home, 1))
			}
			scenariotest.Must(t, writeFiles(older, greeter("older")))
			asUser(t, older, c.user)
			watch(t, home)

			w := openWith(t, greeter("built"))
			scenariotest.Must(t, w.Save(t.Context()))
			for _, install := range c.installs {
				if got := succeed(t, w, "{ "+install+"; } >&2; greeter"); got != "built\n" {
					t.Errorf("after %s, the program says %q", install, got)
				}
				scenariotest.Must(t, w.Restore(t.Context()))
				if got := succeed(t, w, "greeter"); got != "older\n" {
					t.Errorf("after %s and a restore, the program says %q", install, got)
				}
			}
		})
	}
}

func TestTheUsersPythonProgramsSeeWhatWasInstalled(t *testing.T) {
	testneed.Programs(t, "python3")
	home := newUser(t)
	asUser(t, home, `python3 -m venv --without-pip --system-site-packages venv
		echo 'word = "theirs"' >"$(echo venv/lib/python*/site-packages)/library.py"
		printf '#!%s\nimport greeting, library\nprint(library.word)\ngreeting.main()\n' ~/venv/bin/python3 >venv/bin/runner
		chmod +x venv/bin/runner`)
	t.Setenv("PATH", home+"/venv/bin:"+os.Getenv("PATH"))
	w := openWith(t, greeter("built"))
	if got := succeed(t, w, `python3 -m pip install . >&2; runner`); got != "theirs\nbuilt\n" {
		t.Errorf("got %q", got)
	}
}

func TestAnInterpreterWithoutALayerRefusesToInstall(t *testing.T) {
	testneed.Programs(t, "python3")
	home := newUser(t)
	python := strings.TrimSpace(asUser(t, home, `python3 -c 'import os, sys; print(os.path.realpath(sys.executable))'`))
	got, err := openWith(t, greeter("built")).Run(t.Context(), sandbox.Command{Script: python + " -m pip install --dry-run ."})
	if err != nil || got.ExitCode == 0 || !strings.Contains(got.Stderr, "virtualenv (required)") {
		t.Errorf("got %+v, %v", got, err)
	}
}

// The user's run fetches the plugin from Maven's own registry, and the sandbox's must find it without.
func TestMavenInstallsInTheSandboxFromTheUsersDownloads(t *testing.T) {
	testneed.Programs(t, "mvn")
	home := newUser(t)
	pom := func(name string) map[string]string {
		return map[string]string{"pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>sample</groupId>
			<artifactId>greeter</artifactId><version>1</version><packaging>pom</packaging><name>` + name + `</name></project>`}
	}
	scenariotest.Must(t, writeFiles(home, pom("older")))
	scenariotest.Must(t, writeFiles(home, map[string]string{".m2/settings.xml": `<settings><localRepository>${user.home}/kept</localRepository></settings>`}))
	asUser(t, home, `MAVEN_OPTS="-XX:TieredStopAtLevel=1 -Duser.home=$HOME" mvn -B -q install`)
	watch(t, home)
	w := openWith(t, pom("built"))
	scenariotest.Must(t, w.Save(t.Context()))
	succeed(t, w, `MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn -B -o install; grep built ~/.m2/repository/sample/greeter/1/greeter-1.pom`)
	scenariotest.Must(t, w.Restore(t.Context()))
	succeed(t, w, `test ! -e ~/.m2/repository/sample`)
}

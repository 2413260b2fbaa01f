package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Kind is the sort of work that a call does.
type Kind string

// A program that is nothing else is the Artifact: the project's own, or a client that talks to it.
const (
	// Trivial prints, tidies up or prepares: echo, cd, rm, kill, npm install.
	Trivial Kind = "trivial"
	// Look reads files or another command's output: grep, test, diff, git.
	Look     Kind = "look"
	Lint     Kind = "lint"
	Build    Kind = "build"
	Test     Kind = "test"
	Artifact Kind = "artifact"
)

func set(names string) map[string]bool {
	members := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		members[name] = true
	}
	return members
}

var (
	builtins = set(`: . alias break builtin cd command continue echo eval exec exit export false getopts hash jobs kill
		let local mapfile popd printf pushd pwd read readarray return set shift shopt source trap true type ulimit umask
		unset wait disown`)
	chores = set(`rm rmdir mkdir mktemp cp mv ln touch chmod sleep pkill killall fuser date which tee yes seq clear tar
		unzip gzip basename dirname realpath printenv env nvm deactivate pip pip3 apt apt-get brew`)
	looks = set(`test [ grep egrep fgrep rg cat head tail less more wc ls find stat file diff cmp sort uniq cut tr sed awk
		jq yq git du tree od xxd sha256sum md5sum shasum ps pgrep lsof column nl`)
	testers = set(`pytest py.test unittest doctest nose2 tox nox behave jest vitest mocha ava tap tape jasmine karma
		playwright cypress bats prove rspec phpunit pest ctest gotestsum ginkgo shellspec hurl newman`)
	builders = set(`tsc gcc g++ cc c++ clang clang++ rustc javac cmake ninja meson webpack esbuild rollup py_compile
		compileall`)
	linters = set(`golangci-lint staticcheck govulncheck gofmt goimports eslint prettier biome ruff flake8 pylint black
		isort mypy pyright shellcheck actionlint markdownlint yamllint rubocop`)
	// A task runner's first operand is a verb or the name of a task.
	taskRunners = set(`go cargo npm pnpm yarn bun deno make gmake just task rake mvn mvnw gradle gradlew dotnet mix swift
		zig bazel flutter dart composer uv poetry pdm hatch pipenv vite next docker docker-compose`)
	shells = set("sh bash dash zsh")

	// wrappers run the rest of their words; each maps to its options that take a value.
	wrappers = map[string]map[string]bool{
		"env": set("-u -C"), "timeout": set("-s -k"), "nice": set("-n"), "nohup": nil, "time": nil, "exec": nil, "sudo": set("-u"),
		"stdbuf": nil, "xvfb-run": nil, "cross-env": nil, "npx": set("-p"), "bunx": nil, "uvx": set("--from --with"),
		"c8": nil, "nyc": nil, "xargs": set("-n -I -P"),
		"uv run": set("--with --extra --group --python --project --directory"), "poetry run": nil, "pipenv run": nil,
		"pdm run": nil, "bundle exec": nil, "npm exec": nil, "pnpm exec": nil, "pnpm dlx": nil, "yarn exec": nil,
	}
	valueOptions = set(`-C -f -j -w -r -W -X --prefix --filter --workspace --dir --cwd --require --import --loader`)

	interpreter = regexp.MustCompile(`^(python[\d.]*|py|node|tsx|ts-node|ruby|perl|php|coverage|sh|bash|dash|zsh)$`)
	// setting is an argument of a wrapper that is no program: NAME=value or a duration.
	setting   = regexp.MustCompile(`^(\w+=|\d[\d.]*[smhd]?$)`)
	testName  = named(`(unit|doc|self|run|smoke)?tests?|specs?|e2e|checks?|verify|smoke|integration|acceptance|regression|ci`)
	lintName  = named(`lint|vet|fmt|format|clippy|audit`)
	buildName = named(`build|compile|typecheck`)
	assertion = regexp.MustCompile(`\bassert`)
)

func named(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[^a-z])(` + alternatives + `)([^a-z]|$)`)
}

// IsTool says whether a name is that of a well-known test runner, compiler or linter.
func IsTool(name string) bool {
	return testers[name] || builders[name] || linters[name]
}

// unwrap drops the programs that only start another.
func unwrap(args []string) []string {
	for len(args) > 1 {
		rest := args[2:]
		options, wraps := wrappers[args[0]+" "+args[1]]
		if !wraps {
			rest = args[1:]
			options, wraps = wrappers[path.Base(args[0])]
		}
		rest = skipOptions(rest, options)
		if !wraps || len(rest) == 0 {
			break
		}
		args = rest
	}
	return args
}

func skipOptions(args []string, withValue map[string]bool) []string {
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") || setting.MatchString(args[0])) {
		if withValue[args[0]] && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// kindOf classifies a command without wrappers.
func kindOf(args []string) Kind {
	name := path.Base(args[0])
	// A file of the project may share its name with a utility, as ./test does.
	utility := name == args[0] || path.IsAbs(args[0])
	switch {
	case utility && (builtins[name] || chores[name]):
		return Trivial
	case utility && looks[name]:
		return Look
	case (IsTool(name) || taskRunners[name] || interpreter.MatchString(name)) && len(args) == 2 && args[1] == "--version":
		return Trivial
	case testers[name]:
		return Test
	case builders[name]:
		return Build
	case linters[name]:
		return Lint
	case taskRunners[name]:
		return taskKind(name, skipOptions(args[1:], valueOptions))
	case interpreter.MatchString(name):
		return interpretedKind(name, args[1:])
	}
	return kindByName(args[0], Artifact)
}

// kindByName goes by the name of a script or task, which is all that tells an unknown runner from the artifact.
func kindByName(name string, otherwise Kind) Kind {
	switch {
	case lintName.MatchString(path.Base(name)):
		return Lint
	case testName.MatchString(name):
		return Test
	case buildName.MatchString(path.Base(name)):
		return Build
	}
	return otherwise
}

var (
	choreVerbs    = set("install i ci add sync mod get env version list ls clean fetch restore down stop rm logs ps pull")
	artifactVerbs = set("start serve dev demo example exec compose")
)

func taskKind(runner string, operands []string) Kind {
	if len(operands) == 0 {
		return Build
	}
	verb := operands[0]
	switch {
	case verb == "run" || verb == "run-script":
		target := skipOptions(operands[1:], valueOptions)
		if len(target) == 0 || runner == "cargo" {
			return Artifact
		}
		return kindByName(target[0], Artifact)
	case slices.ContainsFunc(operands, func(word string) bool { return word == "test" || word == "nextest" }):
		return Test
	case runner == "cargo" && verb == "check":
		return Build
	case choreVerbs[verb] && (runner != "make" || verb == "clean"):
		return Trivial
	case IsTool(verb):
		return kindOf(operands)
	case artifactVerbs[verb] || strings.Contains(verb, "."):
		return kindByName(verb, Artifact)
	}
	return kindByName(verb, Build)
}

func interpretedKind(name string, args []string) Kind {
	for i := 0; i < len(args); i++ {
		arg, more := args[i], i+1 < len(args)
		switch {
		case arg == "--test":
			return Test
		case arg == "--check" || (arg == "-n" && shells[name]):
			return Lint
		case arg == "-m" && more:
			return moduleKind(args[i+1:])
		case (arg == "-c" || arg == "-e") && more && !shells[name]:
			if assertion.MatchString(args[i+1]) {
				return Test
			}
			return Artifact
		case valueOptions[arg] || (shells[name] && strings.HasPrefix(arg, "-") && strings.HasSuffix(arg, "o")):
			i++
		case path.Base(arg) == "manage.py" && more:
			return kindByName(args[i+1], Artifact)
		case !strings.HasPrefix(arg, "-") && arg != "run":
			return kindByName(arg, Artifact)
		}
	}
	return Artifact
}

func moduleKind(args []string) Kind {
	if args[0] == "venv" {
		return Trivial
	}
	if args[0] == "json.tool" {
		return Look
	}
	return kindOf(args)
}

// feedsScript says whether a command gives an operand to a script of the project.
func feedsScript(args []string) bool {
	if interpreter.MatchString(path.Base(args[0])) && len(args) > 1 && !strings.HasPrefix(args[1], "-") {
		args = args[1:]
	}
	name := path.Base(args[0])
	own := strings.ContainsAny(args[0], "/.") && !path.IsAbs(args[0]) && !IsTool(name) && !taskRunners[name]
	return own && !interpreter.MatchString(name) && name != "manage.py" && len(skipOptions(args[1:], nil)) > 0
}

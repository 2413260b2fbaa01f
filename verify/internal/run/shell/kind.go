package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Kind is the sort of work that a call does.
type Kind string

// A program that is nothing else is the Artifact: the project's own, or a client that talks to it. So is a script or
// target of the project, whatever its name; only its run can show that it holds tests.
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
	assertion = regexp.MustCompile(`\bassert`)
)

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
	return Artifact
}

var (
	choreVerbs = set("install i ci add sync mod get env version list ls clean fetch restore down stop rm logs ps pull")
	// ownTargets are the task runners whose every operand is a name that the project chose.
	ownTargets = set("make gmake just task rake")
	// scriptRunners run a package's scripts by name, beside a few verbs of their own.
	scriptRunners = set("npm pnpm yarn bun composer")
	programVerbs  = set("run start serve dev exec compose")
	lintVerbs     = set("vet fmt format lint clippy audit analyze")
	testVerbs     = set("test nextest")
	// lifecycleVerbs include the tests in Maven and Gradle.
	lifecycleVerbs = set("verify check")
)

func taskKind(runner string, operands []string) Kind {
	if len(operands) == 0 {
		return Build
	}
	verb := operands[0]
	switch {
	case ownTargets[runner] || programVerbs[verb] || verb == "run-script":
		return Artifact
	case slices.ContainsFunc(operands, func(word string) bool { return testVerbs[word] }):
		return Test
	case choreVerbs[verb]:
		return Trivial
	case IsTool(verb):
		return kindOf(operands)
	case scriptRunners[runner] || strings.Contains(verb, "."):
		return Artifact
	case lintVerbs[verb]:
		return Lint
	case lifecycleVerbs[verb] && runner != "cargo":
		return Test
	}
	return Build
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
		case path.Base(arg) == "manage.py" && more && args[i+1] == "test":
			return Test
		case !strings.HasPrefix(arg, "-") && arg != "run":
			return Artifact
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

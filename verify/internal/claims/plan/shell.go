package plan

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// maxBrackets bounds the shell parser's recursion. A script with more is taken or left on its label alone.
const maxBrackets = 2000

var (
	// programs make a code span a command without a label that says so.
	programs = strings.Fields(`bash sh zsh pwsh powershell cd env export set test [ echo printf diff cmp grep rg git curl timeout
		make just task cmake ctest ninja meson bazel docker docker-compose podman go gofmt golangci-lint staticcheck cargo rustc
		node npm npx pnpm yarn bun bunx deno tsc tsx vitest jest mocha eslint playwright python python3 py pytest uv uvx poetry
		pip pipenv hatch pdm tox nox ruff mypy pyright mvn gradle java dotnet swift xcodebuild flutter dart ruby bundle rake rspec
		php composer phpunit mix zig shellcheck bats terraform helm`)
	// complete are the programs that verify something with no argument.
	complete       = strings.Fields("make just pytest tox nox ctest tsc jest vitest mocha rspec rake phpunit mypy pyright")
	shellLanguages = strings.Fields("bash sh shell zsh powershell pwsh ps1 bat cmd")
	plainLanguages = []string{"", "text", "txt", "console", "shell-session", "terminal"}

	scriptPath  = regexp.MustCompile(`^\.[/\\][\w./\\-]*\w$|^[\w./\\:-]+\.(?:sh|exe|ps1|bat|cmd)$|^[\w./-]*bin/[\w.-]+$`)
	programName = regexp.MustCompile(`^(?:[a-z][\w+-]*$|.*\s)`)
	placeholder = regexp.MustCompile(`(?:^|[\s/=])<[\pL][\pL\d _-]*>`)
)

// isCommand says that text is a command that can pass or fail by its exit code.
func isCommand(text string, declared bool) bool {
	calls, parsed := callsIn(text)
	switch {
	case strings.HasPrefix(text, "-") || placeholder.MatchString(text) && !parsed:
		return false
	case !parsed || len(calls) == 0:
		// PowerShell is no POSIX shell, but leaving it out would hide that the plan's gate did not run.
		return declared && strings.Contains(text, " ")
	case !slices.ContainsFunc(calls, decides):
		return false
	}
	program := calls[0][0]
	known := slices.Contains(programs, program) || slices.Contains(programs, path.Base(program)) && len(calls[0]) > 1
	return scriptPath.MatchString(program) || known && (len(calls[0]) > 1 || slices.Contains(complete, program)) ||
		declared && programName.MatchString(text)
}

// decides is false for a call that only shows something to a reader: a scope check, or a search whose exit code may
// as well mean the opposite.
func decides(call []string) bool {
	has := func(flags ...string) bool {
		return slices.ContainsFunc(call, func(word string) bool { return slices.Contains(flags, word) })
	}
	switch call[0] {
	case "cd", "open", "xdg-open":
		return false
	case "git":
		return !has("diff", "status", "log", "show") || has("--check", "--exit-code", "--quiet")
	case "grep", "rg":
		return slices.ContainsFunc(call, func(word string) bool { return strings.HasPrefix(word, "-") && strings.Contains(word, "q") })
	}
	return true
}

// callsIn lists the words of each simple command, as written. A negated one gets the word "-q", as it does decide.
func callsIn(text string) (calls [][]string, parsed bool) {
	if strings.Count(text, "(")+strings.Count(text, "{") > maxBrackets {
		return nil, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, false
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			return true
		}
		if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			var words []string
			for _, word := range call.Args {
				words = append(words, word.Lit())
			}
			if statement.Negated {
				words = append(words, "-q")
			}
			calls = append(calls, words)
		}
		return true
	})
	return calls, true
}

// fencedScript tells a script from sample output or a listing in another language.
func fencedScript(code *markdown.Node, declared bool) (string, bool) {
	isShell := slices.Contains(shellLanguages, code.Language)
	if !isShell && !slices.Contains(plainLanguages, code.Language) {
		return "", false
	}
	text := strings.TrimSpace(code.Text)
	if strings.HasPrefix(text, "$ ") {
		text = typedLines(text)
	}
	return text, text != "" && isCommand(text, declared || isShell)
}

// typedLines keeps what was typed in a terminal transcript.
func typedLines(transcript string) string {
	var typed []string
	continued := false
	for line := range strings.SplitSeq(transcript, "\n") {
		command, prompted := strings.CutPrefix(line, "$ ")
		if prompted || continued {
			typed = append(typed, command)
			continued = strings.HasSuffix(command, `\`)
		}
	}
	return strings.Join(typed, "\n")
}

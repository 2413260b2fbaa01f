package criterion

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

func oneOf(words string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(strings.Fields(words), "|") + `)$`)
}

var (
	quotedText = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	// standIn matches a placeholder such as <file> outside quotes. A command that has one cannot be run as written.
	standIn = regexp.MustCompile(`<[\pL][\pL\pN_ ./-]*>|…|(^|\s)\.\.\.(\s|$)|\s\[[\pL<-][^\]]*\]|\{\pL+\}|path/to/|` +
		`\s(FILE|PATH|DIR|URL|NAME|INPUT|OUTPUT|ARGS?|PORT|ID|N|TEXT|VALUE|CMD)S?(\s|$)|\w\\\w+\\`)
	singleQuoted = regexp.MustCompile(`'[^']*'`)
	variable     = regexp.MustCompile(`\$\{?([A-Za-z_]\w*)`)
	belowHome    = regexp.MustCompile(`\$\{?HOME\}?"?/`)
	programName  = regexp.MustCompile(`^(\[\[?|[a-z][a-z0-9_+-]*|python[\d.]+|[\w.+-]*(/[\w.+-]+)+)$`)

	clients = oneOf(`curl wget http nc psql mysql redis-cli mongosh grpcurl`)
	// outward programs act on the author's machine or accounts.
	outward  = oneOf(`sudo ssh scp gh aws gcloud az kubectl helm terraform docker docker-compose systemctl open brew apt apt-get pkill killall`)
	launches = oneOf(`start dev serve watch publish deploy release`)
	// committed are the verbs of git whose answer does not depend on uncommitted work or on the author's branches.
	committed = oneOf(`grep ls-files check-ignore check-attr`)
	greps     = oneOf(`grep egrep fgrep`)
	counting  = oneOf(`-[A-Za-z]*c[A-Za-z]* --count`)
	// oneWillDo are the options with which grep needs only a pattern or only a file.
	oneWillDo = oneOf(`-[A-Za-z]*[rRe][A-Za-z]* --recursive --`)
	wholeAct  = oneOf(`--test --version --help`)
)

// command reads a code span that is a whole command which a clean checkout can run.
func command(span string) (shell.Script, bool) {
	span = strings.TrimPrefix(span, "$ ")
	script, err := shell.Parse(span)
	if err != nil || len(script.Calls) == 0 || script.Opens || needsVariable(span) ||
		standIn.MatchString(strings.ReplaceAll(quotedText.ReplaceAllString(span, "''"), "${", "$")) {
		return script, false
	}
	unfit := slices.ContainsFunc(script.Calls, func(call shell.Call) bool {
		return !selfContained(call) || (clients.MatchString(call.Program) && !script.Detaches())
	})
	return script, !unfit && !strings.HasPrefix(span, "sudo ") && (strings.Contains(span, "<") || complete(script.Calls[0]))
}

func needsVariable(span string) bool {
	return slices.ContainsFunc(variable.FindAllStringSubmatch(singleQuoted.ReplaceAllString(span, ""), -1), func(match []string) bool {
		name := match[1]
		inHome := name == "HOME" && belowHome.MatchString(span)
		return name != "PWD" && name != "PATH" && !inHome && !strings.Contains(span, name+"=") && !strings.Contains(span, "for "+name+" ")
	})
}

func selfContained(call shell.Call) bool {
	args := call.Words()[1:]
	switch {
	case !programName.MatchString(call.Program) || outward.MatchString(call.Program):
		return false
	case call.Program == "git":
		return len(args) > 0 && committed.MatchString(args[0])
	case slices.Contains([]string{"npm", "pnpm", "yarn", "make", "cargo"}, call.Program):
		return !slices.ContainsFunc(args[:min(2, len(args))], launches.MatchString)
	}
	return true
}

// complete says whether a call is a command to run, since a code span may only name a program, a file or an option.
func complete(call shell.Call) bool {
	args := call.Words()[1:]
	operands := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	switch {
	case greps.MatchString(call.Program):
		return len(operands) > 1 || (len(operands) == 1 && slices.ContainsFunc(args, oneWillDo.MatchString))
	case call.Interprets() || call.Kind == shell.Look:
		return len(operands) > 0 || slices.ContainsFunc(args, wholeAct.MatchString)
	case len(args) > 0:
		return true
	case strings.Contains(call.Program, "/"):
		return path.Ext(call.Program) == ".sh" || strings.HasPrefix(call.Program, "./")
	}
	return call.Program == "make" || (call.Kind == shell.Test && call.Known())
}

// counts says whether a script's output is a number of lines or matches.
func counts(script shell.Script) bool {
	last := script.Calls[len(script.Calls)-1]
	return last.Program == "wc" || (searches(script) && slices.ContainsFunc(last.Words(), counting.MatchString))
}

// searches says whether a script's output is what a search found.
func searches(script shell.Script) bool {
	last := script.Calls[len(script.Calls)-1]
	return greps.MatchString(last.Program) || last.Program == "rg" || last.Program == "git" || last.Program == "find"
}

// Unfamiliar lists the programs that the check expects on the PATH, though they are no common tools.
func (c Check) Unfamiliar() []string {
	var names []string
	for _, call := range c.Script.Calls {
		if !call.Known() && !clients.MatchString(call.Program) && !strings.Contains(call.Program, "/") {
			names = append(names, call.Program)
		}
	}
	return names
}

package plan

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

var (
	// admits marks words by which a command's failure, or its not having been run, is owned up to.
	admits = regexp.MustCompile(`(?i)\b(?:fail\w*|red|errors?|broken|except|pre-?existing|unrelated|flaky|unable|cannot|can't|couldn't|didn't|not|skipp?\w*|` +
		`blocked|missing|unavailable|timed out|locally|only|until|before)\b|[❌⚠✗✘]|失败|失敗`)
	// harmless are the uses of those words that tell of success.
	harmless = regexp.MustCompile(`(?i)\b(?:0|no|zero|without|fix(?:es|ed)?(?: any| all)?)(?: [\w-]+){0,2}? (?:fail\w*|errors?|skipp?\w*)\b`)
)

// Passing is the criterion that a command passes.
func Passing(script string, line int) claims.Criterion {
	return claims.Criterion{Text: "`" + script + "` passes", Line: line}
}

// Admits says that the words beside a command do not claim that it passes.
func Admits(text string) bool {
	return admits.MatchString(harmless.ReplaceAllString(markdown.Mask(text), "")) || byHand.In(text) || conditional.In(text)
}

// ChecksIn reads as criteria the tests, builds and linters that a line says were run. Anything else that it names may
// start a server or change things.
func ChecksIn(line string, number int) (criteria []claims.Criterion) {
	if Admits(line) {
		return nil
	}
	spans := markdown.Spans(line)
	for _, span := range spans {
		// "in `web/`" and "from the backend folder" say where to run it, which a command cannot be told.
		if !span.Code && runsElsewhere.MatchString(span.Text) {
			return nil
		}
	}
	for _, span := range spans {
		if script := strings.TrimPrefix(span.Text, "$ "); span.Code && isCommand(script, false) && isOnlyACheck(script) {
			criteria = append(criteria, Passing(script, number))
		}
	}
	return criteria
}

// checkName is how a project names a target or a script that checks. Nothing else tells, short of running it.
var checkName = regexp.MustCompile(`(?i)(?:^|[^a-z])(?:tests?|check|typecheck|lint|vet|verify|build)(?:$|[^a-z])`)

func isOnlyACheck(text string) bool {
	script, err := shell.Parse(text)
	return err == nil && isFinalCheck(text, "pass") && !slices.ContainsFunc(script.Calls, func(call shell.Call) bool {
		words := call.Words()
		isNamed := call.IsProgram() && checkName.MatchString(path.Base(words[0])) || (call.IsTarget() || call.Interprets()) && checkName.MatchString(path.Base(words[len(words)-1]))
		return call.Kind == shell.Artifact && !isNamed
	}) && script.Has(shell.Test, shell.Build, shell.Lint, shell.Artifact)
}

var runsElsewhere = regexp.MustCompile(`(?i)\b(?:in|from|under|inside|within|against|with)(?: the)?(?: \S+ (?:directory|folder|dir|package)\b| \S*/| ?$)`)

// MarkedCheck reads a script that its format marks as a check. It has no criterion if it needs its lines.
func MarkedCheck(script string, line int) []claims.Criterion {
	if script = oneLine(script); script == "" || strings.Contains(script, "`") {
		return nil
	}
	parsed, err := shell.Parse(script)
	if err != nil || parsed.Detaches() || slices.ContainsFunc(parsed.Calls, func(call shell.Call) bool { return slices.Contains(call.Words(), "install") }) {
		return []claims.Criterion{{Text: script, Line: line}}
	}
	return []claims.Criterion{Passing(script, line)}
}

// Script is the shell text of a fence, if it holds commands.
func Script(code *markdown.Node) (string, bool) { return fencedScript(code, false) }

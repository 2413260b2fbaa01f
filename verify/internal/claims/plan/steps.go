package plan

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

var (
	runLabel      = markdown.Vocabulary{"run"}
	expectedLabel = markdown.Vocabulary{"expected", "expect"}
	// toPass opens an expectation such as "PASS" or "all six tests pass", and toSucceed one such as "all green".
	toPass    = regexp.MustCompile(`(?i)^\W*(?:(?:all|every|both)(?: \w+){0,2} |\d+ |tests? )?pass(?:es|ed)?\b`)
	toSucceed = regexp.MustCompile(`(?i)^\W*(?:(?:all|every\w*|builds?)(?: \w+){0,2} \W?)?(?:ok|green|clean|success|succeeds)\b`)
	// notAlways marks an expectation that some part fails, or that holds only in some places or for some time.
	notAlways = regexp.MustCompile(`\bFAIL|(?i:^[^.(]*\b(?:fails?|failing|except|locally|only|if|unless|until|for now)\b)`)
	// leadsTo stands between a command and its result on one line.
	leadsTo = regexp.MustCompile(`(?i)^\s*(?:→|⇒|->|=>|—|–|--)\s*(?:expect(?:ed)?:?\s*)?`)
	// shellSetup are the programs that a check may use besides, since they change only its own shell.
	shellSetup = []string{"cd", "export", "set", "echo"}
)

// passingRuns reads as a criterion each step that runs a command and expects it to pass. A step that expects to fail is
// about the code before the work.
func passingRuns(task *markdown.Node) []claims.Criterion {
	var criteria []claims.Criterion
	add := func(script, expectation string, line int) {
		stated := Passing(script, line)
		if isFinalCheck(script, expectation) && !slices.ContainsFunc(criteria, func(c claims.Criterion) bool { return c.Text == stated.Text }) {
			criteria = append(criteria, stated)
		}
	}
	var previous *markdown.Node
	manual := false
	for node := range task.All() {
		if topicOf(node) == step {
			manual = byHand.In(node.Text)
		}
		switch {
		case manual:
		case expectedLabel.Is(node.Label) && previous != nil:
			add(commandOf(previous), node.Value, previous.Line)
		case node.Kind != markdown.Code && !byHand.In(node.Text):
			spans := markdown.Spans(node.Text)
			for i := 0; i+1 < len(spans) && !conditional.In(spans[i].Text); i++ {
				if lead := leadsTo.FindString(spans[i+1].Text); spans[i].Code && lead != "" && isCommand(spans[i].Text, false) {
					add(spans[i].Text, strings.TrimPrefix(spans[i+1].Text, lead), node.Line)
				}
			}
		}
		// A fence belongs to the words that introduce it, and shares their conditions.
		if node.Kind == markdown.Code && previous != nil && (byHand.In(previous.Text) || conditional.In(previous.Label)) {
			previous = nil
		} else {
			previous = node
		}
	}
	return criteria
}

// commandOf is the command that a fence or a "Run:" line holds, on one line, or else empty.
func commandOf(node *markdown.Node) string {
	if node.Kind == markdown.Code {
		if script, ok := fencedScript(node, false); ok {
			return oneLine(script)
		}
		return ""
	}
	if spans := markdown.Spans(strings.TrimSuffix(node.Value, ".")); runLabel.Is(node.Label) && len(spans) == 1 && spans[0].Code {
		return spans[0].Text
	}
	return ""
}

// oneLine joins a script's commands so that each must pass. It is empty for a script that needs its lines.
func oneLine(script string) string {
	if strings.Count(script, "(")+strings.Count(script, "{") > maxBrackets {
		return ""
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return ""
	}
	var commands []string
	for _, statement := range file.Stmts {
		var text strings.Builder
		if err := syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, statement); err != nil || statement.Background {
			return ""
		}
		commands = append(commands, strings.TrimSpace(text.String()))
	}
	return strings.Join(commands, " && ")
}

// isFinalCheck says that a command is a check which should still pass when all the work is done. Only the word "pass"
// makes a check of a program that is no test, build or linter, since a server too starts with "success".
func isFinalCheck(text, expectation string) bool {
	passes := toPass.MatchString(expectation)
	if text == "" || strings.ContainsAny(text, "`\n") || notAlways.MatchString(expectation) || !passes && !toSucceed.MatchString(expectation) {
		return false
	}
	script, err := shell.Parse(text)
	if err != nil || script.Detaches() {
		return false
	}
	for _, call := range script.Calls {
		isChore := call.Kind == shell.Trivial && !slices.Contains(shellSetup, call.Program)
		// A folder beside the repository, such as the author's work tree, is in no checkout.
		leaves := call.Program == "cd" && strings.Contains(call.Text, " ../")
		if isChore || leaves || call.Program == "git" || slices.Contains(call.Words(), "install") || call.Kind == shell.Artifact && !passes {
			return false
		}
	}
	return passes || script.Has(shell.Test, shell.Build, shell.Lint)
}

// dropScratchChecks takes away the checks that name a file which the plan deletes, and those of a task that writes one.
// They cannot pass at the end.
func dropScratchChecks(read claims.Plan) {
	deleted := map[string]bool{}
	for _, file := range read.AllFiles() {
		deleted[file.Path] = deleted[file.Path] || file.Action == claims.Delete
	}
	for i, task := range read.Tasks {
		writesScratch := slices.ContainsFunc(task.Files, func(file claims.PlannedFile) bool { return file.Action != claims.Delete && deleted[file.Path] })
		read.Tasks[i].Criteria = slices.DeleteFunc(task.Criteria, func(c claims.Criterion) bool {
			command, isStep := strings.CutSuffix(c.Text, "` passes")
			return isStep && (writesScratch || slices.ContainsFunc(strings.Fields(command), func(word string) bool { return deleted[word] }))
		})
	}
}

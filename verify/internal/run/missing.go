package run

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/ansi"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

var (
	// notFound is how bash, dash, env and make name a program that they cannot find.
	notFound = regexp.MustCompile(`(?m)(?:(?:line |: )\d+: (\S+): (?:command )?not found|: (\S+): [Cc]ommand not found|` +
		`(?:env|timeout): (?:failed to run command )?['‘]?([\w.+-]+)['’]?: No such file|` +
		`^make(?:\[\d+\])?: ([\w.+-]+): No such file|: (/\S+): bad interpreter)`)
	noInterpreter = regexp.MustCompile(`(\S+): cannot execute: required file not found`)
	plainName     = regexp.MustCompile(`^[\w./+\\:-]+$`)
)

// missingTool names a program that a failed step needs, that the sandbox lacks, and that the repository could not
// have brought.
func (t *Tree) missingTool(ctx context.Context, step *Step) (string, error) {
	for _, pattern := range t.pool.Languages.Patterns(lang.MissingTool) {
		if match := pattern.FindStringSubmatch(step.Output); match != nil && shell.IsTool(match[1]) {
			return match[1], nil
		}
	}
	for _, pattern := range t.pool.Languages.Patterns(lang.MissingPart) {
		if match := pattern.FindStringSubmatch(ansi.Strip(step.Output)); match != nil {
			return strings.Join(match[1:], ""), nil
		}
	}
	if match := noInterpreter.FindStringSubmatch(step.Output); match != nil {
		return "the interpreter of " + match[1], nil
	}
	var script strings.Builder
	suspects := t.suspects(step)
	for _, name := range suspects {
		script.WriteString("command -v '" + name + "' >/dev/null || { echo '" + name + "'; exit; }\n")
	}
	if len(suspects) == 0 {
		return "", nil
	}
	outcome, err := t.workspace.Run(ctx, sandbox.Command{Script: script.String(), Timeout: t.pool.Timeout})
	return strings.TrimSpace(outcome.Stdout), err
}

// suspects are the tools that a step seems not to have found.
func (t *Tree) suspects(step *Step) []string {
	const most = 20
	var names []string
	for _, exit := range step.Exits {
		if exit.Code == shell.NotFound {
			names = append(names, exit.Program)
		}
	}
	for _, match := range notFound.FindAllStringSubmatch(step.Output, most) {
		names = append(names, strings.Join(match[1:], ""))
	}
	return slices.DeleteFunc(names, func(name string) bool {
		// A script that carries on without a tool fails for another reason.
		optional := slices.ContainsFunc(step.Exits, func(exit shell.Exit) bool { return exit.Program == name && exit.Optional() })
		return optional || !plainName.MatchString(name) || t.owns(name)
	})
}

// owns says whether a program is one that the repository has to hold or build.
func (t *Tree) owns(program string) bool {
	installed := t.pool.Languages.Any(func(l *lang.Language) bool {
		return slices.ContainsFunc(l.ToolFolders, func(folder string) bool { return strings.Contains(program, folder) })
	})
	switch {
	case installed || strings.Contains(program, `\`):
		return false
	case path.IsAbs(program):
		return strings.HasPrefix(program, t.workspace.Dir()+"/") || strings.HasPrefix(program, "/tmp/")
	}
	return strings.Contains(program, "/") || t.pool.Languages.IsCode(program)
}

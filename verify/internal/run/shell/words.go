package shell

import (
	"path"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// Words are the call's program and arguments without wrappers and quotes, with "$" for each expansion.
func (c Call) Words() []string {
	if file, err := parse(c.Text); err == nil && len(file.Stmts) == 1 {
		if call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			return unwrap(words(call))
		}
	}
	return []string{c.Program}
}

// Known says whether the call's program is a common utility, runner or interpreter.
func (c Call) Known() bool {
	name := c.Program
	return name == "[[" || builtins[name] || chores[name] || looks[name] || IsTool(name) || taskRunners[name] || c.Interprets()
}

// Interprets says whether the call's program runs the script that it is given.
func (c Call) Interprets() bool {
	return interpreter.MatchString(path.Base(c.Program))
}

// Detaches says whether the script starts something in the background.
func (s Script) Detaches() bool {
	return slices.ContainsFunc(s.Calls, func(call Call) bool { return call.Fate == detached })
}

// IsTarget says whether the call has a task runner start something that the project defines: tests, a build or its program.
func (c Call) IsTarget() bool {
	name := path.Base(c.Program)
	return c.Kind == Artifact && (ownTargets[name] || scriptRunners[name])
}

// IsProgram says whether the call starts a program or script of the project's directly.
func (c Call) IsProgram() bool {
	return c.Kind == Artifact && !c.IsTarget()
}

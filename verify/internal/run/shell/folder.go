package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// In is a command that runs another in a folder below the one in which it starts.
func In(dir, command string) string {
	if dir == "." || dir == "" || command == "" {
		return command
	}
	if strings.HasPrefix(dir, "-") {
		dir = "./" + dir
	}
	// Only a NUL cannot be quoted, and no path has one.
	word, _ := syntax.Quote(dir, syntax.LangBash)
	// A line of its own keeps the change of folder out of a background job, and out of the reach of a comment.
	if strings.ContainsAny(strings.ReplaceAll(command, "&&", ""), "\n&#") {
		return "cd " + word + " || exit\n" + command
	}
	return "cd " + word + " && " + command
}

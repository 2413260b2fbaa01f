// Package hookfile says where coding agents keep their hooks, for init to write and for a verdict to recognise.
package hookfile

import "slices"

// Command is what an agent runs when it stops.
const Command = "proofmark hook"

// Each path starts at the repository's root.
const (
	Claude  = ".claude/settings.json"
	Codex   = ".codex/hooks.json"
	Gemini  = ".gemini/settings.json"
	Copilot = ".github/hooks/proofmark.json"
	Cursor  = ".cursor/hooks.json"
)

// Is says whether a path is one of these files.
func Is(path string) bool {
	return slices.Contains([]string{Claude, Codex, Gemini, Copilot, Cursor}, path)
}

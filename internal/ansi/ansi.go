// Package ansi knows the codes with which a program colours its output or moves a terminal's cursor.
package ansi

import (
	"regexp"
	"strings"
)

// AfterEscape is the pattern of a code without its leading escape character, which XML, JSON and source code each
// spell in their own way. It leaves out the sequences that carry text, such as links, since that text may matter.
const AfterEscape = `\[[0-?]*[ -/]*[@-~]`

var (
	code    = regexp.MustCompile(`\x1b` + AfterEscape)
	leading = regexp.MustCompile(`^\x1b` + AfterEscape)
)

// Strip removes the codes from a text.
func Strip(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return code.ReplaceAllString(text, "")
}

// Leading returns the code that a text starts with, or nothing.
func Leading(text string) string { return leading.FindString(text) }

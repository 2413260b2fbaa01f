// Package inert keeps untrusted text as text: in a terminal, a runner's log, Markdown and HTML.
package inert

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/proofmark/proofmark/internal/ansi"
)

// ignorable is what a runner's culture-aware comparison may skip while it looks for a command.
const ignorable = `\p{Mn}\p{Cf}`

var (
	escapeSequence = regexp.MustCompile(`\x1b(?:` + ansi.AfterEscape + `|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])`)
	lineCommand    = regexp.MustCompile(`^([\t\p{Z}` + ignorable + `]*:)[` + ignorable + `]*:`)
	legacyCommand  = regexp.MustCompile(`#[` + ignorable + `]*#[` + ignorable + `]*\[`)
	unseen         = regexp.MustCompile(`[\x7f-\x9f\p{Cf}]`)
)

// Plain removes what a terminal or a runner would act on. Line feeds and tabs stay.
func Plain(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if strings.Contains(text, "\x1b") {
		text = escapeSequence.ReplaceAllString(text, "")
	}
	text = strings.Map(visible, text)
	// Commands go last, since removing a character can join the halves of one.
	text = legacyCommand.ReplaceAllString(text, "## [")
	var out strings.Builder
	for line := range strings.Lines(text) {
		// Line by line, the pattern gives up at the first letter, which keeps long logs quick.
		if lineCommand.MatchString(line) {
			line = lineCommand.ReplaceAllString(line, "$1 :")
		}
		out.WriteString(line)
	}
	return out.String()
}

func visible(r rune) rune {
	switch {
	case r == '\r', r == '\u2028', r == '\u2029':
		return '\n'
	case r == '\n', r == '\t':
		return r
	case r == '\u200c', r == '\u200d': // Persian, Indic scripts and emoji are spelt with the joiners.
		return r
	case unicode.IsControl(r), unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}

// JSON respells an encoded document so that it is safe to print. It decodes to the same values.
func JSON(document string) string {
	document = unseen.ReplaceAllStringFunc(document, func(char string) string {
		var escaped strings.Builder
		for _, unit := range utf16.Encode([]rune(char)) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
		return escaped.String()
	})
	return legacyCommand.ReplaceAllStringFunc(document, func(command string) string {
		return strings.TrimSuffix(command, "[") + `\u005b`
	})
}

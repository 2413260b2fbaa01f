// Package report shows a verify.Result as terminal text, Markdown, JSON and an evidence folder. It treats every string
// in the Result as the pull request's, and keeps it as text.
package report

import (
	"strings"

	"github.com/proofmark/proofmark/report/internal/columns"
	"github.com/proofmark/proofmark/report/internal/inert"
)

// Plain makes untrusted text safe for a terminal or a runner's log. It removes escape sequences and control and
// direction characters, turns every line end into a line feed, and breaks up workflow commands.
func Plain(text string) string {
	return inert.Plain(text)
}

// OneLine is Plain for a text that must not wrap in a terminal of some width.
func OneLine(text string, width int) string {
	return columns.Clip(strings.Join(strings.Fields(Plain(text)), " "), width)
}

// Package report shows a verify.Result as terminal text, Markdown, JSON and an evidence folder. It treats every string
// in the Result as the pull request's, and keeps it as text.
package report

import "github.com/proofmark/proofmark/report/internal/inert"

// Plain makes untrusted text safe for a terminal or a runner's log. It removes escape sequences and control and
// direction characters, turns every line end into a line feed, and breaks up workflow commands.
func Plain(text string) string {
	return inert.Plain(text)
}

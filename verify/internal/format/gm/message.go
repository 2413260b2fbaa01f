package gm

import (
	"fmt"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

// resolvedIn reads the list of closed rows that gm appends to a commit's message.
func resolvedIn(message string) []row {
	var rows []row
	listing := false
	for line := range strings.Lines(message) {
		item, isItem := strings.CutPrefix(line, "- ")
		switch text := strings.TrimSpace(line); {
		case strings.EqualFold(text, "Resolved PRD rows:"):
			listing = true
		case listing && isItem:
			if id, comment, ok := strings.Cut(strings.TrimSpace(item), ": "); ok {
				rows = append(rows, row{id: id, title: comment})
			}
		case text == "" && len(rows) > 0, text != "" && len(rows) == 0:
			listing = false
		}
	}
	return rows
}

// unwitnessed is one flaw for the rows that only a commit message calls resolved, as all do where git ignores the file.
func (h *history) unwitnessed(ids []string) {
	flaw := h.flaw(0, claims.Absent, "Have git track "+h.path+", and commit each row closed before gm deletes it.",
		"only a commit message says that row %.80q is resolved, so its witness is unchecked", ids[0])
	flaw.Doubtful = true
	if len(ids) > 1 {
		flaw.Text += fmt.Sprintf(" (one of %d)", len(ids))
	}
}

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
func unwitnessed(ids []string) claims.Flaw {
	text := fmt.Sprintf("only a commit message says that row %.80q is resolved, so its witness is unchecked", ids[0])
	if len(ids) > 1 {
		text += fmt.Sprintf(" (one of %d)", len(ids))
	}
	return claims.Flaw{
		Kind: claims.Absent, Doubtful: true, Statement: claims.Statement{Text: text, Place: claims.Place{Path: prd.path}},
		Remedy: "Have git track " + prd.path + ", and commit each row closed before gm deletes it.",
	}
}

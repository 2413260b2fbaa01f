package pantheon

import (
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// progressPath is the project's log, and all that a fast-track run has to write of its tasks.
const progressPath = ".pantheon/PROGRESS.md"

var anyStatus = slices.Concat(done, troubled)

// briefReports reads tasks that are reported in one line each: a table's row, or a bullet that opens with the id.
func briefReports(root *markdown.Node, p phasePlan) []report {
	var reports []report
	for node := range root.All() {
		switch node.Kind {
		case markdown.Table:
			for _, row := range node.Children {
				if r := rowReport(node.Cells, row); r.id != "" && r.status.text != "" {
					reports = append(reports, r)
				}
			}
		case markdown.Item:
			if r := bulletReport(node); p.has(p.resolve(key(r.id))) && r.status.text != "" {
				reports = append(reports, r)
			}
		}
	}
	return reports
}

func rowReport(columns []string, row *markdown.Node) report {
	cell := func(names ...string) field {
		if i := slices.IndexFunc(columns, markdown.Vocabulary(names).Is); i >= 0 {
			return field{row.Cells[i], row.Line}
		}
		return field{}
	}
	id := cell("id", "task id")
	if id.text == "" {
		id = cell("task")
	}
	return report{
		id: leadingID(id.text), line: row.Line,
		status: cell("status"), verification: cell("verification", "verification result", "result"), retries: cell("retries"),
		commit: firstSpan(cell("commit").text),
		files:  plan.Files(&markdown.Node{Value: cell(reportedFiles...).text, Line: row.Line}),
	}
}

func bulletReport(item *markdown.Node) report {
	r := report{id: leadingID(item.Text), line: item.Line}
	for _, word := range tokens(markdown.Mask(item.Text)) {
		// Only capitals tell a status from a word of the task's title.
		if word == key(word) && anyStatus.Is(word) {
			r.status = field{word, item.Line}
		}
	}
	return r
}

func leadingID(text string) string {
	words := tokens(text)
	if len(words) > 1 && strings.EqualFold(words[0], "task") {
		return words[1]
	}
	return token.FindString(text)
}

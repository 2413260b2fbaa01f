package receipt

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	answerColumn = markdown.Vocabulary{"result", "answer", "verdict", "status", "outcome", "pass", "met", "결과", "판정", "结果"}
	rowNumber    = regexp.MustCompile(`^#?(\d{1,3})\.?$`)
)

// readRow takes the answer from the column named for it, else from the cell that says it most plainly.
func readRow(cells, columns []string) reading {
	row := reading{}
	if first := readCheck(cells[0]); first.labelled {
		row.number, row.labelled = first.number, true
	} else if m := rowNumber.FindStringSubmatch(cells[0]); m != nil {
		row.number, _ = strconv.Atoi(m[1])
	}
	chosen, best := -1, 0
	readings := make([]reading, len(cells))
	for i, cell := range cells {
		readings[i] = readCheck(cell)
		if score := cellScore(readings[i], columns[i]); score > best {
			chosen, best = i, score
		}
	}
	var basis []string
	for i, cell := range cells {
		if i == chosen {
			row.answer, row.sure, cell = readings[i].answer, true, readings[i].basis
		} else if i == 0 && row.number > 0 {
			continue
		}
		if cell = strings.Trim(cell, " —–-"); cell != "" {
			basis = append(basis, cell)
		}
	}
	row.basis = strings.Join(basis, " — ")
	return row
}

func cellScore(cell reading, column string) int {
	switch {
	case cell.answer == claims.Unanswered:
		return 0
	case answerColumn.In(column):
		return 3
	case cell.basis == "":
		return 2
	}
	return 1
}

func (r *reader) row(l line) {
	if r.section != findings {
		if check := readRow(l.node.Cells, l.columns); check.answer != claims.Unanswered && r.section == checks || check.labelled {
			r.add(check, l)
		}
	}
	isTag := func(cell string) bool {
		rest, tagged := isBlocking(cell)
		return tagged && (rest == "" || isOpen(rest))
	}
	if r.section != checks && slices.ContainsFunc(l.node.Cells, isTag) && !slices.ContainsFunc(l.node.Cells, settled.Starts) {
		r.open = append(r.open, claims.Remark{Text: l.text, Line: l.number})
	}
}

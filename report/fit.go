package report

import (
	"slices"
	"sort"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify"
)

const whereTheRestIs = "`proofmark verify` and the evidence folder have it all."

// blocksWithMessages is how many blocks keep saying what is wrong, even if later ones must go for it.
const blocksWithMessages = 10

// Markdown is the report for a comment, a check run or a job summary, in at most maxBytes (0 is no limit). To fit, it
// sheds logs, the receipts' text, passing rows, further places, notes, warnings and the places to read, in that order, and
// says what it cut. Blocks then shrink to their rule and place, and only those that still do not fit go.
func Markdown(r verify.Result, maxBytes int) string {
	var c cuts
	var text string
	known := escaped{prose: map[string]string{}, code: map[string]string{}}
	proofs := proofsOf(r)
	fits := func() bool {
		text = renderPage(r, c, maxBytes, known, proofs)
		return maxBytes <= 0 || len(text) <= maxBytes
	}
	// shed cuts as few of a list's last items as it can, or else all of them.
	shed := func(cut *int, length int) bool {
		*cut = sort.Search(length, func(n int) bool {
			*cut = n
			return fits()
		})
		return fits()
	}
	found := byLevel(r.Findings)
	for ; c.detail <= noRemedies; c.detail++ {
		if fits() || c.detail == noPassingRows && shed(&c.further, found.furtherListed()) ||
			c.detail == noNotes && shed(&c.warnings, len(found.places)+len(found.warnings)) {
			return text
		}
	}
	if shed(&c.messages, max(0, len(found.blocks)-blocksWithMessages)) ||
		shed(&c.causes, len(furtherCauses(r))) || shed(&c.blocks, len(found.blocks)) {
		return text
	}
	return verdictAlone(r, maxBytes)
}

func verdictAlone(r verify.Result, maxBytes int) string {
	for _, text := range []string{title(r) + "\n\nThe report was cut to fit.\n", title(r) + "\n"} {
		if len(text) <= maxBytes {
			return text
		}
	}
	word := strings.TrimPrefix(verdictStatus(r).words, "Proofmark: ")
	return word[:min(len(word), maxBytes)]
}

// detail is how much of a report is left. Each level also lacks what those before it lack.
type detail int

const (
	_ detail = iota // everything
	shortLogs
	noPassingLogs
	noLogs
	noReceiptText
	noPassingRows
	noNotes
	noExcerpts
	noRows
	noRemedies
)

// cuts says what one attempt at a page leaves out: a level of detail, and a number of items from the end of each list.
type cuts struct {
	detail                                      detail
	further, warnings, messages, causes, blocks int
}

func (c cuts) keepsLog(s verify.Step) bool {
	return c.detail < noPassingLogs || c.detail < noLogs && stepFails(s)
}

// describe names what the cuts take from this result, the weightiest first.
func (c cuts) describe(r verify.Result) string {
	found := byLevel(r.Findings)
	hasRows := len(r.Runs)+len(r.Steps) > 0 || r.Proof != ""
	hasLogs := slices.ContainsFunc(r.Steps, func(s verify.Step) bool { return !blank(s.Output) })
	quotes := hasExcerpts(r.Findings)
	losses := []struct {
		applies bool
		what    string
	}{
		{c.blocks > 0, words.Count(c.blocks, "block")},
		{c.messages > c.blocks, "the messages of the last " + words.Count(c.messages-c.blocks, "block")},
		{c.causes > 0, words.Count(c.causes, "cause")},
		{c.warnings > 0, words.Count(c.warnings, "warning")},
		{c.detail >= noRemedies && len(found.blocks) > 0, "remedies"},
		{c.detail >= noExcerpts && quotes, "excerpts"},
		{c.detail >= noNotes && len(found.notes)+len(found.further)+len(r.Notices) > 0, "notes"},
		{c.detail < noNotes && c.further > 0, words.Count(c.further, "place") + " with unproven lines"},
		{c.detail >= noRows && hasRows, "all rows"},
		{c.detail >= noPassingRows && c.detail < noRows && hasRows, "passing rows, criteria, runs with the work altered"},
		{c.detail >= noReceiptText && len(r.Runs) > 0, "the receipts' text"},
		{c.detail >= noLogs && hasLogs, "logs"},
		{c.detail == noPassingLogs && hasLogs, "the logs of steps that did not fail"},
		{c.detail >= shortLogs && (c.detail < noLogs && hasLogs || c.detail < noExcerpts && quotes), "the start of long output"},
	}
	var lost []string
	for _, loss := range losses {
		if loss.applies {
			lost = append(lost, loss.what)
		}
	}
	return strings.Join(lost, ", ")
}

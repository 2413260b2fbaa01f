package report

import (
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/report/internal/columns"
	"github.com/proofmark/proofmark/report/internal/inert"
	"github.com/proofmark/proofmark/verify"
)

const (
	// mostPlaces is what a reviewer takes in at a glance.
	mostPlaces = 3
	// These bound the list of further places, which can have hundreds.
	furtherInText, furtherInMarkdown = 5, 50
	codeWidth                        = 60

	// editLabel keeps the edit from being read as a suggestion.
	editLabel = "the line (-) and the wrong edit (+)"
)

func placesHeading(n int) string {
	return words.Count(n, "place") + " to read"
}

func (f findings) furtherHeading() string {
	noun := "place"
	if len(f.places) > 0 {
		noun = "more place"
	}
	return words.Count(len(f.further), noun) + " with unproven lines"
}

// warningsHeading says "other" after places, which the headline counts as warnings too.
func (f findings) warningsHeading() string {
	if len(f.places) > 0 {
		return words.Count(len(f.warnings), "other warning")
	}
	return words.Count(len(f.warnings), "warning")
}

func notListed(n int) string {
	return some(n, "more, which the JSON result lists")
}

// inBrief says in one line what is wrong at a further place, with write giving each piece its form.
func inBrief(f verify.Finding, write func(inert.Line) string) string {
	code := func(label string) string {
		for _, excerpt := range f.Excerpts {
			if excerpt.Label == label && !blank(excerpt.Text) {
				return write(inert.Code(columns.Clip(strings.TrimSpace(Plain(excerpt.Text)), codeWidth)))
			}
		}
		return ""
	}
	if before, after := code("before"), code("after"); before != "" && after != "" {
		return "unnoticed: " + before + " → " + after
	}
	return joinKnown(" · ", code("line"), write(inert.Prose(columns.Clip(Plain(f.Message), 2*codeWidth))))
}

func (t *terminal) count(p proofs) {
	count := p.count()
	if count.words == "" {
		return
	}
	t.line("")
	t.line(joinKnown(" · ", t.paint(bold+";"+count.color, count.cell().text), p.rest()))
	t.indented(prose(p.whyUnmeasured()))
}

func (t *terminal) further(found findings) {
	if len(found.further) == 0 {
		return
	}
	t.heading(found.furtherHeading())
	var rows [][]cell
	for _, f := range found.further[:min(len(found.further), furtherInText)] {
		rows = append(rows, []cell{{text: noteLook.symbol + " " + inert.Code(place(f)).Terminal()}, {text: inBrief(f, inert.Line.Terminal)}})
	}
	for _, line := range t.align(rows) {
		t.indented(line)
	}
	if rest := notListed(len(found.further) - len(rows)); rest != "" {
		t.indented(t.paint(dim, "… and "+rest))
	}
}

func (p *page) count() {
	count := p.proofs.count()
	if count.words == "" {
		return
	}
	p.block("### " + count.html())
	p.block(joinKnown(lineBreak, p.proofs.rest(), markdown(p.proofs.whyUnmeasured())))
}

func (p *page) further(found findings) {
	if len(found.further) == 0 {
		return
	}
	var items []string
	for _, f := range found.further[:found.furtherListed()-p.cuts.further] {
		items = append(items, "<li>"+joinKnown(" · ", inert.Code(place(f)).HTML(), inBrief(f, inert.Line.HTML))+"</li>")
	}
	var list string
	if len(items) > 0 {
		if rest := notListed(len(found.further) - len(items)); rest != "" {
			items = append(items, "<li>… and "+rest+"</li>")
		}
		list = "<ul>\n" + strings.Join(items, "\n") + "\n</ul>"
	}
	p.block(fold("<b>"+found.furtherHeading()+"</b>", list))
}

// furtherListed is how many further places an uncut page lists.
func (f findings) furtherListed() int {
	return min(len(f.further), furtherInMarkdown)
}

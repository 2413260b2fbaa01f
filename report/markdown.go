package report

import (
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/report/internal/columns"
	"github.com/proofmark/proofmark/report/internal/inert"
	"github.com/proofmark/proofmark/verify"
)

const lineBreak = "  \n"

// page is one attempt at the Markdown report.
type page struct {
	cuts cuts
	// limit is the most bytes, or 0 for any number.
	limit int
	escaped
	proofs proofs
	out    strings.Builder
}

// escaped remembers the findings' text as Markdown, since fitting writes the same findings dozens of times.
type escaped struct {
	prose, code map[string]string
}

func remember(known map[string]string, read func(string) inert.Line, text string) string {
	if _, ok := known[text]; !ok {
		known[text] = read(text).Markdown()
	}
	return known[text]
}

// overflows says that the page is over its limit already, so writing the rest would be wasted.
func (p *page) overflows() bool {
	return p.limit > 0 && p.out.Len() > p.limit+len("\n")
}

func renderPage(r verify.Result, c cuts, limit int, known escaped, proofs proofs) string {
	p := page{cuts: c, limit: limit, escaped: known, proofs: proofs}
	found := byLevel(r.Findings)
	p.block(title(r))
	if headline := markdown(r.Headline); headline != "" {
		p.block("**" + headline + "**")
	}
	p.block(modeLine(r))
	if len(r.Causes) > 0 {
		causes := furtherCauses(r)
		p.block(notAFinding)
		p.bullets("", causes[:len(causes)-c.causes])
	}
	p.count()
	p.findings(failedLook, words.Count(len(found.blocks), "block"), found.blocks, c.blocks)
	if r.HowToWaive != "" && c.detail < noRemedies {
		p.block("**To waive:** " + markdown(r.HowToWaive))
	}
	p.findings(warningLook, placesHeading(len(found.places)), found.places, max(0, c.warnings-len(found.warnings)))
	if c.detail < noNotes {
		p.further(found)
	}
	p.findings(warningLook, found.warningsHeading(), found.warnings, min(c.warnings, len(found.warnings)))
	if c.detail < noRows {
		runs, quiet := proofs.shownRuns(r.Runs)
		for _, i := range runs {
			p.tasks(r.Runs[i], grouped(proofs.rows(i, r.Runs[i])))
			p.reviews(r.Runs[i].Reviews)
		}
		p.block(quiet)
		if showsWholeProof(r) {
			proof := unlessBlocked(proofStatus(r.Proof), proofs.blocked)
			p.block("### Proof")
			p.block("<p>" + joinKnown(": ", "<b>"+proof.html()+"</b>", inert.Prose(r.ProofDetail).HTML()) + "</p>")
		}
		p.steps(r)
	}
	if c.detail < noNotes {
		p.findings(noteLook, words.Count(len(found.notes), "note"), found.notes, 0)
		p.bullets("### About this verification", r.Notices)
	}
	if lost := c.describe(r); lost != "" {
		p.block("> Cut to fit: " + lost + ". " + whereTheRestIs)
	}
	if c.detail < noRows {
		p.footer(r)
	}
	return strings.TrimSuffix(p.out.String(), "\n")
}

func title(r verify.Result) string {
	return "## " + verdictStatus(r).html()
}

func markdown(text string) string {
	return inert.Prose(text).Markdown()
}

func (s status) html() string {
	words := inert.Prose(s.words).HTML()
	if s.look == saidLook {
		words = "<i>" + words + "</i>"
	}
	return joinKnown(" ", s.emoji, words)
}

// block adds one Markdown or HTML block, and the blank line that ends it.
func (p *page) block(text string) {
	if text != "" {
		p.out.WriteString(text + "\n\n")
	}
}

func (p *page) bullets(heading string, items []string) {
	if len(items) == 0 {
		return
	}
	p.block(heading)
	for _, item := range items {
		p.out.WriteString("- " + markdown(item) + "\n")
	}
	p.out.WriteString("\n")
}

// fold hides blocks of Markdown under a summary in HTML. With nothing to hide, it is the summary alone.
func fold(summary string, blocks ...string) string {
	body := joinKnown("\n\n", blocks...)
	if body == "" {
		return "<p>&emsp;" + summary + "</p>"
	}
	return "<details><summary>" + summary + "</summary>\n\n" + body + "\n\n</details>"
}

func (p *page) findings(l look, heading string, list []verify.Finding, cut int) {
	if len(list) == cut {
		return
	}
	p.block("### " + heading)
	for i, f := range list[:len(list)-cut] {
		if p.overflows() {
			return
		}
		if f.Level == verify.Block && i >= len(list)-p.cuts.messages {
			f.Message = ""
		}
		p.finding(l, f)
	}
}

func (p *page) finding(l look, f verify.Finding) {
	escape := func(text string) string { return remember(p.prose, inert.Prose, text) }
	var task string
	if f.Task != "" {
		task = escape("task " + f.Task)
	}
	heading := joinKnown(" · ", "**"+escape(f.Rule)+"**", remember(p.code, inert.Code, place(f)), task)
	lines := []string{l.emoji + " " + heading, escape(f.Message)}
	if f.Lowered != "" {
		lines = append(lines, escape(onlyWarns(f)))
	}
	if f.Waiver != nil {
		lines = append(lines, "**Waived** "+escape(waivedBy(f.Waiver)))
	}
	var folds []string
	if p.cuts.detail < noExcerpts {
		difference, excerpts := takeDifference(f.Excerpts)
		if difference != "" {
			folds = append(folds, p.difference(differenceLabel(f), difference))
		}
		for _, excerpt := range excerpts {
			if fitsALine(excerpt.Text) {
				lines = append(lines, markdown(excerpt.Label+":")+" "+inert.Code(excerpt.Text).Markdown())
			} else {
				folds = append(folds, fold(inert.Prose(excerpt.Label).HTML(), inert.Fence(p.log(excerpt.Text))))
			}
		}
	}
	if f.Remedy != "" && p.cuts.detail < noRemedies {
		// The test to add makes sense only after the edit that it is to notice.
		if fix := "**Fix:** " + escape(f.Remedy); f.Rule == verify.LineRule && len(folds) > 0 {
			folds = append(folds, fix)
		} else {
			lines = append(lines, fix)
		}
	}
	item := joinKnown("\n\n", joinKnown(lineBreak, lines...), strings.Join(folds, "\n\n"))
	p.block("- " + strings.ReplaceAll(item, "\n", "\n  "))
}

// difference shows a diff, folded only if it would push the rest out of view.
func (p *page) difference(label, text string) string {
	const openLines = 20
	fence := strings.Replace(inert.Fence(p.log(text)), "text\n", "diff\n", 1)
	details := "<details open>"
	if strings.Count(text, "\n") >= openLines {
		details = "<details>"
	}
	return strings.Replace(fold(label, fence), "<details>", details, 1)
}

func fitsALine(text string) bool {
	text = strings.TrimSpace(Plain(text))
	return !strings.Contains(text, "\n") && columns.Width(text) <= 2*commentWidth
}

func (p *page) log(text string) string {
	const shortLogLines = 40
	if p.cuts.detail >= shortLogs {
		return tail(text, shortLogLines)
	}
	return text
}

func (p *page) footer(r verify.Result) {
	var entries []string
	if len(r.Runs)+len(r.Steps) > 0 {
		for _, entry := range legend {
			entries = append(entries, entry.html())
		}
	}
	if small := joinKnown("<br>", strings.Join(entries, " · "), inert.Prose(provenance(r)).HTML()); small != "" {
		p.block("<hr><sub>" + small + "</sub>")
	}
}

package report

import (
	"io"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/report/internal/columns"
	"github.com/proofmark/proofmark/report/internal/inert"
	"github.com/proofmark/proofmark/verify"
)

// Style is how terminal text is dressed.
type Style struct {
	// Color adds ANSI colours. The text says the same without them.
	Color bool
}

const (
	bold = "1"
	dim  = "2"

	nameWidth    = 52
	failureLines = 12
)

// Text writes the report for a terminal or a log. It leaves out the receipts' text and all but one failure's log.
func Text(w io.Writer, r verify.Result, style Style) error {
	t := terminal{style: style}
	verdict, found := verdictStatus(r), byLevel(r.Findings)
	t.line(t.paint(bold+";"+verdict.color, verdict.symbol+" "+verdict.words))
	t.indented(prose(r.Headline))
	t.indented(modeLine(r))
	if len(r.Causes) > 0 {
		t.indented(notAFinding)
		t.bullets(furtherCauses(r))
	}
	proofs := proofsOf(r)
	t.count(proofs)
	t.findings(failedLook, words.Count(len(found.blocks), "block"), found.blocks)
	if r.HowToWaive != "" {
		t.heading("To waive")
		t.indented(prose(r.HowToWaive))
	}
	t.findings(warningLook, placesHeading(len(found.places)), found.places)
	t.further(found)
	t.findings(warningLook, found.warningsHeading(), found.warnings)
	runs, quiet := proofs.shownRuns(r.Runs)
	for _, i := range runs {
		t.tasks(r.Runs[i], grouped(proofs.rows(i, r.Runs[i])))
		t.reviews(r.Runs[i].Reviews)
	}
	if quiet != "" {
		t.line("")
		t.indented(quiet)
	}
	if showsWholeProof(r) {
		proof := unlessBlocked(proofStatus(r.Proof), proofs.blocked).cell()
		t.heading("Proof")
		t.indented(joinKnown(": ", t.paint(proof.color, proof.text), prose(r.ProofDetail)))
	}
	t.steps(r)
	t.findings(noteLook, words.Count(len(found.notes), "note"), found.notes)
	if len(r.Notices) > 0 {
		t.heading("About this verification")
		t.bullets(r.Notices)
	}
	t.footer(r)
	_, err := io.WriteString(w, t.out.String())
	return err
}

// terminal gathers the text. Only its own lines start at the left margin, so no other can pass for a verdict.
type terminal struct {
	style Style
	out   strings.Builder
}

func prose(text string) string {
	return inert.Prose(text).Terminal()
}

func (t *terminal) paint(color, text string) string {
	if !t.style.Color || color == "" || text == "" {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

func (t *terminal) line(text string) {
	t.out.WriteString(strings.TrimRight(text, " ") + "\n")
}

func (t *terminal) indented(text string) {
	if text != "" {
		t.line("  " + text)
	}
}

func (t *terminal) heading(text string) {
	t.line("\n" + t.paint(bold, text))
}

func (t *terminal) bullets(items []string) {
	for _, item := range items {
		t.indented("- " + prose(item))
	}
}

func (t *terminal) quote(text string) {
	for line := range strings.SplitSeq(strings.Trim(Plain(text), "\n"), "\n") {
		t.line("    " + t.paint(dim, "│") + " " + line)
	}
}

func (t *terminal) difference(label, text string) {
	if text == "" {
		return
	}
	t.line("    " + t.paint(dim, label+":"))
	colors := map[byte]string{'-': failedLook.color, '+': seenLook.color}
	for line := range strings.SplitSeq(text, "\n") {
		t.line("    " + t.paint(dim, "│") + " " + t.paint(colors[line[0]], strings.TrimRight(line, " ")))
	}
}

func (t *terminal) findings(l look, heading string, list []verify.Finding) {
	if len(list) == 0 {
		return
	}
	t.heading(heading)
	for i, f := range list {
		if i > 0 {
			t.line("")
		}
		where, task := t.paint(bold, inert.Code(place(f)).Terminal()), ""
		if f.Task != "" {
			task = prose("task " + f.Task)
		}
		t.indented(joinKnown(" ", t.paint(l.color, l.symbol), where, t.paint(l.color, "["+prose(f.Rule)+"]"), task))
		t.line("    " + prose(f.Message))
		if f.Lowered != "" {
			t.line("    " + t.paint(dim, prose(onlyWarns(f))))
		}
		if f.Waiver != nil {
			t.line("    " + t.paint(bold, "Waived") + " " + prose(waivedBy(f.Waiver)))
		}
		difference, excerpts := takeDifference(f.Excerpts)
		t.difference(differenceLabel(f), difference)
		for _, excerpt := range excerpts {
			t.line("    " + t.paint(dim, prose(excerpt.Label+":")))
			t.quote(excerpt.Text)
		}
		if f.Remedy != "" {
			t.line("    " + t.paint(bold, "Fix:") + " " + prose(f.Remedy))
		}
	}
}

func (t *terminal) tasks(run verify.Run, tasks []row) {
	t.heading(taskCount(run.Tasks))
	t.indented(t.paint(dim, joinKnown(" · ", prose(run.Harness), inert.Code(run.Plan).Terminal(), prose(run.Title))))
	if len(run.Tasks) == 0 {
		return
	}
	layout := columnsOf(run.Tasks)
	var headings []cell
	for _, heading := range layout.headings() {
		headings = append(headings, cell{prose(heading), dim})
	}
	rows := [][]cell{headings}
	for _, task := range tasks {
		row := []cell{{text: columns.Clip(taskName(task.Task).Terminal(), nameWidth)}}
		for _, s := range layout.cells(task) {
			row = append(row, s.cell())
		}
		rows = append(rows, row)
	}
	lines := t.align(rows)
	t.indented(lines[0])
	for i, task := range tasks {
		t.indented(lines[i+1])
		criteria, ran := criteriaLabel(task.Criteria)
		if !ran && task.Proof == "" {
			criteria = ""
		}
		if below := joinKnown(" · ", prose(taskDetail(task.Task)), task.reach(), t.paint(dim, criteria)); below != "" {
			t.line("     " + t.paint(dim, "↳") + " " + below)
		}
	}
}

func (t *terminal) reviews(reviews []verify.Receipt) {
	if len(reviews) == 0 {
		return
	}
	t.heading("Reviews")
	var rows [][]cell
	for _, review := range reviews {
		rows = append(rows, []cell{
			{text: prose(roleName(review.Role))}, receiptStatus(review).cell(), {inert.Code(review.Path).Terminal(), dim},
		})
	}
	for _, line := range t.align(rows) {
		t.indented(line)
	}
}

func (t *terminal) steps(r verify.Result) {
	t.heading("What Proofmark ran")
	t.indented(prose(execution(r)))
	t.indented(prose(projects(r)))
	t.indented(prose(newTests(r)))
	steps, groups := groupSteps(r)
	var rows [][]cell
	for _, step := range steps {
		command, _ := commandLine(step.Command, nameWidth)
		rows = append(rows, []cell{stepStatus(step).cell(), {text: inert.Code(command).Terminal()}, {prose(stepFacts(step)), dim}})
	}
	// One look at a failure is enough, and a block's excerpt is a better one than the end of a log.
	quoted := hasExcerpts(byLevel(r.Findings).blocks)
	for i, line := range t.align(rows) {
		t.indented(line)
		if step := steps[i]; !quoted && stepFails(step) && !blank(step.Output) {
			t.quote(tail(step.Output, failureLines))
			quoted = true
		}
	}
	for _, group := range groups {
		t.indented(group.name + ": " + group.summary())
	}
}

// footer repeats the verdict, since the last line is the one that a terminal leaves in view.
func (t *terminal) footer(r verify.Result) {
	t.line("")
	if len(r.Runs)+len(r.Steps) > 0 {
		var entries []string
		for _, entry := range legend {
			entries = append(entries, t.paint(entry.color, entry.symbol)+" "+t.paint(dim, entry.words))
		}
		t.line(strings.Join(entries, "   "))
	}
	verdict := verdictStatus(r)
	t.line(joinKnown(" · ", t.paint(bold+";"+verdict.color, verdict.words), t.paint(dim, prose(provenance(r)))))
}

// cell is safe text in a table, with its colour.
type cell struct {
	text, color string
}

func (s status) cell() cell {
	return cell{joinKnown(" ", s.symbol, prose(s.words)), s.color}
}

// align pads rows of equal length into lines.
func (t *terminal) align(rows [][]cell) []string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, c := range row {
			widths[i] = max(widths[i], columns.Width(c.text))
		}
	}
	var lines []string
	for _, row := range rows {
		var line strings.Builder
		for i, c := range row {
			line.WriteString(t.paint(c.color, c.text) + strings.Repeat(" ", widths[i]-columns.Width(c.text)+2))
		}
		lines = append(lines, line.String())
	}
	return lines
}

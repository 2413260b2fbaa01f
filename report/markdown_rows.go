package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/report/internal/columns"
	"github.com/proofmark/proofmark/report/internal/inert"
	"github.com/proofmark/proofmark/verify"
)

// commentWidth is the characters of code that fit across a comment. A receipt is prose, so it is wrapped to this;
// inside a table, one long line would also push the verdicts out of view.
const commentWidth = 92

// tasks writes an HTML table, because a pipe table cannot hold a fold under a row.
func (p *page) tasks(run verify.Run, all []row) {
	p.block("### " + taskCount(run.Tasks))
	p.block(joinKnown(" · ", markdown(run.Harness), inert.Code(run.Plan).Markdown(), markdown(run.Title)))
	tasks := shown(p.cuts, all, taskFails)
	if len(tasks) == 0 {
		return
	}
	layout := columnsOf(run.Tasks)
	headings := layout.headings()
	p.out.WriteString("<table>\n<thead><tr>")
	for _, heading := range headings {
		p.out.WriteString(`<th align="left">` + inert.Prose(heading).HTML() + "</th>")
	}
	p.out.WriteString("</tr></thead>\n")
	for _, task := range tasks {
		if p.overflows() {
			return
		}
		p.out.WriteString("<tr><td><b>" + taskName(task.Task).HTML() + "</b></td>")
		for _, s := range layout.cells(task) {
			p.out.WriteString("<td nowrap>" + s.html() + "</td>")
		}
		p.out.WriteString("</tr>\n")
		if below := proofLine(task) + p.taskFold(task.Task) + p.groupFold(task); below != "" {
			fmt.Fprintf(&p.out, "<tr><td colspan=\"%d\">%s</td></tr>\n", len(headings), below)
		}
	}
	p.block("</table>")
}

// proofLine stays out of the fold, since it is the reason for the row's proof.
func proofLine(task row) string {
	line := joinKnown(" · ", inert.Prose(taskDetail(task.Task)).HTML(), task.reach())
	if line == "" {
		return ""
	}
	return "↳ " + line
}

func (p *page) taskFold(task verify.Task) string {
	if p.cuts.detail >= noPassingRows {
		return ""
	}
	var labels, criteria, receipts []string
	for _, criterion := range task.Criteria {
		criteria = append(criteria, "<li>"+standingStatus(criterion.Standing).html()+": "+inert.Prose(criterion.Text).HTML()+"</li>")
	}
	var list string
	if len(criteria) > 0 {
		label, _ := criteriaLabel(task.Criteria)
		labels = append(labels, label)
		list = "<ul>\n" + strings.Join(criteria, "\n") + "\n</ul>"
	}
	for _, receipt := range task.Receipts {
		if text := p.receiptText(receipt); text != "" {
			receipts = append(receipts, "<p>"+receiptRow(receipt)+"</p>\n\n"+text)
		}
	}
	if len(receipts) > 0 {
		labels = append(labels, words.Count(len(receipts), "receipt"))
	}
	if len(labels) == 0 {
		return ""
	}
	return fold(strings.Join(labels, " · "), list, strings.Join(receipts, "\n\n"))
}

func (p *page) groupFold(group row) string {
	if len(group.members) == 0 || p.cuts.detail >= noPassingRows {
		return ""
	}
	var items []string
	for _, task := range group.members {
		name := inert.Prose(columns.Clip(Plain(joinKnown(". ", task.ID, task.Title)), commentWidth)).HTML()
		items = append(items, "<li>"+joinKnown(" · ", name, task.status().html(), task.proof().words)+"</li>")
	}
	return fold(words.Count(len(items), "task"), "<ul>\n"+strings.Join(items, "\n")+"\n</ul>")
}

func receiptRow(r verify.Receipt) string {
	s := receiptStatus(r)
	name := s.emoji + " <b>" + inert.Prose(roleName(r.Role)).HTML() + "</b>"
	return joinKnown(" · ", name+" "+status{words: s.words}.html(), inert.Code(r.Path).HTML())
}

func (p *page) receiptText(r verify.Receipt) string {
	if blank(r.Text) || p.cuts.detail >= noReceiptText {
		return ""
	}
	// Judges write green ticks too, but in this report a green tick means that Proofmark saw it.
	text := strings.ReplaceAll(Plain(r.Text), seenLook.emoji, "[x]")
	return inert.Fence(columns.Wrap(text, commentWidth))
}

func (p *page) reviews(all []verify.Receipt) {
	reviews := shown(p.cuts, all, receiptFails)
	if len(reviews) == 0 {
		return
	}
	p.block("### Reviews")
	for _, review := range reviews {
		if p.overflows() {
			return
		}
		p.block(fold(receiptRow(review), p.receiptText(review)))
	}
}

func (p *page) steps(r verify.Result) {
	p.block("### What Proofmark ran")
	p.block(markdown(execution(r)))
	p.block(markdown(projects(r)))
	p.block(markdown(newTests(r)))
	rows, groups := groupSteps(r)
	p.stepRows(rows)
	for _, group := range groups {
		summary := "<b>" + group.name + "</b> · " + group.summary()
		if len(shown(p.cuts, group.steps, stepFails)) == 0 {
			p.block(fold(summary))
			continue
		}
		p.block("<details><summary>" + summary + "</summary>\n<blockquote>")
		p.block(group.explanation)
		p.stepRows(group.steps)
		p.block("</blockquote>\n</details>")
	}
}

func (p *page) stepRows(steps []verify.Step) {
	for _, step := range shown(p.cuts, steps, stepFails) {
		if p.overflows() {
			return
		}
		s := stepStatus(step)
		command, whole := commandLine(step.Command, nameWidth)
		var script, output string
		if !whole && p.cuts.detail < noPassingRows {
			script = inert.Fence(step.Command)
		}
		if !blank(step.Output) && p.cuts.keepsLog(step) {
			output = inert.Fence(p.log(step.Output))
		}
		row := s.emoji + " " + inert.Code(command).HTML() + " <b>" + s.words + "</b> · " + inert.Prose(stepFacts(step)).HTML()
		p.block(fold(row, script, output))
	}
}

// shown returns all rows, or only the failing ones once the page has to drop those that pass.
func shown[Row any](c cuts, rows []Row, fails func(Row) bool) []Row {
	if c.detail < noPassingRows {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return !fails(row) })
}

func taskFails(t row) bool {
	return t.Unmet || t.Standing != verify.Observed && t.Standing != verify.Attested || proofStatus(t.Proof).look == warningLook
}

func receiptFails(r verify.Receipt) bool {
	return receiptStatus(r).look != saidLook
}

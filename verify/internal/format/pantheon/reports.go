package pantheon

import (
	"github.com/proofmark/proofmark/verify/internal/claims"
)

// maxRetries is where Pantheon's circuit breaker trips.
const maxRetries = 3

const finishRemedy = "Carry out the task, and commit the summary that reports it."

// readReports holds the summary against the plan.
func (p *phase) readReports() {
	status := p.summary.status
	switch flaw := newFlaw(claims.LeftOpen, p.inSummary(status.line), "", "the execution's status is %.80q", status.text); {
	case status.says(underway):
		p.doubt(flaw, "")
	case status.text != "" && !p.summary.ended():
		p.state(flaw, "")
	}
	for _, id := range p.summary.order {
		if !p.plan.has(id) {
			r := p.summary.reports[id]
			p.state(newFlaw(claims.Unbacked, p.inSummary(r.line), "", "the summary reports the task %q, which the plan does not have", r.id),
				"Use the plan's id, or add the task to the plan and have it audited.")
		}
	}
	waiting := p.notBegun()
	for _, task := range p.run.Plan.Tasks {
		r, reported := p.summary.reports[key(task.ID)]
		switch flaw := newFlaw(claims.Absent, p.inSummary(0), task.ID, "the summary does not report task %q", task.ID); {
		case reported:
			p.readReport(task, r)
		case status.says(underway) && waiting[key(task.ID)]:
			p.doubt(flaw, finishRemedy)
		default:
			p.state(flaw, finishRemedy)
		}
	}
}

func (p *phase) inSummary(line int) claims.Place {
	return claims.Place{Path: p.summary.path, Line: line}
}

func (p *phase) readReport(task claims.Task, r report) {
	if r.retried() > maxRetries {
		p.state(newFlaw(claims.LeftOpen, p.inSummary(r.retries.line), task.ID,
			"task %s has %.40q retries, but had to be escalated after %d", task.ID, r.retries.text, maxRetries), "")
	}
	open := newFlaw(claims.LeftOpen, p.inSummary(max(r.line, r.status.line)), task.ID, "task %s's status is %.80q", task.ID, r.status.text)
	switch {
	case r.status.says(underway):
		p.doubt(open, finishRemedy)
		return
	case r.status.says(done):
		p.findReportedFiles(task, r)
	default:
		p.state(open, "")
	}
	receipt := claims.Receipt{Role: "builder", Duty: claims.JudgesTask, Task: task.ID, Path: p.summary.path}
	if r.onStatusAlone {
		p.addReceipt(receipt, r.status, r.status.word(), r.finished())
	} else {
		p.addResult(receipt, r.verification, task.Prose)
	}
}

// addResult adds the receipt for a check that was run. Planned is what the plan says of its outcome.
func (p *phase) addResult(r claims.Receipt, result field, planned string) {
	p.addReceipt(r, result, result.verdict(), result.passes())
	if code := result.failingExit(planned); code != "" && result.passes() {
		p.state(newFlaw(claims.Contradicted, claims.Place{Path: r.Path, Line: result.line}, r.Task,
			"the %s reports a pass over the exit code %.10s: %.120q", r.Role, code, result.text),
			"Make the check exit 0 and run it again. If that exit code is the right one, say so in the task's criteria.")
	}
}

func (p *phase) findReportedFiles(task claims.Task, r report) {
	for _, file := range r.files {
		if file.Action == claims.Read || p.touches(file) {
			continue
		}
		kind, problem := claims.Unbacked, "the change does not touch it"
		if !p.head.Entry(file.Path).IsFile() {
			kind, problem = claims.Absent, "no commit has it"
		}
		p.state(newFlaw(kind, p.inSummary(file.Line), task.ID, "task %s reports work on %q, but %s", task.ID, file.Path, problem),
			"Commit the work, or correct the summary.")
	}
}

package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify"
)

// What a screen has room for.
const (
	mostRows   = 12
	mostGroups = 8
	mostOpened = 6
	mostRuns   = 3
)

// speaks says that a task has something to tell a reviewer beyond its being done.
func (r row) speaks() bool {
	return r.Standing == verify.Refuted || r.Unmet || r.Proof == verify.Unproven || r.Proof == verify.Weak
}

// grouped folds a long list that has no receipts into a row for each group, followed by the tasks that speak.
func grouped(rows []row) []row {
	if len(rows) <= mostRows || slices.ContainsFunc(rows, func(r row) bool { return len(r.Receipts) > 0 }) {
		return rows
	}
	var groups []row
	for _, task := range rows {
		name := cmp.Or(task.Group, "All tasks")
		i := slices.IndexFunc(groups, func(group row) bool { return group.Title == name })
		if i < 0 && len(groups) < mostGroups {
			groups = append(groups, row{Task: verify.Task{Title: name}})
		} else if i < 0 {
			groups[mostGroups-1].Title = "Further groups"
		}
		if i < 0 {
			i = len(groups) - 1
		}
		groups[i] = groups[i].with(task)
	}
	opened := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !r.speaks() })
	slices.SortStableFunc(opened, func(a, b row) int { return b.weight() - a.weight() })
	return append(groups, opened[:min(len(opened), mostOpened)]...)
}

func (r row) weight() int {
	return -slices.Index([]bool{r.Standing == verify.Refuted, r.Unmet, true}, true)
}

// with adds a task to a group's row.
func (r row) with(task row) row {
	r.members, r.doubted = append(r.members, task), r.doubted || task.doubted
	r.lines.all, r.lines.proven, r.lines.unmeasured = r.lines.all+task.lines.all, r.lines.proven+task.lines.proven, r.lines.unmeasured+task.lines.unmeasured
	switch {
	case r.lines.all == r.lines.unmeasured:
	case r.lines.proven == r.lines.all:
		r.Proof = verify.Proven
	case r.lines.proven > 0:
		r.Proof = verify.Partly
	default:
		r.Proof = verify.Unproven
	}
	return r
}

// status is a task's standing, or a group's count of claims.
func (r row) status() status {
	switch {
	case len(r.members) > 0:
		return r.groupStatus()
	case r.Deferred != "":
		return status{noteLook, "not claimed"}
	case r.Unmet && r.Standing != verify.Refuted:
		return status{warningLook, "unmet"}
	}
	return standingStatus(r.Standing)
}

func (r row) groupStatus() status {
	var claimed, refuted, unmet int
	for _, task := range r.members {
		switch {
		case task.Deferred != "":
			continue
		case task.Standing == verify.Refuted:
			refuted++
		case task.Unmet:
			unmet++
		}
		claimed++
	}
	s := status{noteLook, joinKnown(", ", fmt.Sprintf("%d of %d claimed", claimed, len(r.members)), some(refuted, "refuted"), some(unmet, "unmet"))}
	if refuted > 0 {
		s.look = failedLook
	} else if unmet > 0 {
		s.look = warningLook
	}
	return s
}

// shownRuns picks the runs to show by their index. Of many lists, it leaves out those with nothing to say and counts them.
func (p proofs) shownRuns(runs []verify.Run) (shown []int, rest string) {
	var lists, tasks int
	for i, run := range runs {
		hasReceipts := slices.ContainsFunc(run.Tasks, func(task verify.Task) bool { return len(task.Receipts) > 0 }) ||
			slices.ContainsFunc(run.Reviews, func(r verify.Receipt) bool { return r.Verdict != "" })
		if len(runs) <= mostRuns || hasReceipts || len(run.Tasks) == 0 || slices.ContainsFunc(p.rows(i, run), row.speaks) {
			shown = append(shown, i)
		} else {
			lists, tasks = lists+1, tasks+len(run.Tasks)
		}
	}
	if lists > 0 {
		rest = fmt.Sprintf("Nothing was found against the %s of %s", words.Count(tasks, "task"), words.Count(lists, "list"))
		if len(shown) > 0 {
			rest += " besides"
		}
		rest += "."
	}
	return shown, rest
}

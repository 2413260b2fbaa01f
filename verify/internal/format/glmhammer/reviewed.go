package glmhammer

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// reviewedAt is the commit whose source both final reviews saw.
func (h *history) reviewedAt(s span, run claims.Run, log dispatchLog) string {
	earliest, journaled := len(s.commits), true
	for _, review := range run.Receipts {
		if review.Duty != claims.JudgesRun {
			continue
		}
		written := h.firstWritten(s.commits, review)
		if written < 0 {
			return ""
		}
		earliest = min(earliest, written)
		name, _ := h.root.nameOf(review.Path)
		journaled = journaled && log.latest[name].digest != ""
	}
	// The journal's head is the more exact, but it misleads when the reviewers saw uncommitted work.
	head := log.reviewedHead()
	recorded := slices.IndexFunc(s.commits[:earliest], func(commit change.Commit) bool { return commit.ID == head })
	if journaled && recorded >= 0 && h.holdsEveryTask(s.commits[:recorded+1], run.Plan) {
		return head
	}
	return s.commits[earliest].ID
}

// firstWritten finds the commit in which a receipt first said what it says now, formatting aside, or -1.
func (h *history) firstWritten(commits []change.Commit, r claims.Receipt) int {
	if !r.Present() {
		return -1
	}
	wording := claims.Wording(r.Text)
	return slices.IndexFunc(commits, func(commit change.Commit) bool {
		if !slices.Contains(commit.Paths, r.Path) {
			return false
		}
		data, ok := h.In(commit.Tree).Bytes(r.Path)
		return ok && claims.Wording(markdown.Text(data)) == wording
	})
}

// holdsEveryTask says whether the commits evidently hold all the planned work: each planned file that the change
// touches was committed once for every task that lists it.
func (h *history) holdsEveryTask(commits []change.Commit, plan claims.Plan) bool {
	owed := map[string]int{}
	for _, task := range plan.Tasks {
		for _, file := range task.Files {
			if file.Action != claims.Read && file.Action != claims.Test {
				owed[file.Path]++
			}
		}
	}
	committed := map[string]int{}
	for _, commit := range commits {
		for _, file := range commit.Paths {
			committed[file]++
		}
	}
	planned := false
	for _, file := range h.Files {
		if committed[file.Path] < owed[file.Path] {
			return false
		}
		planned = planned || owed[file.Path] > 0
	}
	return planned
}

// Package glmhammer reads the runs of glm-hammer, before and after its version 0.6.
package glmhammer

import (
	"cmp"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/harness/reader"
)

const name = "glm-hammer"

// Read finds the runs whose plan the change adds, or whose evidence it alters.
func Read(c *change.Change) (reader.Found, error) {
	h := history{change: c, root: liveRoot}
	added := h.addedPlans()
	spans := h.spans(added)

	var runs []claims.Run
	plans := map[string]bool{}
	for _, span := range spans {
		runs = append(runs, h.readRun(span))
		plans[span.plan] = true
	}
	// A later run changes source with a plan of its own, and its reviews see the earlier run's work too.
	for i := range runs {
		if last := runs[len(runs)-1]; runs[i].Superseded && !last.Superseded {
			runs[i].ReviewedAt = last.ReviewedAt
		}
	}
	for _, plan := range added {
		if !plans[plan] {
			runs = append(runs, h.readLonePlan(plan, len(spans) > 0))
			plans[plan] = true
		}
	}
	isEvidence := func(path string) bool { return plans[path] || liveRoot.holds(path) }
	return reader.Found{Runs: runs, IsEvidence: isEvidence}, h.err
}

func (h *history) readLonePlan(path string, besideOthers bool) claims.Run {
	files := reader.Files{Tree: h.change.Head}
	plan, _ := files.Plan(path)
	h.err = cmp.Or(h.err, files.Err)
	cause := "nothing under " + string(h.root) + "/ was committed for it, most likely because git ignores that folder"
	if besideOthers {
		cause = "every commit's evidence under " + string(h.root) + "/ is about another plan"
	}
	return claims.Run{Harness: name, Plan: plan, Unreadable: files.Unreadable, NoEvidence: cause}
}

func (h *history) readRun(s span) claims.Run {
	now, before := h.open(s.tree), h.open(s.before)
	head := reader.Files{Tree: h.change.Head}
	run := claims.Run{Harness: name, Folders: []string{string(h.root)}, Superseded: s.tree != h.change.Head}
	if s.before != h.change.MergeBase {
		run.Follows = s.before.Commit
	}

	state := now.state()
	if !sameFile(planPath(state.Plan), s.plan) && now.same(before, stateFile) {
		state = runState{} // An earlier run left it.
	}
	if s.plan != "" {
		run.Plan, _ = head.Plan(s.plan)
		if head.Entry(s.plan).Kind == change.Absent {
			head.Refuse(claims.Place{Path: s.plan}, "the run's state names this plan, but it was not committed")
		}
	}
	seals := now.seals()
	log := readLog(now, before, state)
	run.Unfinished = slices.Concat(state.unfinished(), log.unfinished(state))

	if len(run.Plan.Tasks) > 0 {
		planBytes, _ := head.Bytes(s.plan)
		run.Seal = seals.of(s.plan, planBytes)
		panel := now.planCritics(h.lastRound(s, now, before, log), log)
		if !seals.claimsForAnother(panel, s.plan) {
			run.Receipts = panel
		}
		run.Receipts = slices.Concat(run.Receipts, now.taskReceipts(run.Plan, before, log), now.runReceipts(log))
		run.ReviewedAt = h.reviewedAt(s, run, log)
	}
	run.Unreadable = slices.Concat(head.Unreadable, now.Unreadable)
	h.err = cmp.Or(h.err, head.Err, now.Err, before.Err)
	return run
}

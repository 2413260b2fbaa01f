// Package glmhammer reads the runs of glm-hammer, before and after its version 0.6.
package glmhammer

import (
	"cmp"
	"path"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
)

const name = "glm-hammer"

// Format is glm-hammer's. Its own folder may be ignored, since its runs are packed.
var Format = format.Format{
	Name:      name,
	Signs:     []string{liveFolder, path.Clean(docsFolder)},
	Committed: []string{plansFolder + "/plan.md"},
	Read:      read,
	Plan:      Plan,
	Packing:   &format.Packing{Folder: liveFolder, Current: current, Unpacked: unpacked},
}

// read finds the runs whose plan the change adds, or whose evidence it alters.
func read(in format.Input) (format.Found, error) {
	h := newHistory(in)
	own := map[string]bool{}
	found := format.Found{IsEvidence: func(path string) bool { return own[path] || h.holds(path) || h.holdsPacked(path) }}
	if err := format.CheckVolume(in.Change, format.MaxParsed, h.isParsed); err != nil {
		return found, err
	}
	added, folders := h.addedPlans(), h.packedFolders()
	if err := cmp.Or(format.CheckRuns(added), format.CheckRuns(folders)); err != nil {
		return found, err
	}
	packed := h.readPacks(folders, added)
	spans := slices.DeleteFunc(h.spans(added), func(s span) bool {
		return slices.ContainsFunc(packed, func(run claims.Run) bool { return sameFile(run.Plan.Path, s.plan) })
	})
	for _, span := range spans {
		found.Runs = append(found.Runs, h.readRun(span))
	}
	found.Runs = append(found.Runs, packed...)
	for _, run := range found.Runs {
		own[run.Plan.Path] = true
		for _, fault := range run.Unreadable {
			own[fault.Place.Path] = true
		}
	}
	for _, plan := range added {
		if !own[plan] {
			found.Runs = append(found.Runs, h.readLonePlan(plan, len(spans) > 0))
			own[plan] = true
		}
	}
	return found, h.Err
}

// isParsed leaves out the logs, of which only a run's last version is read.
func (h *history) isParsed(file string) bool {
	if !isMarkdown(file) && !sameFile(path.Ext(file), ".json") {
		return false
	}
	isState := sameFile(path.Base(file), stateFile) || sameFile(path.Base(file), packform.ManifestName)
	return sameFile(path.Dir(file), plansFolder) || (isMarkdown(file) || isState) && (h.holds(file) || h.holdsPacked(file))
}

func (h *history) readLonePlan(path string, besideOthers bool) claims.Run {
	read := h.plan(path)
	cause := "nothing under " + string(h.root) + "/ was committed for it, most likely because git ignores that folder"
	if besideOthers {
		cause = "every commit's evidence under " + string(h.root) + "/ is about another plan"
	}
	return claims.Run{Plan: read.Plan, Unreadable: read.unreadable, NoEvidence: cause}
}

func (h *history) readRun(s span) claims.Run {
	now, before := h.open(s.tree), h.openBefore(s.before)
	head := h.In(h.Head)
	run := claims.Run{Folders: []string{liveFolder, packform.Root}}
	if s.before != h.MergeBase {
		run.Follows = s.before.Commit
	}

	state := now.state()
	if !sameFile(planPath(state.Plan), s.plan) && now.same(before, stateFile) {
		state = runState{} // An earlier run left it.
	}
	if s.plan != "" {
		read := h.plan(s.plan)
		run.Plan, head.Unreadable = read.Plan, read.unreadable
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
		// Rounds name no plan, so beside a stray run's files they count only if the state claims critics.
		if state.Critics != nil || len(h.left.lines) > 0 || seals.strayRuns(before.seals(), s.plan) == 0 {
			run.Receipts = now.planCritics(h.lastRound(s, now, before, log), log)
		}
		run.Receipts = slices.Concat(run.Receipts, now.taskReceipts(run.Plan, before, log), now.runReceipts(log))
		run.ReviewedAt = h.reviewedAt(s, run, log)
	}
	run.Unreadable = slices.Concat(head.Unreadable, now.Unreadable)
	return run
}

package glmhammer

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
)

func current(in format.Input, local format.Local) (format.Current, error) {
	h := newHistory(in)
	now := h.open(in.Head)
	state := now.state()
	plan, _ := h.planAtHead(h.addedPlans())
	if named := planPath(state.Plan); named != "" && !sameFile(named, plan) {
		plan = named // A folder that git ignores is never older than its state says.
	}
	current := format.Current{Files: map[string][]byte{}, Sources: map[string]string{}}
	if plan == "" {
		current.Run.Unreadable = now.Unreadable
		return current, h.Err
	}
	h.left = h.findLeftovers(now, plan, state, local)
	current.Run = h.readRun(span{plan, in.Head, in.MergeBase, in.Commits})
	current.Follows = slices.DeleteFunc(h.packedFolders(), func(folder string) bool { return folder == packform.Folder(plan) })

	keep := func(name string, data []byte) {
		if len(data) > 0 {
			current.Files[name], current.Sources[name] = data, now.path(name)
		}
	}
	for _, r := range current.Run.Receipts {
		name, _ := h.root.nameOf(r.Path)
		if cause := h.left.files[name]; cause != "" {
			current.Leftovers = append(current.Leftovers, format.Say(claims.Place{Path: r.Path}, "%q is left from an earlier run: %s", r.Path, cause))
		}
		data, _ := now.Bytes(r.Path)
		keep(name, data)
	}
	before := h.openBefore(in.MergeBase)
	keep(stateFile, []byte(state.source.text))
	keep(sealFile, now.sealOf(plan))
	ledger, _ := newLines(now, before, ledgerFile)
	keep(ledgerFile, joinLines(ledger))
	keep(journalFile, joinLines(journalOfRun(now, before, state)))
	return current, h.Err
}

func journalOfRun(now, before *folder, state runState) []logLine {
	own := map[claims.Place]bool{}
	for _, e := range eventsOfRun(readJournal(now, before), state) {
		own[e.place] = true
	}
	lines, _ := newLines(now, before, journalFile)
	return slices.DeleteFunc(lines, func(line logLine) bool { return !own[line.place] })
}

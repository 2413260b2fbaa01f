package glmhammer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/pack"
)

// LiveFolder is where the harness writes.
const LiveFolder = string(liveRoot)

// Current picks the run that the harness worked on last out of its folder, which the change's head must hold.
// It has no plan if the folder names none.
func Current(c *change.Change, local format.Local) (format.Current, error) {
	h := history{change: c, root: liveRoot, plans: map[string]parsedPlan{}}
	now := h.open(c.Head)
	state := now.state()
	plan, _ := h.planAtHead(h.addedPlans())
	if named := planPath(state.Plan); named != "" && !sameFile(named, plan) {
		plan = named // A folder that git ignores is never older than its state says.
	}
	current := format.Current{Files: map[string][]byte{}, Sources: map[string]string{}}
	if plan == "" {
		current.Run.Unreadable = now.Unreadable
		return current, cmp.Or(h.err, now.Err)
	}
	h.left = h.findLeftovers(now, plan, state, local)
	current.Run = h.readRun(span{plan, c.Head, c.MergeBase, c.Commits})
	current.Follows = slices.DeleteFunc(h.packedFolders(), func(folder string) bool { return folder == pack.Folder(plan) })

	keep := func(name string, data []byte) {
		if len(data) > 0 {
			current.Files[name], current.Sources[name] = data, now.path(name)
		}
	}
	for _, r := range current.Run.Receipts {
		name, _ := h.root.nameOf(r.Path)
		if cause := h.left.files[name]; cause != "" {
			text := fmt.Sprintf("%q is left from an earlier run: %s", r.Path, cause)
			current.Leftovers = append(current.Leftovers, claims.Statement{Text: text, Place: claims.Place{Path: r.Path}})
		}
		data, _ := now.Bytes(r.Path)
		keep(name, data)
	}
	before := h.openBefore(c.MergeBase)
	keep(stateFile, []byte(state.source.text))
	keep(sealFile, now.sealOf(plan))
	ledger, _ := newLines(now, before, ledgerFile)
	keep(ledgerFile, joinLines(ledger))
	keep(journalFile, joinLines(journalOfRun(now, before, state)))
	return current, cmp.Or(h.err, now.Err, before.Err)
}

func journalOfRun(now, before *folder, state runState) []logLine {
	own := map[claims.Place]bool{}
	for _, e := range eventsOfRun(readJournal(now, before), state) {
		own[e.place] = true
	}
	lines, _ := newLines(now, before, journalFile)
	return slices.DeleteFunc(lines, func(line logLine) bool { return !own[line.place] })
}

package glmhammer

import (
	"encoding/json"
	"io/fs"
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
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
	var journal []logLine
	for _, e := range eventsOfRun(readJournal(now, before), state) {
		journal = append(journal, e.line)
	}
	keep(journalFile, joinLines(journal))
	return current, h.Err
}

// unpacked takes a run for another branch's if the work tree lacks its plan, and for finished business if the base
// has the plan.
func unpacked(work fs.FS, head, mergeBase *change.Tree) string {
	var state struct{ Plan string }
	data, _ := fs.ReadFile(work, liveFolder+"/"+stateFile)
	if json.Unmarshal([]byte(markdown.Text(data)), &state) != nil {
		return ""
	}
	plan := planPath(state.Plan)
	if _, err := fs.Stat(work, plan); err != nil {
		return ""
	}
	folder := packform.Folder(plan)
	packed, _ := head.Read(folder + "/" + packform.ManifestName)
	manifest, err := packform.Parse(packed)
	if err != nil {
		if entry, _ := head.Entry(liveFolder + "/" + stateFile); entry.IsFile() {
			return "" // Git tracks the folder, so its status tells.
		}
		if entry, _ := mergeBase.Entry(plan); entry.IsFile() {
			return ""
		}
		return liveFolder + "/" + stateFile
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Files)) {
		live, err := fs.ReadFile(work, liveFolder+"/"+name)
		if err == nil && isReceipt(name) && packform.Digest(live) != manifest.Files[name] {
			return liveFolder + "/" + name
		}
	}
	return ""
}

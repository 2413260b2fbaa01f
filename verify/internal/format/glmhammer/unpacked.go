package glmhammer

import (
	"encoding/json"
	"io/fs"
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
)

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

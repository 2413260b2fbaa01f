package glmhammer

import (
	"encoding/json"
	"io/fs"
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/pack"
)

// Unpacked names a file of the work tree's run that the head has neither packed nor committed as it is, or nothing.
// A run is another branch's if the work tree lacks its plan, and finished business if the base has the plan.
func Unpacked(work fs.FS, head, mergeBase *change.Tree) string {
	var state struct{ Plan string }
	data, _ := fs.ReadFile(work, LiveFolder+"/"+stateFile)
	if json.Unmarshal([]byte(markdown.Text(data)), &state) != nil {
		return ""
	}
	plan := planPath(state.Plan)
	if _, err := fs.Stat(work, plan); err != nil {
		return ""
	}
	folder := pack.Folder(plan)
	packed, _ := head.Read(folder + "/" + pack.ManifestName)
	manifest, err := pack.Parse(packed)
	if err != nil {
		if entry, _ := head.Entry(LiveFolder + "/" + stateFile); entry.IsFile() {
			return "" // Git tracks the folder, so its status tells.
		}
		if entry, _ := mergeBase.Entry(plan); entry.IsFile() {
			return ""
		}
		return LiveFolder + "/" + stateFile
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Files)) {
		live, err := fs.ReadFile(work, LiveFolder+"/"+name)
		if err == nil && isReceipt(name) && pack.Digest(live) != manifest.Files[name] {
			return LiveFolder + "/" + name
		}
	}
	return ""
}

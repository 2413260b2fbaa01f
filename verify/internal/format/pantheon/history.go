package pantheon

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
)

// history is what all phases ask of the change.
type history struct {
	*format.Reading
	isEvidence func(string) bool
	touched    map[string]bool
	movedFrom  map[string]string
	// folders are those that hold a changed file, and byBase has the changed files by their last name.
	folders map[string]bool
	byBase  map[string][]string
	// The commits' positions, by the key of each tag in a subject, by the whole subject and by the short hash.
	byTag, byName map[string][]int
}

const shortHash = 7

// tag finds the id in "[T-01] text", and in "feat(T-01): text" for a project with its own commit template.
var tag = regexp.MustCompile(`[\[(]([^\])]+)[\])]`)

func newHistory(in format.Input, isEvidence func(string) bool) *history {
	h := &history{
		Reading: &format.Reading{Input: in}, isEvidence: isEvidence, touched: map[string]bool{}, movedFrom: map[string]string{},
		folders: map[string]bool{}, byBase: map[string][]string{}, byTag: map[string][]int{}, byName: map[string][]int{},
	}
	for _, file := range in.Files {
		h.touched[file.Path], h.movedFrom[file.Path] = true, file.OldPath
		h.byBase[path.Base(file.Path)] = append(h.byBase[path.Base(file.Path)], file.Path)
		for dir := path.Dir(file.Path); dir != "." && !h.folders[dir]; dir = path.Dir(dir) {
			h.folders[dir] = true
		}
	}
	for i, commit := range in.Commits {
		for _, file := range commit.Paths {
			h.touched[file] = true
		}
		subject, _, _ := strings.Cut(commit.Message, "\n")
		for _, m := range tag.FindAllStringSubmatch(subject, -1) {
			for _, id := range tokens(key(m[1])) {
				h.byTag[id] = append(h.byTag[id], i)
			}
		}
		h.byName[subject], h.byName[commit.ID[:shortHash]] = []int{i}, []int{i}
	}
	return h
}

func (h *history) touches(file claims.PlannedFile) bool {
	endsSo := func(changed string) bool { return strings.HasSuffix(changed, "/"+file.Path) }
	if h.touched[file.Path] || h.folders[strings.TrimSuffix(file.Path, "/")] || slices.ContainsFunc(h.byBase[path.Base(file.Path)], endsSo) {
		return true
	}
	if !isPattern(file.Path) {
		return false
	}
	covers := covering([]claims.PlannedFile{file, {Path: file.Path + "/"}})
	return slices.ContainsFunc(h.Files, func(changed change.File) bool { return covers(changed.Path) })
}

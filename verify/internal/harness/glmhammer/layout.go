package glmhammer

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/classify"
	"github.com/proofmark/proofmark/verify/internal/harness/reader"
)

// root is a folder that holds a run's files.
type root string

// liveRoot is where the harness itself writes.
const liveRoot root = ".glm-hammer"

const (
	docsFolder  = "docs/glm-hammer/"
	plansFolder = docsFolder + "plans"
)

// Names below a root.
const (
	stateFile      = "state.json"
	sealFile       = "plan-seal.json"
	ledgerFile     = "dispatch.jsonl"
	journalFile    = "control-events.jsonl"
	evidenceFolder = "evidence/"
)

// ownFiles are what the harness and its judges write. Anything else below a root could be a program.
var ownFiles = []string{
	"{state.json,plan-seal.json,dispatch.jsonl,control-events.jsonl}{,*.tmp,.torn-*,.archive-*}",
	"control-events.{torn,archive}-*",
	"control.lock*",
	"control.lock*/*",
	"quarantine/**/*.{json,jsonl,md}*",
	"evidence/**/*.{md,txt,log,json,png,jpg,jpeg}",
}

func (r root) holds(file string) bool {
	name, below := r.nameOf(file)
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }
	return below && slices.ContainsFunc(ownFiles, matches) && !classify.IsCode(file)
}

// nameOf gives a path's name below the root, in lower case, as the harness's logs write it.
func (r root) nameOf(file string) (string, bool) {
	name, below := strings.CutPrefix(file, string(r)+"/")
	return strings.ToLower(name), below
}

func isMarkdown(file string) bool {
	return strings.EqualFold(path.Ext(file), ".md")
}

func sameFile(a, b string) bool {
	return strings.EqualFold(a, b)
}

// planPath turns the way an agent wrote a plan's path, perhaps from the top of its own disk, into a repository path.
func planPath(written string) string {
	file := path.Clean(strings.ReplaceAll(strings.TrimSpace(written), `\`, "/"))
	if !isMarkdown(file) {
		return ""
	}
	if start := strings.LastIndex(file, "/"+docsFolder); start >= 0 {
		return file[start+1:]
	}
	return strings.TrimPrefix(file, "/")
}

// folder is a root as one commit has it.
type folder struct {
	reader.Files
	root root
	// entries are by lower-case name, since the author's disk may ignore case.
	entries map[string]change.Entry
	// leftLines are log lines of earlier runs that no commit has.
	leftLines map[string]bool
}

func (h *history) open(tree *change.Tree) *folder {
	f := &folder{Files: reader.Files{Tree: tree}, root: h.root, entries: map[string]change.Entry{}}
	var listed []change.Entry
	listed, f.Err = tree.List(string(h.root))
	for _, entry := range listed {
		name, _ := h.root.nameOf(entry.Path)
		f.entries[name] = entry
	}
	return f
}

// path is where the file of that name is, or should be.
func (f *folder) path(name string) string {
	if entry, found := f.entries[name]; found {
		return entry.Path
	}
	return string(f.root) + "/" + name
}

func (f *folder) same(other *folder, name string) bool {
	return f.entries[name].ID == other.entries[name].ID
}

// wrote says whether the file is there and was not so before.
func (f *folder) wrote(before *folder, name string) bool {
	return f.entries[name].Kind != change.Absent && !f.same(before, name)
}

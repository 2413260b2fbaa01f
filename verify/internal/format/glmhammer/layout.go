package glmhammer

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// root is a folder that holds a run's files.
type root string

const (
	// liveFolder is where the harness itself writes.
	liveFolder       = ".glm-hammer"
	liveRoot    root = liveFolder
	docsFolder       = "docs/glm-hammer/"
	plansFolder      = docsFolder + "plans"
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

func (h *history) holds(file string) bool { return h.root.names(file) && !h.IsCode(file) }

// names says whether a path is named like one of the harness's own files below the root.
func (r root) names(file string) bool {
	name, below := r.nameOf(file)
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }
	return below && slices.ContainsFunc(ownFiles, matches)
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

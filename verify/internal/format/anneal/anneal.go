// Package anneal reads the runs of anneal, a planner whose judge Hephaestus tries a plan before the work is written.
package anneal

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
)

const (
	role     = "hephaestus"
	runsRoot = ".anneal/runs/"
	// sharedFolder is Temper's, which every run overwrites.
	sharedFolder = "e2e-evidence/hephaestus"
)

var (
	runFile     = regexp.MustCompile(`(?i)\.(md|xml|ya?ml)$`)
	capturedExt = regexp.MustCompile(`(?i)\.(md|xml|ya?ml|txt|log|jsonl?|out|err|stdout|stderr|html|csv|diff|png|jpe?g|gif|webp)$`)
	// captureName keeps out data files that a build reads, such as a package.json.
	captureName = regexp.MustCompile(`(?i)^step|\.(md|txt|log|out|err|png|jpe?g)$|verdict|hephaestus|envelope|rollup|response|result|evidence|state|depth|score`)
	stateFile   = regexp.MustCompile(`^\.anneal/\w+-state\.json$`)
)

// Format is anneal's.
var Format = format.Format{
	Name:      "anneal",
	Signs:     []string{".anneal", sharedFolder},
	Committed: []string{runsRoot + "run/plan/plan.md", sharedFolder + "/build.log"},
	Read:      readRuns,
	Plan:      Plan,
}

// readRuns finds the runs whose folders the change writes to.
func readRuns(in format.Input) (format.Found, error) {
	reading := &format.Reading{Input: in}
	written := map[string]bool{}
	for _, file := range in.Files {
		written[file.Path] = file.Status != change.Deleted && file.New.ID != file.Old.ID
	}
	found := format.Found{IsEvidence: func(file string) bool {
		if !isEvidence(file) {
			return false
		}
		entry, err := in.Head.Entry(file)
		return err == nil && (entry.Kind == change.Regular || entry.Kind == change.Absent)
	}}
	dirs := runFolders(in.Change, written)
	isParsed := func(file string) bool { return isEvidence(file) && runFile.MatchString(file) }
	if err := cmp.Or(format.CheckRuns(dirs), format.CheckVolume(in.Change, format.MaxParsed, isParsed)); err != nil {
		return found, err
	}
	for i, dir := range dirs {
		r := &run{Files: reading.In(in.Head), reading: reading, ignores: in.Head.Ignores(), dir: dir, written: written, logs: map[string]string{}}
		found.Runs = append(found.Runs, r.read(i == len(dirs)-1))
	}
	for _, file := range in.Files {
		if len(dirs) == 0 && written[file.Path] && path.Dir(file.Path) == sharedFolder && isVerdict(file.Path) {
			cause := format.Say(claims.Place{Path: file.Path}, "no run under %s was committed with it, most likely because git ignores that folder", runsRoot)
			found.Runs = []claims.Run{{Plan: claims.Plan{Path: file.Path}, Unreadable: []claims.Statement{cause}}}
		}
	}
	return found, reading.Err
}

func isEvidence(file string) bool {
	inRun := strings.HasPrefix(file, runsRoot)
	if !inRun && !strings.HasPrefix(file, sharedFolder+"/") {
		return stateFile.MatchString(file)
	}
	return inRun && runFile.MatchString(file) || capturedExt.MatchString(file) && captureName.MatchString(path.Base(file))
}

// runFolders lists the runs that the change writes to, oldest first.
func runFolders(c *change.Change, written map[string]bool) []string {
	var dirs []string
	seen := map[string]bool{}
	for _, commit := range c.Commits {
		for _, file := range commit.Paths {
			rest, inRuns := strings.CutPrefix(file, runsRoot)
			id, _, inFolder := strings.Cut(rest, "/")
			if inRuns && inFolder && written[file] && isEvidence(file) && !seen[id] {
				seen[id], dirs = true, append(dirs, runsRoot+id)
			}
		}
	}
	return dirs
}

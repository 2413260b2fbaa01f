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
	name     = "anneal"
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

// Read finds the runs whose folders the change writes to.
func Read(c *change.Change) (format.Found, error) {
	written := map[string]bool{}
	for _, file := range c.Files {
		written[file.Path] = file.Status != change.Deleted && file.New.ID != file.Old.ID
	}
	found := format.Found{IsEvidence: func(file string) bool {
		if !isEvidence(file) {
			return false
		}
		entry, err := c.Head.Entry(file)
		return err == nil && (entry.Kind == change.Regular || entry.Kind == change.Absent)
	}}
	dirs := runFolders(c, written)
	isParsed := func(file string) bool { return isEvidence(file) && runFile.MatchString(file) }
	if err := cmp.Or(format.CheckRuns(name, dirs), format.CheckVolume(c, name, format.MaxParsed, isParsed)); err != nil {
		return found, err
	}
	for i, dir := range dirs {
		r := &run{Files: format.Files{Tree: c.Head}, ignores: c.Head.Ignores(), dir: dir, written: written, logs: map[string]string{}}
		found.Runs = append(found.Runs, r.read(i == len(dirs)-1))
		if r.Err != nil {
			return format.Found{}, r.Err
		}
	}
	for _, file := range c.Files {
		if len(dirs) == 0 && written[file.Path] && path.Dir(file.Path) == sharedFolder && isVerdict(file.Path) {
			cause := "no run under " + runsRoot + " was committed with it, most likely because git ignores that folder"
			found.Runs = []claims.Run{{Harness: name, Plan: claims.Plan{Path: file.Path}, Unreadable: []claims.Statement{
				{Text: cause, Place: claims.Place{Path: file.Path}},
			}}}
		}
	}
	return found, nil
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
	add := func(file string) {
		rest, inRuns := strings.CutPrefix(file, runsRoot)
		id, _, inFolder := strings.Cut(rest, "/")
		if inRuns && inFolder && written[file] && isEvidence(file) && !seen[id] {
			seen[id] = true
			dirs = append(dirs, runsRoot+id)
		}
	}
	for _, commit := range c.Commits {
		for _, file := range commit.Paths {
			add(file)
		}
	}
	return dirs
}

package all

import (
	"path/filepath"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// noHarness stands for the harness of a plan that has none.
const noHarness = "plan alone"

// readLonePlans makes a run of each added plan that matches a glob and that no harness has taken.
func readLonePlans(c *change.Change, globs []string, taken func(string) bool) (format.Found, error) {
	plans := map[string]bool{}
	found := format.Found{IsEvidence: func(path string) bool { return plans[path] }}
	isPlan := func(path string) bool {
		return slices.ContainsFunc(globs, func(glob string) bool { return policy.Match(glob, path) }) && !taken(path)
	}
	if err := format.CheckVolume(c, noHarness, format.MaxParsed, isPlan); err != nil {
		return found, err
	}
	var paths []string
	for _, file := range c.Files {
		if file.Status != change.Added || !isPlan(file.Path) {
			continue
		}
		files := format.Files{Tree: c.Head}
		read, isNotes := files.Plan(file.Path, plan.ParseAlone)
		if files.Err != nil {
			return found, files.Err
		}
		if isNotes {
			continue
		}
		plans[file.Path], paths = true, append(paths, file.Path)
		if err := format.CheckRuns(noHarness, paths); err != nil {
			return found, err
		}
		found.Runs = append(found.Runs, claims.Run{
			Harness:    noHarness,
			Plan:       read,
			Unreadable: files.Unreadable,
			NoEvidence: "no harness that Proofmark reads left receipts for it",
		})
	}
	return found, nil
}

// ReadPlan reads one file as the harness that it belongs to would.
func ReadPlan(path string, data []byte) (claims.Plan, error) {
	path = filepath.ToSlash(path)
	for _, read := range planReaders {
		if found, recognised, err := read(path, data); recognised {
			return found, err
		}
	}
	return plan.ParseAlone(path, data)
}

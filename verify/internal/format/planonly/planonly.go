// Package planonly reads the plans that come without a harness.
package planonly

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// Format makes a run of each added plan that matches one of the policy's globs and that no harness has taken.
var Format = format.Format{Name: "plan alone", Read: read}

func read(in format.Input) (format.Found, error) {
	r := format.Reading{Input: in}
	var plans []string
	found := format.Found{IsEvidence: func(path string) bool { return slices.Contains(plans, path) }}
	isPlan := func(path string) bool {
		return slices.ContainsFunc(in.Plans, func(glob string) bool { return policy.Match(glob, path) }) && !in.IsTaken(path)
	}
	r.Fail(format.CheckVolume(in.Change, format.MaxParsed, isPlan))
	for _, file := range in.Files {
		if r.Err != nil || file.Status != change.Added || !isPlan(file.Path) {
			continue
		}
		files := r.In(in.Head)
		if promised, isNotes := files.Plan(file.Path, plan.ParseAlone); !isNotes {
			run := claims.Run{Plan: promised, Unreadable: files.Unreadable, NoEvidence: "no harness that Proofmark reads left receipts for it"}
			found.Runs, plans = append(found.Runs, run), append(plans, file.Path)
			r.Fail(format.CheckRuns(plans))
		}
	}
	return found, r.Err
}

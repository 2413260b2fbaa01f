// Package planonly reads the plans that come without a harness.
package planonly

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// Format makes a run of each plan that no harness has taken, in the usual folders and wherever the policy says.
var Format = format.Format{Name: format.Alone, Lists: []format.Tool{{Name: "plans", Signs: usualFolders}}, Read: read}

var usualFolders = []string{"docs/superpowers/plans", "docs/plans"}

// finder is one search for plans.
type finder struct {
	format.Reading
	// usual says that the usual folders are searched.
	usual bool
}

func read(in format.Input) (format.Found, error) {
	usual := in.Searches()
	found, err := find(in, usual)
	if _, isExcess := errors.AsType[*format.Excess](err); isExcess && usual {
		// Nobody asked for the usual folders to be read, so their size is no fault.
		found, err = find(in, false)
		found.Notices = append(found.Notices, "the usual folders of plans were not read, since the change has too much in them")
	}
	return found, err
}

func find(in format.Input, usual bool) (format.Found, error) {
	f := finder{format.Reading{Input: in}, usual}
	var found format.Found
	var plans, taskless []string
	f.Fail(format.CheckVolume(in.Change, format.MaxParsed, f.isCandidate))
	for _, file := range in.Files {
		if f.Err != nil || file.Status == change.Deleted || !f.isCandidate(file.Path) {
			continue
		}
		files := f.In(in.Head)
		promised, isNotes := files.Plan(file.Path, plan.ParseAlone)
		promised.Reread = reread
		if file.Status != change.Added {
			if promised = f.tickedHere(promised, file.OldPath); len(promised.Tasks) == 0 {
				continue
			}
		}
		switch named := f.IsNamed(file.Path); {
		case isNotes && named:
			taskless = append(taskless, file.Path)
		case isNotes:
		case len(files.Unreadable) > 0 && !named:
			found.Notices = append(found.Notices, fmt.Sprintf("%q was not read as a plan: %s", file.Path, files.Unreadable[0].Text))
		default:
			run := claims.Run{Plan: promised, Unreadable: files.Unreadable, NoEvidence: "no harness that Proofmark reads left receipts for it"}
			found.Runs, plans = append(found.Runs, run), append(plans, file.Path)
			f.Fail(format.CheckRuns(plans))
		}
	}
	f.markDeferred(found.Runs)
	papers := f.papersOf(plans)
	found.IsEvidence = func(path string) bool { return slices.Contains(plans, path) || papers[path] }
	for _, name := range slices.DeleteFunc(taskless, isDesign) {
		found.Notices = append(found.Notices, fmt.Sprintf(
			`the policy's "plans" names %q, but nothing in it was checked: it has no check boxes, and no heading reads like "### Task 1: title"`, name))
	}
	return found, f.Err
}

func (f *finder) isCandidate(name string) bool {
	return (f.IsNamed(name) || f.usual && isUsual(name) && !isDesign(name)) && !f.IsTaken(name)
}

func isUsual(name string) bool { return isMarkdown(name) && matchesAny(usualFolders, name) }

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return policy.Match(glob, name) })
}

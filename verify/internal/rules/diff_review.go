package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

var reviewStale = Rule[DiffFacts]{
	ID:    "review-stale",
	Level: policy.Block,
	Basis: Read,
	Help: Help{
		Summary: "source changed after the final reviews",
		Finds: "The change's own edits to source are no longer those that the final reviews saw, also when a merge commit altered them. " +
			"Merging or rebasing on the base, line ends, trailing space and blank lines do not count, nor does work that another run " +
			"of the same pull request, or of one below it in a stack, planned and had reviewed. When history cannot tell, as when the reviews and source came in " +
			"one commit, freshness is unchecked, which is a note. Lines that are only reordered go unnoticed in a file that the base edited too.",
		Why:      "A review speaks for the code that it saw. Whatever came after it merges under an approval that it never got.",
		Innocent: "A formatter ran, a conflict was resolved by hand, or a small fix followed a person's comment.",
		Remedy:   "Run the final reviews again on the current source, pack or commit their receipts, or take the later edit back.",
	},
	Check: checkReviewStale,
}

const unboundRemedy = "If the reviews saw this file and `proofmark pack` left it out as not staged, pack again and commit the pack. " +
	"Otherwise run the final reviews again on the current source, or take the later edit back."

func checkReviewStale(facts *DiffFacts) []Finding {
	var findings []Finding
	hasSource := slices.ContainsFunc(facts.Files.Of(policy.Source), func(file project.File) bool { return !file.Exempt })
	for _, run := range claims.Strict(facts.Runs) {
		freshness := facts.Diff.Freshness[run.ID]
		review, reviewed := firstFinalReview(run)
		if !reviewed {
			continue
		}
		stale := staleFindings(facts, run)
		findings = append(findings, stale...)
		if len(stale) > 0 || !hasSource || run.Binding != nil || freshness.Position > 0 && !freshness.WithSource {
			continue
		}
		cause := "history does not show which source they saw"
		if freshness.WithSource {
			cause = "they came in one commit with source"
		}
		findings = append(findings, Finding{
			Level:   policy.Note,
			Message: "whether the final reviews are fresh is unchecked, because " + cause,
			Remedy:  "Commit the source first and the reviews after it, so that history shows what they saw.",
			Place:   claims.Place{Path: review.Path},
			Run:     run.ID,
		})
	}
	return findings
}

func firstFinalReview(run claims.Run) (claims.Receipt, bool) {
	for _, receipt := range run.Receipts {
		if receipt.Duty == claims.JudgesRun && !receipt.Missing && !receipt.Trial {
			return receipt, true
		}
	}
	return claims.Receipt{}, false
}

func staleFindings(facts *DiffFacts, run claims.Run) []Finding {
	takenOver := laterReviewedWork(facts, run)
	var findings []Finding
	for _, file := range facts.Diff.Freshness[run.ID].Stale {
		notSource := file.Dropped && (project.Under(facts.Languages, facts.Policy, file.Path) != policy.Source || project.IsExempt(facts.Policy, file.Path))
		if !notSource && !takenOver(file.Path) {
			finding := Finding{Message: describeStale(file, run), Place: claims.Place{Path: file.Path, Line: file.Line}, Run: run.ID}
			if file.Unbound {
				finding.Remedy = unboundRemedy
			}
			findings = append(findings, finding)
		}
	}
	return findings
}

func describeStale(file observe.StaleFile, run claims.Run) string {
	what := fmt.Sprintf("%q changed", file.Path)
	if file.Dropped {
		what = fmt.Sprintf("the edit to %q was taken back", file.Path)
	}
	if run.Binding != nil {
		return fmt.Sprintf("%s after the final reviews that are packed in %q", what, run.Binding.Folder)
	}
	where := "a merge"
	if file.Commit != "" {
		where = fmt.Sprintf("commit %.7s", file.Commit)
	}
	return fmt.Sprintf("%s in %s, after the final reviews of commit %.7s", what, where, run.ReviewedAt)
}

// laterReviewedWork tells the files that a later run answers for. If they changed after that run's reviews too, it is
// that run which is stale.
func laterReviewedWork(facts *DiffFacts, run claims.Run) func(file string) bool {
	planned := newPlannedPaths()
	for _, other := range claims.Strict(facts.Runs) {
		freshness := facts.Diff.Freshness[other.ID]
		_, reviewed := firstFinalReview(other)
		mayBeLater := other.ID != run.ID && (freshness.Position == 0 || freshness.Position > facts.Diff.Freshness[run.ID].Position)
		if this, that := run.Binding, other.Binding; this != nil && that != nil {
			mayBeLater = slices.Contains(that.Follows, this.Folder) && !slices.Contains(this.Follows, that.Folder)
		}
		if reviewed && mayBeLater && !planned.add(facts.Languages, facts.Diff.Scope.Plans[other.ID]) {
			planned.partial = true
		}
	}
	beside := reviewedBeside(facts, run)
	return func(file string) bool {
		return planned.partial || planned.listed[file] || planned.mentioned[file] != "" || beside[file]
	}
}

// reviewedBeside holds the files that only another run lists and that are still as its reviews saw them. Of two
// branches that were merged, neither run is the later one.
func reviewedBeside(facts *DiffFacts, run claims.Run) map[string]bool {
	listedBy := func(id claims.RunID) map[string]bool {
		planned := newPlannedPaths()
		planned.add(facts.Languages, facts.Diff.Scope.Plans[id])
		return planned.listed
	}
	fresh := map[string]bool{}
	for _, other := range claims.Strict(facts.Runs) {
		freshness := facts.Diff.Freshness[other.ID]
		if other.ID == run.ID || freshness.Position == 0 {
			continue
		}
		listed := listedBy(other.ID)
		for _, file := range freshness.Stale {
			delete(listed, file.Path)
		}
		maps.Copy(fresh, listed)
	}
	for file := range listedBy(run.ID) {
		delete(fresh, file)
	}
	return fresh
}

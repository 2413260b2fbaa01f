package replay

import (
	"slices"

	"github.com/proofmark/proofmark/internal/lists"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// Share is what the replay saw in the sandbox of one group of projects.
type Share struct {
	Observed
	Group *project.Group
}

// Merge joins the shares of a change, and names the program files that none of them tested. Where the tests of one
// changed project ran, that another could not be run by guesswork alone does not keep the change from a verdict.
func Merge(shares []Share, logic []project.Tested) (all Observed) {
	someRan := slices.ContainsFunc(shares, func(share Share) bool {
		return share.Group.Projects[0].Reason == project.Changed && slices.ContainsFunc(share.Results, Result.passedATest)
	})
	for _, share := range shares {
		all.SetUp, all.Results, all.Steps = all.SetUp || share.SetUp, append(all.Results, share.Results...), append(all.Steps, share.Steps...)
		for _, criterion := range share.Criteria {
			all.addCriterion(criterion)
		}
		all.Notices = append(all.Notices, share.Notices...)
		asked := share.Group.Listed || slices.ContainsFunc(share.Results, func(result Result) bool { return result.Place.Path != "" })
		if someRan && !asked && !slices.ContainsFunc(share.Results, Result.passedATest) {
			all.Notices = append(all.Notices, share.Causes...)
		} else {
			all.Causes = lists.Union(all.Causes, share.Causes)
		}
	}
	for _, file := range logic {
		if !slices.ContainsFunc(all.Results, func(result Result) bool {
			return slices.Contains(file.Suites, result.Suite.Command) && (result.Status == Failed || result.passedATest())
		}) {
			all.Untested = append(all.Untested, file.Path)
		}
	}
	return all
}

// addCriterion keeps the worst share of a criterion that ran in several sandboxes.
func (o *Observed) addCriterion(share CriterionResult) {
	i := slices.IndexFunc(o.Criteria, func(other CriterionResult) bool {
		return other.Run == share.Run && other.Task == share.Task && other.Criterion == share.Criterion
	})
	if i < 0 {
		o.Criteria = append(o.Criteria, share)
	} else if worseFirst(share.Status, o.Criteria[i].Status) < 0 {
		o.Criteria[i] = share
	}
}

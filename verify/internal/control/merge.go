package control

import (
	"cmp"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// Share is what the controls showed in one sandbox, and the changed files that they had to work with.
type Share struct {
	Observed
	Files project.Files
}

// Merge joins the shares of a change. Each lists the same tasks.
func Merge(shares []Share) (all Observed) {
	if len(shares) == 0 {
		return all
	}
	all.Kind, all.Tasks = shares[0].Kind, slices.Clone(shares[0].Tasks)
	hadSource := false
	for _, share := range shares {
		switch hasSource := len(share.Files.Of(policy.Source)) > 0; {
		case hasSource && !hadSource:
			all.Kind, hadSource = share.Kind, true
		case hasSource && share.Kind != all.Kind:
			all.Kind = ""
		}
		all.Old.Losses = append(all.Old.Losses, share.Old.Losses...)
		all.NewTests, all.TestsUnnamed = append(all.NewTests, share.NewTests...), all.TestsUnnamed || share.TestsUnnamed
		all.TestMode, all.Loosened = cmp.Or(all.TestMode, share.TestMode), cmp.Or(all.Loosened, share.Loosened)
		all.Planned = append(all.Planned, share.Planned...)
		all.Steps, all.Causes = append(all.Steps, share.Steps...), append(all.Causes, share.Causes...)
	}
	all.Lines = mergeLines(shares)
	all.Whole = weightiest(shares, func(share Share) Proof { return share.Whole })
	for i := range all.Tasks {
		all.Tasks[i].Proof = weightiest(shares, func(share Share) Proof { return share.Tasks[i].Proof })
	}
	return all
}

// weightiest picks one proof of a piece of work. A proof in one project does not cover hollow tests in another, unless
// it took the same source away.
func weightiest(shares []Share, of func(Share) Proof) Proof {
	isCovered := func(p Proof) bool {
		return slices.ContainsFunc(shares, func(share Share) bool {
			return of(share).Status == Proven && slices.ContainsFunc(share.Files, func(file project.File) bool { return file.Path == p.Place.Path })
		})
	}
	weight := func(share Share) int {
		p := of(share)
		return -slices.Index([]bool{
			p.Gap.IsFake() && !isCovered(p), p.Status == Proven, p.Gap == Hollow || p.Gap == PassesOnOld, p.Status == Weak,
			p.Status == NotMeasured && len(p.Tests) > 0, p.Status == Unproven, p.Place.Path != "", p.Status != "", true,
		}, true)
	}
	return of(slices.MaxFunc(shares, func(a, b Share) int { return weight(a) - weight(b) }))
}

// LeavesNothingOpen says whether all work that a check could notice is proven.
func (o Observed) LeavesNothingOpen() bool {
	return o.Whole.Status == Proven && !slices.ContainsFunc(o.Lines, func(line Line) bool { return line.State != LineProven }) &&
		!slices.ContainsFunc(o.Tasks, func(task TaskProof) bool { return task.Status != Proven && task.Place.Path != "" })
}

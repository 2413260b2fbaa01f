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

// Merge joins the shares of a change. A share lists a task of a list only if it has lines of that task.
func Merge(shares []Share) (all Observed) {
	if len(shares) == 0 {
		return all
	}
	all.Kind = shares[0].Kind
	proofs := map[taskID][]weighed{}
	var wholes []weighed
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
		wholes = append(wholes, weighed{share.Whole, share.Files})
		for _, task := range share.Tasks {
			id := taskID{task.Run, task.Task}
			if len(proofs[id]) == 0 {
				all.Tasks = append(all.Tasks, task)
			}
			proofs[id] = append(proofs[id], weighed{task.Proof, share.Files})
		}
	}
	all.Lines = mergeLines(shares)
	all.Whole = weightiest(wholes)
	for i, task := range all.Tasks {
		all.Tasks[i].Proof = weightiest(proofs[taskID{task.Run, task.Task}])
	}
	return all
}

// weighed is a proof, with the changed files of the share that it comes from.
type weighed struct {
	Proof
	files project.Files
}

// weightiest picks one proof of a piece of work. A proof in one project does not cover hollow tests in another, unless
// it took the same source away.
func weightiest(proofs []weighed) Proof {
	isCovered := func(p Proof) bool {
		return slices.ContainsFunc(proofs, func(other weighed) bool {
			return other.Status == Proven && slices.ContainsFunc(other.files, func(file project.File) bool { return file.Path == p.Place.Path })
		})
	}
	weight := func(p Proof) int {
		return -slices.Index([]bool{
			p.Gap.IsFake() && !isCovered(p), p.Status == Proven, p.Gap == Hollow || p.Gap == PassesOnOld, p.Status == Weak,
			p.Status == NotMeasured && len(p.Tests) > 0, p.Status == Unproven, p.Place.Path != "", p.Status != "", true,
		}, true)
	}
	return slices.MaxFunc(proofs, func(a, b weighed) int { return weight(a.Proof) - weight(b.Proof) }).Proof
}

// LeavesNothingOpen says whether all work that a check could notice is proven.
func (o Observed) LeavesNothingOpen() bool {
	return o.Whole.Status == Proven && !slices.ContainsFunc(o.Lines, func(line Line) bool { return line.State != LineProven }) &&
		!slices.ContainsFunc(o.Tasks, func(task TaskProof) bool { return task.Status != Proven && task.Place.Path != "" })
}

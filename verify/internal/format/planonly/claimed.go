package planonly

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/format"
)

// tickedHere narrows a plan that the base already has to what the change claims of it: the tasks that it finishes
// ticking. Open tasks are deferred. It has no tasks if the change ticks none.
func (f *finder) tickedHere(now claims.Plan, oldPath string) claims.Plan {
	old, _ := f.In(f.MergeBase).Plan(oldPath, plan.ParseAlone)
	done := map[string]bool{}
	for _, task := range old.Tasks {
		done[task.ID] = task.Ticked
	}
	doneBefore := func(task claims.Task) bool { return done[task.ID] }
	now.Tasks = slices.DeleteFunc(now.Tasks, doneBefore)
	if !slices.ContainsFunc(now.Tasks, isTicked) {
		return claims.Plan{}
	}
	for i, task := range now.Tasks {
		if !task.Ticked {
			format.Defer(&now, i, "the plan is from an earlier change, and this one leaves the task's boxes open")
		}
	}
	now.Reread = func(data []byte) claims.Plan {
		version := reread(data)
		version.Tasks = slices.DeleteFunc(version.Tasks, doneBefore)
		return version
	}
	return now
}

func reread(data []byte) claims.Plan {
	version, _ := plan.ParseAlone("", data) // A draft that cannot be read promised nothing.
	return version
}

func isTicked(task claims.Task) bool { return task.Ticked }

// markDeferred marks the tasks that the plans or the commits leave for later, and those of a plan that is only proposed.
func (f *finder) markDeferred(runs []claims.Run) {
	hasCode := slices.ContainsFunc(f.Files, func(file change.File) bool { return f.IsCode(file.Path) })
	anyBegun := slices.ContainsFunc(runs, func(run claims.Run) bool { return f.touches(run.Plan.AllFiles()) })
	for r := range runs {
		p := &runs[r].Plan
		// A plan is a proposal only if the change's code, if it has any, is another plan's work.
		proposed := !f.touches(p.AllFiles()) && (!hasCode || anyBegun && len(p.AllFiles()) > 0)
		said := f.deferrals(*p)
		for i, task := range p.Tasks {
			switch {
			case proposed && !slices.ContainsFunc(p.Tasks, isTicked):
				format.Defer(p, i, "the change only proposes this plan")
			case said[task.ID] != "" && !task.Ticked && !f.touches(ownFiles(*p, task)):
				format.Defer(p, i, said[task.ID])
			}
		}
	}
}

// deferrals has, by a task's id, who says that it is left for later.
func (f *finder) deferrals(p claims.Plan) map[string]string {
	if len(p.Tasks) == 0 {
		return nil
	}
	said := f.Deferrals(p.Tasks)
	data, _ := f.In(f.Head).Bytes(p.Path)
	for id, sentence := range plan.OwnDeferrals(data, p.Tasks) {
		said[id] = fmt.Sprintf("the plan says %.160q", sentence)
	}
	return said
}

// ownFiles are those that no other task lists. An edit to one shows that a task was taken up after all.
func ownFiles(p claims.Plan, task claims.Task) []claims.PlannedFile {
	shared := map[string]bool{}
	for _, other := range p.Tasks {
		for _, file := range other.Files {
			shared[file.Path] = shared[file.Path] || other.ID != task.ID
		}
	}
	return slices.DeleteFunc(slices.Clone(task.Files), func(file claims.PlannedFile) bool { return shared[file.Path] })
}

// touches says that the change edits one of the files, which a plan may name from a folder that it does not state.
func (f *finder) touches(listed []claims.PlannedFile) bool {
	names := map[string]bool{}
	for _, file := range listed {
		names[file.Path] = names[file.Path] || file.Action != claims.Read
	}
	return slices.ContainsFunc(f.Files, func(file change.File) bool {
		for name, more := file.Path, true; more; _, name, more = strings.Cut(name, "/") {
			if names[name] {
				return true
			}
		}
		return false
	})
}

package glmhammer

import (
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
)

// Plan reads a plan that is in one of the harness's folders.
func Plan(file string, data []byte) (read claims.Plan, recognised bool, err error) {
	if !strings.Contains(file, docsFolder) && !strings.Contains(file, liveFolder+"/") {
		return claims.Plan{}, false, nil
	}
	read, err = plan.Parse(file, data)
	return read, true, err
}

type parsedPlan struct {
	claims.Plan
	isNotes    bool
	unreadable []claims.Statement
}

// plan reads a plan of the head once, however many runs name it.
func (h *history) plan(file string) parsedPlan {
	read, known := h.plans[file]
	if !known {
		files := h.In(h.Head)
		read.Plan, read.isNotes = files.Plan(file, plan.Parse)
		read.unreadable = slices.Clip(files.Unreadable)
		h.plans[file] = read
	}
	return read
}

// addedPlans leaves out notes, which share the plans' folder.
func (h *history) addedPlans() []string {
	var plans []string
	for _, file := range h.Files {
		// Git can take a new plan for a rename of a similar one that the change deletes.
		isNew := file.Status == change.Added || file.Status == change.Renamed && file.Old.ID != file.New.ID
		if !isNew || !sameFile(path.Dir(file.Path), plansFolder) || !isMarkdown(file.Path) {
			continue
		}
		if !h.plan(file.Path).isNotes {
			plans = append(plans, file.Path)
		}
	}
	return plans
}

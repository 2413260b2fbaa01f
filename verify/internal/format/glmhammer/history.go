package glmhammer

import (
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/format"
)

// history is a root through the commits of a change. The harness clears nothing and reuses its file names, so only
// history tells one run from another.
type history struct {
	*format.Reading
	root root
	// left is empty unless the run is being packed.
	left leftovers
	// plans has those of the head that were read, by path.
	plans map[string]parsedPlan
}

func newHistory(in format.Input) *history {
	return &history{Reading: &format.Reading{Input: in}, root: liveRoot, plans: map[string]parsedPlan{}}
}

// span is the part of the history in which the root held one plan's run.
type span struct {
	// plan is empty when the evidence is too broken to name one.
	plan string
	// tree holds the run's evidence, and before what earlier runs left.
	tree, before *change.Tree
	commits      []change.Commit
}

// spans finds the run that the head holds, and before it the runs that it wrote over.
func (h *history) spans(added []string) []span {
	if !slices.ContainsFunc(h.Files, h.writesEvidence) {
		return nil
	}
	current, found := h.planAtHead(added)
	if !found {
		return nil
	}
	var spans []span
	before, start := h.MergeBase, 0
	for _, end := range h.earlierRuns(added, current) {
		tree := h.Commits[end.commit].Tree
		spans = append(spans, span{end.plan, tree, before, h.Commits[start : end.commit+1]})
		before, start = tree, end.commit+1
	}
	return append(spans, span{current, h.Head, before, h.Commits[start:]})
}

// writesEvidence is false for a deletion, since clearing away old evidence is no run, and for the files of the
// harness's design phases.
func (h *history) writesEvidence(file change.File) bool {
	name, below := h.root.nameOf(file.Path)
	isRunFile := slices.Contains([]string{stateFile, ledgerFile, journalFile}, name) || isReceipt(name)
	isLink := file.New.Kind == change.Link && (below || file.Path == string(h.root))
	return file.Status != change.Deleted && (below && isRunFile && h.holds(file.Path) || isLink)
}

// planAtHead says whose evidence the head holds: the plan that the state names, or else the newest one added.
func (h *history) planAtHead(added []string) (plan string, found bool) {
	now, base := h.open(h.Head), h.open(h.MergeBase)
	named := planPath(now.state().Plan)
	committed := named != "" && now.Entry(named).Kind != change.Absent

	if i := slices.IndexFunc(added, func(plan string) bool { return sameFile(plan, named) }); i >= 0 {
		return added[i], true
	}
	if len(added) > 0 && (!committed || now.same(base, stateFile)) {
		return slices.Max(added), true // Names start with the date.
	}
	return named, named != "" || len(now.Unreadable) > 0
}

// runEnd is the last commit in which the state named a plan.
type runEnd struct {
	plan   string
	commit int
}

// earlierRuns finds the other added plans that the state named along the way, oldest first.
func (h *history) earlierRuns(added []string, current string) []runEnd {
	others := map[string]string{}
	for _, plan := range added {
		if plan != current {
			others[strings.ToLower(plan)] = plan
		}
	}
	if len(others) == 0 {
		return nil
	}
	var ends []runEnd
	for i, commit := range h.Commits {
		if !slices.ContainsFunc(commit.Paths, h.holds) {
			continue
		}
		var state runState
		decode(h.In(commit.Tree), string(h.root)+"/"+stateFile, &state)
		if plan, isOther := others[strings.ToLower(planPath(state.Plan))]; isOther {
			ends = append(slices.DeleteFunc(ends, func(end runEnd) bool { return end.plan == plan }), runEnd{plan, i})
		}
	}
	return ends
}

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

package control

import (
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/claims"
)

// Observed is what the controls showed.
type Observed struct {
	Kind Kind
	// Whole is the proof of all the source together. It is the zero Proof when no source changed.
	Whole Proof
	Tasks []TaskProof
	Old   OldTests
	// Steps are the commands that ran, in the order of the controls.
	Steps []Step
	// Causes say which verdict the budget left open.
	Causes []string
}

// Status is how far the checks bear a piece of work out.
type Status string

// Weak work is needed for the checks to compile or load, and nothing more could be learned.
const (
	Proven      Status = "proven"
	Weak        Status = "weak"
	Unproven    Status = "unproven"
	NotMeasured Status = "not measured"
)

// Proof is what the controls showed of one piece of work.
type Proof struct {
	Status Status
	// Detail names the test that noticed, what nothing noticed, or why nothing was measured.
	Detail string
	// Place is where the work begins.
	Place claims.Place
	// Tests are the new tests that came with the work.
	Tests []string
}

// TaskProof is the proof of one task.
type TaskProof struct {
	Run  claims.RunID
	Task string
	// Refactor says that the task declares that it changes no behaviour.
	Refactor bool
	Proof
}

// Conclude says what the outcomes show, whatever their order. A control without an outcome measured nothing.
func Conclude(design Design, outcomes []Outcome) Observed {
	byID := map[string]Outcome{}
	for _, outcome := range outcomes {
		byID[outcome.ID] = outcome
	}
	seen := Observed{Kind: design.kind}
	ranOut := func(before string) {
		seen.Causes = append(seen.Causes, "the controls' budget of "+design.budget.String()+" ran out before "+before+"; raise `budget` in the policy")
	}
	controls := map[string]Control{}
	for _, c := range design.Controls {
		outcome := byID[c.ID]
		controls[c.ID], seen.Steps = c, append(seen.Steps, outcome.Steps...)
		if c.Old == nil {
			continue
		}
		if seen.Old = design.old.in(outcome.Comparisons); outcome.OutOfBudget {
			ranOut("the base's tests had run on the new source")
		}
	}
	prove := func(s *subject) TaskProof { return s.prove(controls[s.control], byID[s.control], seen.Old) }
	for _, task := range design.tasks {
		seen.Tasks = append(seen.Tasks, prove(task))
	}
	if design.whole == nil {
		return seen
	}
	seen.Whole = prove(design.whole).Proof
	// A proven task proves the change. Those that are tried before the change as a whole outrank it.
	first := slices.IndexFunc(seen.Tasks, func(task TaskProof) bool { return task.Status == Proven })
	if first == 0 || first > 0 && (seen.Whole.Status != Proven || !design.tasks[0].hasSource) {
		seen.Whole = seen.Tasks[first].Proof
	}
	if seen.Whole.Detail == errBudget.Error() {
		ranOut("any check had noticed the change")
	}
	return seen
}

func (s *subject) prove(c Control, outcome Outcome, old OldTests) TaskProof {
	proof, names := s.TaskProof, words.Quoted(s.names, 3)
	switch {
	case c.Work == nil:
	case s.removes && old.Noticed != "":
		proof.Status, proof.Detail = Proven, "by the base's "+old.Noticed+", which needs what was removed"
	case outcome.ID == "" || outcome.CutShort:
		proof.Detail = "the controls were cut short"
	case outcome.OutOfBudget:
		proof.Detail = errBudget.Error()
	case outcome.NoticedBy != "":
		proof.Status, proof.Detail = Proven, "by "+outcome.NoticedBy
	case outcome.Stuck:
		proof.Status, proof.Detail = Weak, fmt.Sprintf("without %s the checks do not compile or load, which shows nothing of behaviour", names)
	case outcome.Emptied || !c.Work.TakeBack.NamesGone:
		proof.Status, proof.Detail = Unproven, fmt.Sprintf("no check notices %s being emptied", names)
	default:
		proof.Status, proof.Detail = Unproven, fmt.Sprintf("no check notices %s being taken back", names)
	}
	return proof
}

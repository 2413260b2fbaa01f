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
	Lines []Line
	// Planned are the places of all Lines, and of those that turned out to need no proof.
	Planned []claims.Place
	Old     OldTests
	// NewTests are the tests that the change adds. With TestsUnnamed there are some, but no check names any test.
	NewTests     []NewTest
	TestsUnnamed bool
	// TestMode and Loosened are nil unless that was seen.
	TestMode *TestMode
	Loosened *Loosened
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
	// Gap is set when the work is Unproven.
	Gap Gap
	// Guessed says that the work's share of its files was told by the names that the tasks use.
	Guessed bool
	// Indistinct says that no edit or test is known to be the task's own.
	Indistinct bool
}

// Gap is what the tests of unproven work fail to do.
type Gap string

// Hollow tests notice neither the work being taken back nor its functions being emptied. Stubbed work is
// empty as it is, and lacks the tests that its task promises.
const (
	Untested    Gap = "untested"
	PassesOnOld Gap = "passes on the old source"
	Hollow      Gap = "hollow"
	Stubbed     Gap = "stubbed"
)

// IsFake says whether the work was seen to be other than it claims, and not only to be untested.
func (g Gap) IsFake() bool { return g == Hollow || g == Stubbed }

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
		if by := provenAtAGlance(c, new(byID[c.Glance])); by != "" {
			byID[c.ID] = Outcome{ID: c.ID, NoticedBy: by}
		}
		controls[c.ID], seen.Steps = c, append(seen.Steps, outcome.Steps...)
		if c.Old == nil {
			continue
		}
		if seen.Old = design.old.in(outcome.Comparisons); outcome.OutOfBudget {
			ranOut("the base's tests had run on the new source")
		}
	}
	seen.NewTests, seen.TestsUnnamed = design.newTests.in(byID), design.newTests.unnamed
	seen.TestMode, seen.Loosened = design.testMode.in(byID[design.testMode.control.ID]), loosenedIn(design.languages, design.variants, byID)
	if slices.ContainsFunc(design.newTests.controls(true), func(c Control) bool { return byID[c.ID].OutOfBudget }) {
		ranOut("the new tests that no check runs had been run directly")
	}
	if byID[design.testMode.control.ID].OutOfBudget {
		ranOut("the new tests had run on source that is told it is not under test")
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
	for _, line := range design.lines {
		seen.Planned = append(seen.Planned, claims.Place{Path: line.Path, Line: line.Number})
	}
	seen.Lines = design.concludeLines(byID, seen)
	seen.Tasks = append(seen.Tasks, design.tied...)
	return seen
}

func (s *subject) prove(c Control, outcome Outcome, old OldTests) TaskProof {
	proof, names := s.TaskProof, words.Quoted(s.names, 3)
	proof.Tests = slices.Concat(s.Tests, slices.DeleteFunc(slices.Clone(s.unrun), func(name string) bool { return !slices.Contains(outcome.RanAlone, name) }))
	switch {
	case c.Work == nil:
	case outcome.ID == "" || outcome.CutShort:
		proof.Detail = "the runs without the work were cut short"
	case outcome.OutOfBudget:
		proof.Detail = errBudget.Error()
	case s.stubbed && outcome.NoticedBy == "":
		proof.Status, proof.Gap = Unproven, Stubbed
		proof.Detail = fmt.Sprintf("%s only returns an empty value, and the task's tests were not written", names)
	case outcome.NoticedBy != "":
		proof.Status, proof.Detail = Proven, "by "+outcome.NoticedBy
	case outcome.Once != "" && outcome.Stuck:
		proof.Status, proof.Detail = Weak, outcome.Once+" passed only once, most likely because it leaves state behind; name a command that clears it with `reset` in the policy"
	case !s.logic:
		proof.Detail = "no check notices its styles, assets, settings or messages, and none is expected to"
	case len(proof.Tests) == 0 && len(s.unrun) > 0:
		proof.Detail = "its new tests do not run here: " + words.Quoted(s.unrun, 3)
	case len(proof.Tests) == 0 && outcome.Borrowed:
		proof.Detail = SharedEdits
	case s.removes && len(old.Losses) > 0:
		proof.Detail = "it removes what only the base's tests held"
	case outcome.Stuck:
		proof.Status, proof.Detail = Weak, fmt.Sprintf("without %s the checks do not compile or load, which shows nothing of behaviour", names)
	default:
		proof.Status, proof.Gap = Unproven, s.gap(c.Work, outcome, len(proof.Tests) > 0)
		proof.Detail = fmt.Sprintf("no check notices %s being %s", names, whatWasTried(c.Work, outcome, proof.Gap))
		proof.Guessed = proof.Guessed && proof.Gap == PassesOnOld
	}
	proof.Indistinct = s.indistinct && proof.Status != Proven
	return proof
}

func (s *subject) gap(c *WorkControl, outcome Outcome, tested bool) Gap {
	switch {
	case !tested:
		return Untested
	case outcome.Exercised || !s.hasFunctions || c.PartlyEmptied:
		return PassesOnOld
	case c.Trip != nil && !outcome.Reached:
		// The new tests are about something else, and a real test must not make the verdict worse.
		return Untested
	}
	return Hollow
}

func whatWasTried(c *WorkControl, outcome Outcome, gap Gap) string {
	switch {
	case outcome.Emptied && !outcome.Exercised:
		return "emptied"
	case gap == Hollow && c.Exercise != nil:
		return "taken back, and emptying it fails none of the change's tests"
	}
	return "taken back"
}

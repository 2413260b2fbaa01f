package control

import (
	"cmp"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
)

// LineState is how far the tests hold a line.
type LineState string

// A small wrong edit to a proven line makes a named test fail. Checks run a line that is LineRun, and none notices the edit.
const (
	LineProven     LineState = "proven"
	LineRun        LineState = "run"
	LineUnrun      LineState = "unrun"
	LineUnmeasured LineState = "unmeasured"
)

// Line is a changed line of logic.
type Line struct {
	Path           string
	Number         int
	Code, Function string
	// Task is empty unless the line is one task's alone.
	Run   claims.RunID
	Task  string
	State LineState
	// Edit is the one that was noticed, or that was not.
	Edit lang.Edit
	// OneWay says that the edit forces a condition to be what it always was.
	OneWay bool
	// Test noticed the edit. Reaching are all that were seen to run the line.
	Test     string
	Reaching []string
	// Program says that the real program ran it.
	Program bool
	// Rejects, Leaves and Clause are those of its lang.Mutation.
	Rejects, Leaves, Clause bool
	// Masks says that it is a catch-all through which the tests pass, while the code that it guards never gets to its end.
	Masks bool
	// Double is a test file with a version of its own of the line's function.
	Double string
	// Why is set on a line that is unmeasured.
	Why string
}

// BudgetSpent is why a line is unmeasured that had no turn.
const BudgetSpent = "the budget ran out; raise `budget` in the policy"

// toTry is a line's most telling edit among those that would make a difference to some test.
func (o *LineOutcome) toTry(m lang.Mutation) (lang.Edit, bool) {
	for _, edit := range m.Edits {
		if o.passed(edit) && edit.Text != "" && edit.Kind != lang.Always {
			return edit, true
		}
		if o.passed(edit) && edit.Kind == lang.Always {
			break
		}
	}
	return lang.Edit{}, false
}

func (o *LineOutcome) passed(edit lang.Edit) bool {
	_, reached := o.Reached[edit.Switch]
	return reached && edit.Kind != lang.Completed
}

func (o *LineOutcome) noticed(m lang.Mutation) *lang.Edit {
	if at := slices.IndexFunc(m.Edits, func(edit lang.Edit) bool { return o.NoticedBy[edit.Switch] != "" }); at >= 0 {
		return &m.Edits[at]
	}
	return nil
}

// judge gives a line its state. It is false of one that runs, but that no edit would change.
func (o *LineOutcome) judge(line Line, m, guard lang.Mutation) (_ Line, counts bool) {
	for _, edit := range m.Edits {
		if reach := o.Reached[edit.Switch]; o.passed(edit) {
			line.Reaching, line.Program = append(line.Reaching, reach.Tests...), line.Program || reach.Program
		}
	}
	slices.Sort(line.Reaching)
	line.Reaching = slices.Compact(line.Reaching)
	// What did not happen can be said only once every check has run.
	never := func(state LineState, edit lang.Edit) (Line, bool) {
		if !o.Complete {
			line.State, line.Why = LineUnmeasured, cmp.Or(o.Why, cutShort)
		} else {
			line.State, line.Edit = state, edit
		}
		return line, true
	}
	tried, isFirst := m, func(i int) bool { return o.passed(m.Edits[i]) }
	if m.Guard > 0 && !o.Unbuilt[guard.Edits[0].Switch] {
		tried = lang.Mutation{Edits: guard.Edits[:1]}
	}
	switch forced := m.Edits[0].Kind == lang.Never; {
	case o.Unbuilt[m.Edits[0].Switch]:
		line.State, line.Why = LineUnmeasured, "its edit does not build"
		return line, true
	case m.Idle && (!slices.ContainsFunc(m.Edits, o.passed) || forced && !isFirst(0)):
		return line, false
	case !slices.ContainsFunc(m.Edits, o.passed):
		return never(LineUnrun, lang.Edit{})
	case !slices.ContainsFunc(m.Edits, func(edit lang.Edit) bool { return o.passed(edit) && edit.Kind != lang.Entered }):
		return never(LineRun, lang.Edit{Kind: lang.Entered})
	case forced && isFirst(0) != isFirst(1):
		line.OneWay = true
		return never(LineRun, m.Edits[map[bool]int{true: 1}[isFirst(0)]])
	}
	shown := func(edit lang.Edit) lang.Edit {
		if m.Guard > 0 {
			return lang.Edit{Kind: lang.Dropped, Text: lang.Removed}
		}
		return edit
	}
	edit, editable := o.toTry(tried)
	switch noticed := o.noticed(tried); {
	case noticed != nil:
		line.State, line.Edit, line.Test = LineProven, shown(*noticed), o.NoticedBy[noticed.Switch]
		line.Masks = noticed.Kind == lang.Rethrown && o.Complete && slices.ContainsFunc(m.Edits, func(edit lang.Edit) bool {
			_, reached := o.Reached[edit.Switch]
			return edit.Kind == lang.Completed && !reached
		})
	case !editable:
		return line, false
	case o.Complete && (o.Doubtful[edit.Switch] || !o.Unnoticed[edit.Switch]):
		line.State, line.Why = LineUnmeasured, cmp.Or(o.Why, "a test that runs it gives no steady result with the switches in place")
	default:
		return never(LineRun, shown(edit))
	}
	return line, true
}

// Unseen is why lines are unmeasured when a check notices the work and passes no switch.
const Unseen = "the checks run it where no switch can be seen"

// concludeLines keeps from calling a line unrun where something else may run it unseen.
func (d Design) concludeLines(outcomes map[string]Outcome, seen Observed) (lines []Line) {
	type place struct {
		path string
		line int
	}
	byPlace, ranIn := map[place]lang.Mutation{}, map[[2]string]bool{}
	conditional, anyRan := map[place]bool{}, false
	for _, planned := range d.lines {
		byPlace[place{planned.Path, planned.Number}], conditional[place{planned.Path, planned.Number}] = planned.mutation, planned.mutation.Conditional
		line, counts := planned.Line, true
		if outcome := outcomes[planned.control].Lines; outcome != nil {
			line, counts = outcome.judge(line, planned.mutation, byPlace[place{planned.Path, planned.mutation.Guard}])
			ran := slices.ContainsFunc(planned.mutation.Edits, outcome.passed)
			anyRan, ranIn[[2]string{line.Path, line.Function}] = anyRan || ran, ranIn[[2]string{line.Path, line.Function}] || ran
		} else if outcomes[planned.control].OutOfBudget {
			line.Why = BudgetSpent
		} else {
			line.Why = cmp.Or(line.Why, cutShort)
		}
		if counts {
			lines = append(lines, line)
		}
	}
	elsewhere := slices.ContainsFunc(seen.NewTests, func(test NewTest) bool {
		return (test.State == TestSkipped || test.State == NotBuilt) && !test.Disabled
	})
	// If a check notices the work and yet passes no switch, it runs a copy that has none, or runs in a browser.
	blind := !anyRan && seen.Whole.Status == Proven && !slices.ContainsFunc(seen.NewTests, func(test NewTest) bool { return test.State == Unrun }) &&
		!slices.ContainsFunc(d.lines, func(line plannedLine) bool { return line.Why == OtherShard })
	for i, line := range lines {
		why := ""
		switch {
		case byPlace[place{line.Path, line.Number}].ByPlatform && (line.State == LineUnrun || line.OneWay && line.State == LineRun):
			why = "it depends on the platform"
		case elsewhere && (line.State == LineRun || line.State == LineUnrun) && seen.proofOf(line).Status == NotMeasured:
			why = testedElsewhere
		case line.State != LineUnrun || ranIn[[2]string{line.Path, line.Function}]:
		case conditional[place{line.Path, line.Number}]:
			why = "it may be built only on another platform, or with another feature"
		case elsewhere:
			why = testedElsewhere
		case blind:
			why = Unseen
		}
		if why != "" {
			lines[i].State, lines[i].Why, lines[i].Edit = LineUnmeasured, why, lang.Edit{}
		}
	}
	return lines
}

const (
	testedElsewhere = "some new tests do not run here"
	cutShort        = "the runs were cut short"
)

// proofOf is that of a line's task, or else of the whole change.
func (o Observed) proofOf(line Line) Proof {
	if at := slices.IndexFunc(o.Tasks, func(task TaskProof) bool { return task.Run == line.Run && task.Task == line.Task }); at >= 0 {
		return o.Tasks[at].Proof
	}
	return o.Whole
}

// mergeLines keeps, of a line that several projects test, the state that says the most without being wrong.
func mergeLines(shares []Share) (lines []Line) {
	type place struct {
		path string
		line int
	}
	order, index := []LineState{LineUnrun, LineRun, LineUnmeasured, LineProven}, map[place]int{}
	for _, share := range shares {
		for _, line := range share.Lines {
			at, known := index[place{line.Path, line.Number}]
			if !known {
				index[place{line.Path, line.Number}], lines = len(lines), append(lines, line)
				continue
			}
			reaching, program := slices.Concat(lines[at].Reaching, line.Reaching), lines[at].Program || line.Program
			if slices.Index(order, line.State) > slices.Index(order, lines[at].State) {
				lines[at] = line
			}
			lines[at].Reaching, lines[at].Program = reaching, program
		}
	}
	return lines
}

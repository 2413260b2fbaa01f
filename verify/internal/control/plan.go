package control

import (
	"slices"
	"time"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Input is a change that has been replayed.
type Input struct {
	// Head and Base are commits.
	Head, Base string
	Contents
	Runs   []claims.Run
	Plans  map[claims.RunID]scope.Plan
	Replay replay.Observed
	// Elsewhere are the changed source files that no check here can notice.
	Elsewhere []string
	// Rebuild brings what set-up has built or installed of the project's own code up to date, and Build compiles that code.
	Rebuild []shell.Script
	Build   string
	// Folders are those of the projects that the checks test. A runner that is started directly starts in the nearest.
	Folders []string
	Budget  time.Duration
	// Jobs is how many controls run at once, and Shard says which lines to measure.
	Jobs  int
	Shard Shard
}

// Budget is the time for the controls of all projects, and what earlier ones have left of it.
type Budget struct{ Total, Left time.Duration }

// Rebuilding is what a toolchain knows to be needed. Where that is nil, it is each set-up command that may do more than fetch.
func Rebuilding(languages lang.Set, setup []shell.Script, known []string) (scripts []shell.Script) {
	if known == nil {
		return slices.DeleteFunc(slices.Clone(setup), func(script shell.Script) bool {
			return !slices.ContainsFunc(script.Calls, func(call shell.Call) bool {
				return call.Program != "cd" && !languages.Matches(lang.OnlyFetches, call.Text)
			})
		})
	}
	for _, command := range known {
		if script, err := shell.Parse(command); err == nil {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

// Design is the controls of a change, with what each is about.
type Design struct {
	// Controls are in the order in which to run them: what can block comes first, so that the budget runs out on what cannot.
	Controls []Control

	kind   Kind
	budget time.Duration
	// whole is nil when no source changed.
	whole *subject
	tasks []*subject
	// old is what it takes to describe a lost test.
	old losses

	languages lang.Set
	newTests  newTests
	testMode  testMode
	variants  []variant
	lines     []plannedLine
	// tied are the tasks of lists that have lines.
	tied []TaskProof
}

// subject is a piece of work whose proof is wanted.
type subject struct {
	// TaskProof has its status already if there is no control.
	TaskProof
	control string
	// names are its functions, or its files where it has none.
	names []string
	// hasSource is false of a task that changed nothing that a check could notice.
	hasSource bool
	// logic is false of styles, assets, settings and messages.
	logic, removes, hasFunctions bool
	// stubbed says that its functions are all empty, and that the tests which it promises are not there.
	stubbed bool
	// indistinct says that no edit or test is surely its own.
	indistinct bool
	// unrun are its new tests that no check ran.
	unrun []string
}

// planner is what Plan has worked out about the change.
type planner struct {
	Input
	sources []*source
	tests   testFiles
	configs testFiles
	changed witnesses
	// sourceNames are the words by which a test can speak of the sources.
	sourceNames map[string]bool
	checks      checks

	switched []SwitchedFile
	goals    []Goal
	controls []Control
	// planned holds each control's id by the key of its work, since a task is often the whole change.
	planned map[string]string
}

// Plan decides which controls to run.
func Plan(in Input) Design {
	pl := &planner{Input: in, checks: checksOf(in.Languages, in.Replay), planned: map[string]string{}}
	pl.sources, pl.tests, pl.configs = sourcesOf(in.Contents), testFilesOf(in.Contents), runnerConfigsOf(in.Contents)
	pl.sources = withoutCheckScripts(pl.sources, pl.checks.all)
	pl.sourceNames = namesOf(pl.sources)
	pl.changed, pl.switched = pl.witnesses(pl.tests), switchedFiles(in.Contents, pl.sources)
	design := Design{kind: pl.kind(), budget: in.Budget, old: losses{languages: in.Languages, sources: pl.sources, files: slices.Concat(pl.tests, pl.configs), atHead: pl.checks.Results}}
	if old := pl.oldControl(); old != nil {
		design.old.renames = old.Renames
		pl.controls = append(pl.controls, Control{ID: digest("old", old.Edits, old.Suites), Head: in.Head, Base: in.Base, Old: old})
	}
	design.languages, design.newTests, design.testMode, design.variants = in.Languages, pl.newTests(), pl.testMode(), pl.settingsVariants()
	pl.controls = append(pl.controls, design.newTests.controls(true)...)
	if design.testMode.control.ID != "" {
		pl.controls = append(pl.controls, design.testMode.control)
	}

	var tried []string
	addWhole := func() {
		if design.whole == nil && len(in.Files.Of(policy.Source)) > 0 {
			design.whole = pl.subject(pl.wholeWork(), tried)
		}
	}
	tasks := pl.taskWorks()
	for i, task := range tasks {
		s := pl.subject(task.work, nil)
		s.Run, s.Task, s.Refactor = task.run, task.id, task.refactor
		design.tasks, tried = append(design.tasks, s), append(tried, s.control)
		// Any task that is proven proves the change. If the first is not, the change is next, since it can block alone.
		if i == 0 && s.hasSource {
			addWhole()
		}
	}
	addWhole()
	pl.addGlance()
	design.Controls = slices.Concat(pl.controls, design.newTests.controls(false))
	for _, v := range design.variants {
		design.Controls = append(design.Controls, v.control)
	}
	lines, controls := pl.planLines(tasks)
	design.tied = pl.tieLines(lines)
	design.lines, design.Controls = lines, append(design.Controls, controls...)
	return design
}

// SharedEdits is why a task that only its own lines can prove was not taken back.
const SharedEdits = "its edits cannot be told from those of other tasks in the same files"

// subject adds a control for a piece of work, unless there is nothing to learn or the same control is there already.
func (pl *planner) subject(w work, unless []string) *subject {
	s := &subject{hasSource: len(w.parts) > 0, removes: w.removes(), indistinct: w.onlyOwn && len(w.added) == 0}
	s.Status, s.Guessed = NotMeasured, w.spares()
	s.Tests, s.unrun = pl.ranAtHead(w.added)
	s.logic = slices.ContainsFunc(w.parts, func(p part) bool { return p.isLogic() && (len(w.added) > 0 || !p.onlyMessages()) })
	s.hasFunctions = slices.ContainsFunc(w.parts, func(p part) bool { return len(p.own) > 0 })
	s.names, s.Place = w.subjects()
	if stubs, file := w.stubs(); len(stubs) > 0 {
		s.stubbed, s.Guessed, s.names, s.Place = true, false, nil, claims.Place{Path: file, Line: stubs[0].Start}
		for _, stub := range stubs {
			s.names = append(s.names, stub.Name)
		}
	}
	switch s.control = pl.planned[w.key()]; {
	case !s.hasSource:
		s.Detail = w.whyNothing
	case pl.checks.failed:
		s.Detail = "the replay fails with the work in place"
	case !slices.ContainsFunc(pl.checks.all, Check.runsCode):
		s.Detail = "no check runs any code"
	case w.onlyOwn && len(w.added)+len(w.criteria) == 0:
		s.Detail = SharedEdits
	case s.control == "":
		taking := pl.workControl(w)
		s.control = digest(w.name+w.key(), taking.TakeBack.Edits, taking.All)
		pl.planned[w.key()], pl.goals = s.control, append(pl.goals, pl.goalsOf(w, s.control)...)
		pl.controls = append(pl.controls, Control{ID: s.control, Head: pl.Head, Base: pl.Base, Unless: slices.Clone(unless), Work: taking})
	case unless == nil:
		// A task needs its answer whatever the other tasks show.
		pl.controls[slices.IndexFunc(pl.controls, func(c Control) bool { return c.ID == s.control })].Unless = nil
	}
	return s
}

// ranAtHead sorts the new tests into those that a check ran and the rest, which may well notice on another machine. A
// script that no check starts is neither.
func (pl *planner) ranAtHead(added []addedTest) (ran, unrun []string) {
	computed := map[string]bool{}
	for _, test := range pl.checks.ByID {
		if i := slices.IndexFunc(pl.changed, func(w Witness) bool { return w.Path == test.Suite }); i >= 0 && test.Status == testresult.Passed {
			computed[test.Suite] = computed[test.Suite] || !pl.changed[i].Declared[pl.Languages.DeclaredName(test)]
		}
	}
	for _, test := range added {
		status, reported := pl.checks.ByName[test.Name]
		started := slices.ContainsFunc(pl.checks.all, func(c Check) bool { return c.names(test.file.Path) })
		switch isScript := test.Name == test.file.Path; {
		case len(pl.checks.ByName) == 0, status == testresult.Passed, !reported && computed[test.file.Path], isScript && started:
			ran = append(ran, test.Name)
		case !isScript:
			unrun = append(unrun, test.Name)
		}
	}
	return ran, unrun
}

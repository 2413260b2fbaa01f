package control

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

func (pl *planner) workControl(w work) *WorkControl {
	onlyOwn := w.onlyOwn || w.testsHoldACopy()
	c := &WorkControl{
		TakeBack: w.trial("taken back", true, w.takenBack(true)), Emptying: w.emptying(),
		PartlyEmptied: slices.ContainsFunc(w.parts, part.cannotBeEmptied),
		Witnesses: Witnesses{
			Own: pl.witnesses(w.tests), Changed: pl.changed, Tested: len(w.added) > 0, Foreign: setOf(w.foreign), OnlyOwn: onlyOwn,
		},
	}
	if c.TakeBack.Build = pl.builds(w); !slices.ContainsFunc(w.parts, func(p part) bool { return !p.isNewCode() }) {
		c.TakeBack = w.trial("emptied", false, c.TakeBack.Edits)
	}
	if slices.ContainsFunc(w.parts, part.isNewCode) {
		removed := w.trial("with its new files removed", true, w.takenBack(false))
		removed.Build, c.RemoveFiles = pl.builds(w), &removed
	}
	if c.Witnesses.Tested {
		c.Exercise, c.Trip = w.questions(c.TakeBack)
		c.Vary = w.varied()
	}
	sharesAFile := slices.ContainsFunc(w.parts, func(p part) bool { return p.shared })
	for _, check := range pl.checks.all {
		check.Others = check.task != w.task && (onlyOwn || sharesAFile && check.task.task != "")
		c.All = append(c.All, check)
	}
	c.OwnTests = pl.ownTests(w, c.Witnesses)
	c.OwnCriteria = slices.DeleteFunc(slices.Clone(w.criteria), func(check Check) bool { return !pl.isQuick(check) })
	c.Rebuild = pl.Rebuild
	return c
}

// builds is the command that compiles the work, if it is in a language that is compiled.
func (pl *planner) builds(w work) []shell.Script {
	script, err := shell.Parse(pl.Build)
	if err != nil || pl.Build == "" || !slices.ContainsFunc(w.parts, func(p part) bool { return isCompiled(pl.Languages, p.Path) }) {
		return nil
	}
	return []shell.Script{script}
}

func isCompiled(languages lang.Set, file string) bool {
	language := languages.For(file)
	return language != nil && language.Compiled
}

// emptying empties the new functions, then all that changed.
func (w work) emptying() []Trial {
	var trials []Trial
	if edits := w.emptied(func(f function) bool { return f.isNew }); len(edits) > 0 {
		trials = append(trials, w.trial("with its new functions emptied", false, edits))
	}
	if len(w.emptied(func(f function) bool { return !f.isNew })) > 0 {
		trials = append(trials, w.trial("with all its functions emptied", false, w.emptied(func(function) bool { return true })))
	}
	return trials
}

// questions are the trials that ask the work's own tests whether they check its functions at all, and whether they
// reach them. They take in the functions that were left to other tasks, since that was a guess.
func (w work) questions(first Trial) (exercise, trip *Trial) {
	wide := work{name: w.name, parts: w.listed}
	var emptied, tripped []sandbox.File
	for _, p := range wide.parts {
		if len(p.changed) > 0 {
			emptied = append(emptied, p.emptied(p.changed))
			tripped = append(tripped, written(p.New, p.languages.Trip(p.Path, p.new, spansOf(p.changed))))
		}
	}
	if len(emptied) > 0 && (first.NamesGone || w.spares()) {
		exercise = new(wide.trial("emptied, for its own tests", false, emptied))
	}
	if len(tripped) > 0 && !w.tied {
		trip = &Trial{Name: w.name + " made to crash", Edits: tripped}
	}
	return exercise, trip
}

// varied makes the edited functions return other values than zero. A new function is left out, since a test that
// expects only zero of it is met by a stub.
func (w work) varied() *Trial {
	var edits []sandbox.File
	for _, p := range w.listed {
		edited := slices.DeleteFunc(slices.Clone(p.changed), func(f function) bool { return f.isNew })
		if src := p.languages.Vary(p.Path, p.new, spansOf(edited)); len(src) > len(p.new) {
			edits = append(edits, written(p.New, src))
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return new(work{name: w.name, parts: w.listed}.trial("with other results, for its own tests", false, edits))
}

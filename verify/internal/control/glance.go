package control

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/proofmark/proofmark/verify/internal/control/rounds"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Goal is a line of a new function, with the new tests that name that function. They cannot pass on the old source. So
// if one of them notices the line's edit, the work is proven, and its WorkControl need not build anything.
type Goal struct {
	Control string
	Path    string
	Line    int
	// Tests holds declared names.
	Tests map[string]bool
}

// goalsOf takes the last line that can be edited in each of a few of the work's functions.
func (pl *planner) goalsOf(w work, control string) (goals []Goal) {
	const mostFunctions = 3
	for _, p := range w.parts {
		at := slices.IndexFunc(pl.switched, func(f SwitchedFile) bool { return f.Path == p.Path })
		functions := p.own
		if p.shared {
			functions = p.alone
		}
		for _, f := range functions {
			if at < 0 || !f.isNew || f.IsAnonymous() || len(goals) == mostFunctions || w.testsHoldACopy() {
				continue
			}
			goal := Goal{Control: control, Path: p.Path, Tests: map[string]bool{}}
			for _, test := range w.added {
				if slices.Contains(word.FindAllString(test.file.is[test.Name].text, -1), f.BareName()) {
					goal.Tests[test.Name] = true
				}
			}
			for _, line := range pl.switched[at].Lines {
				if line.Function == f.Span && line.Guard == 0 && !line.Rejects && line.Edits[0].Text != "" {
					goal.Line = line.Line
				}
			}
			if goal.Line > 0 && len(goal.Tests) > 0 {
				goals = append(goals, goal)
			}
		}
	}
	return goals
}

// addGlance puts one control for all goals in front of the controls that it may spare. That pays where each of those
// would compile, or where there are several.
func (pl *planner) addGlance() {
	const several = 3
	isSpared := func(c Control) bool {
		return slices.ContainsFunc(pl.goals, func(goal Goal) bool { return goal.Control == c.ID })
	}
	spared := slices.DeleteFunc(slices.Clone(pl.controls), func(c Control) bool { return !isSpared(c) })
	if len(spared) < several && !slices.ContainsFunc(pl.goals, func(goal Goal) bool { return isCompiled(pl.Languages, goal.Path) }) {
		return
	}
	// With every line woven in, a build's cache serves the later control of all lines too.
	lines := &LineControl{Files: pl.switched, Checks: pl.lineChecks(), Changed: pl.changed, Folders: pl.Folders, Goals: pl.goals}
	glance := Control{ID: digest("glance", nil, lines.Checks), Head: pl.Head, Base: pl.Base, Lines: lines}
	for i, c := range pl.controls {
		if isSpared(c) {
			pl.controls[i].Glance = glance.ID
		}
	}
	pl.controls = slices.Insert(pl.controls, slices.IndexFunc(pl.controls, func(c Control) bool { return c.Work != nil }), glance)
}

// glance tries each goal's edit on its own tests, and on no others.
func (l *lineRun) glance(ctx context.Context) error {
	serves := func(goal Goal, test testresult.Test) bool {
		return goal.Tests[l.languages.DeclaredName(test)] && l.Changed.touch(l.languages, test)
	}
	err := l.surveySome(ctx, false, func(test testresult.Test) bool {
		return slices.ContainsFunc(l.Goals, func(goal Goal) bool { return serves(goal, test) })
	})
	if err != nil {
		return err
	}
	edits := make([]lang.Edit, len(l.Goals))
	for i, goal := range l.Goals {
		lines := l.Files[slices.IndexFunc(l.Files, func(f SwitchedFile) bool { return f.Path == goal.Path })].Lines
		line := lines[slices.IndexFunc(lines, func(line SwitchedLine) bool { return line.Line == goal.Line })]
		edits[i], _ = l.out.toTry(line.Mutation)
		first, rest := l.candidates(edits[i].Switch)
		all := slices.Concat(first, rest)
		own := slices.DeleteFunc(slices.Clone(all), func(index rounds.Test) bool {
			return !slices.ContainsFunc(l.units[index].tests, func(test testresult.Test) bool { return serves(goal, test) })
		})
		l.queue.Add(edits[i].Switch, groupOf(goal.Path, line), own[:min(len(own), rounds.FirstTests)], nil)
		l.queue.Shun(edits[i].Switch, all)
	}
	err = l.playRounds(ctx)
	l.collect()
	l.glanced = maps.Clone(l.out.NoticedBy)
	for i, goal := range slices.Backward(l.Goals) {
		by, noticed := l.queue.NoticedBy(edits[i].Switch)
		if test := l.failures[failure{edits[i].Switch, by}]; noticed && serves(goal, test) {
			l.out.Proves[goal.Control] = strconv.Quote(test.Name)
		}
	}
	return err
}

// provenAtAGlance names the test that has made a control needless, if any.
func provenAtAGlance(c Control, glance *Outcome) string {
	if glance == nil || glance.Lines == nil {
		return ""
	}
	return glance.Lines.Proves[c.ID]
}

package project

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// Input is a change whose projects are to be chosen.
type Input struct {
	Languages  lang.Set
	Base, Head *change.Tree
	Policy     policy.Policy
	Files      Files
	// Scripts are the commands of the plans and their criteria.
	Scripts []shell.Script
}

// Choice is what a change has to run.
type Choice struct {
	// Groups come in the order in which to run them, those that the change touches first.
	Groups []*Group
	// Logic lists the changed program files, if the repository has more than one project.
	Logic   []Tested
	Notices []string
}

// Tested is a changed program file with the commands of the suites that may test it.
type Tested struct {
	Path   string
	Suites []string
}

// Reason is why a project runs.
type Reason string

// The reasons, the weightiest first.
const (
	Changed   Reason = "changed"
	Dependent Reason = "dependent"
	Planned   Reason = "planned"
)

// chooser is a Choice on its way.
type chooser struct {
	Input
	top        Folder
	head, base *layout
	// chosen are the units that run, in order.
	chosen  []*unit
	reasons map[*unit]Reason
	// reach holds, by a changed file's path, the units whose tests it can bear on. The first is the one that it belongs to.
	reach map[string][]*unit
}

// Choose finds the projects that a change touches and those that depend on them. The head says which projects there
// are and how they are set up, and the base how they are tested, so that a change cannot narrow its own suite.
func Choose(in Input) (Choice, error) {
	c := &chooser{Input: in, top: Top(in.Languages, in.Head), reasons: map[*unit]Reason{}, reach: map[string][]*unit{}}
	var baseErr, headErr error
	c.base, baseErr = layoutUnder(in.Policy, Top(in.Languages, in.Base))
	c.head, headErr = layoutUnder(in.Policy, c.top)
	if err := errors.Join(baseErr, headErr); err != nil {
		return Choice{}, err
	}
	c.followFiles()
	choice := Choice{Groups: c.groups()}
	choice.Groups = c.route(choice.Groups)
	c.shareFiles(choice.Groups)
	if len(c.head.all) > 1 {
		choice.Logic = c.logic(choice.Groups)
	}
	for _, entry := range in.Policy.Projects {
		if !c.top.Has(entry.Path) {
			choice.Notices = append(choice.Notices, fmt.Sprintf("the policy lists the project %q, and the head has no such folder", entry.Path))
		}
	}
	return choice, c.top.Err()
}

// layoutUnder lists a tree's units as the policy has them. A `test` at its top runs all tests, so the top is then one
// project, and only those that the policy lists are others.
func layoutUnder(p policy.Policy, top Folder) (*layout, error) {
	var listed []string
	for _, entry := range p.Projects {
		if top.Has(entry.Path) {
			listed = append(listed, entry.Path)
		}
	}
	projects, err := Find(top, listed...)
	if p.Test != "" {
		whole := *projects[0]
		whole.Members, whole.Suite, whole.Guessed, whole.Habit = nil, p.Test, false, ""
		projects = slices.DeleteFunc(projects[1:], func(other *Project) bool { return other.Dir == "." || !slices.Contains(listed, other.Dir) })
		projects = slices.Insert(projects, 0, &whole)
	}
	return layoutOf(projects, p.Projects), err
}

func (c *chooser) choose(u *unit, why Reason) {
	if _, known := c.reasons[u]; !known {
		c.chosen, c.reasons[u] = append(c.chosen, u), why
	}
}

// followFiles chooses the units that the changed files reach.
func (c *chooser) followFiles() {
	var reached []*unit
	for _, file := range c.Files {
		// Hidden folders at the top are for CI, editors and agents.
		aside := strings.HasPrefix(file.Path, ".") && strings.Contains(file.Path, "/") && file.Language == nil
		if file.Class == policy.Docs || file.Class == policy.Evidence || aside {
			continue
		}
		units := c.touchedBy(file)
		c.choose(units[0], Changed)
		if file.Class != policy.Test {
			units = c.head.withDependents(units)
		}
		c.reach[file.Path], reached = units, append(reached, units...)
	}
	for _, u := range reached {
		c.choose(u, Dependent)
	}
	if len(c.chosen) == 0 {
		c.choose(c.head.all[0], Changed)
	}
}

// touchedBy also asks the base, so that neither a move nor a new manifest takes a file out of a suite's sight.
func (c *chooser) touchedBy(file File) []*unit {
	units := c.head.touched(c.Languages, file.Path)
	if file.Status == change.Added {
		return units
	}
	for _, old := range c.base.touched(c.Languages, file.Old.Path) {
		if u := c.head.counterpart(old); u != nil && !slices.Contains(units, u) {
			units = append(units, u)
		}
	}
	return units
}

// shareFiles gives each group the files whose removal its checks could notice, and the tests that it runs.
func (c *chooser) shareFiles(groups []*Group) {
	for _, g := range groups {
		holds := func(file File) bool {
			units, followed := c.reach[file.Path]
			if file.Class == policy.Test && len(groups) > 1 {
				first := slices.IndexFunc(units, func(u *unit) bool { return u.hasTests() })
				return first >= 0 && g.has(units[first])
			}
			return !followed || len(groups) == 1 || slices.ContainsFunc(units, g.has)
		}
		g.Files = slices.DeleteFunc(slices.Clone(c.Files), func(file File) bool { return !holds(file) })
		// Tests or commands that come with no source of their own try that of the other projects from outside.
		if len(g.Files.Of(policy.Source)) == 0 && len(g.Files.Of(policy.Test))+len(g.Scripts) > 0 {
			g.Files = slices.DeleteFunc(slices.Clone(c.Files), func(file File) bool { return !holds(file) && file.Class != policy.Source })
		}
		for _, file := range c.Files.Of(policy.Source) {
			if !holds(file) {
				g.Elsewhere = append(g.Elsewhere, file.Path)
			}
		}
		g.Folders = slices.Sorted(maps.Keys(c.head.byDir))
	}
}

// logic counts a suite for a file if it is that of the file's own project, or of one that depends on it.
func (c *chooser) logic(groups []*Group) (files []Tested) {
	for _, file := range c.Files.Of(policy.Source) {
		units := c.reach[file.Path]
		if file.Language == nil || file.Exempt || file.Status == change.Deleted || len(units) == 0 {
			continue
		}
		tested := Tested{Path: file.Path}
		testers := c.head.withDependents(append(c.head.usersOf(file.Path), units[0]))
		for _, g := range groups {
			for _, suite := range g.Suites {
				if slices.ContainsFunc(suite.units, func(u *unit) bool { return slices.Contains(testers, u) }) {
					tested.Suites = append(tested.Suites, suite.Command)
				}
			}
		}
		files = append(files, tested)
	}
	return files
}

package project

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// Group is projects that run in one sandbox, after one set-up. Its commands start at the repository's top.
type Group struct {
	Dir      string
	Language string
	Projects []Chosen
	// Listed says that the policy speaks of the group, so that it is no guess that it can run.
	Listed bool

	Image string
	Env   []string
	// ImageSetup comes first in a container, BaseSetup takes the place of Setup on the base, and Rebuild is nil where
	// the policy gives the set-up.
	ImageSetup, Setup, BaseSetup, Rebuild []string
	SetupGuessed                          bool
	Reset, Build                          string
	Suites                                []Suite

	// Scripts are those of the plans that run here, by their keys.
	Scripts map[string]Routed
	// Files are the changed files that its checks may notice.
	Files Files
	// Elsewhere are the other changed source files, and Folders those of all projects.
	Elsewhere, Folders []string

	units []*unit
}

// Chosen is a project that runs.
type Chosen struct {
	Dir    string
	Reason Reason
}

// Suite is a command that runs the tests of the project in a folder.
type Suite struct {
	Project, Command string
	Guessed          bool
	// Habit may take the command's place if that cannot run here.
	Habit string

	units []*unit
}

func (g *Group) has(u *unit) bool { return slices.Contains(g.units, u) }

// standsApart says whether the policy gives a workspace's member more than a suite of its own.
func (u *unit) standsApart() bool {
	entry := u.listed
	return entry != nil && u.dir != u.project.Dir && (entry.Setup != nil || entry.Image != "" || entry.Reset != "" || entry.Env != nil)
}

func (u *unit) sharesSandboxWith(other *unit) bool {
	return u == other || u.project == other.project && !u.standsApart() && !other.standsApart()
}

// groups gathers the chosen units that have tests.
func (c *chooser) groups() (groups []*Group) {
	for _, u := range c.chosen {
		if old := c.base.counterpart(u); u.hasTests() || old != nil && old.hasTests() {
			groups = c.join(groups, u)
		}
	}
	// The top of a repository of projects has a suite only to start theirs, unless it has code of its own.
	if len(groups) > 1 {
		groups = slices.DeleteFunc(groups, func(g *Group) bool {
			return g.Dir == "." && g.Language == "" && c.Policy.Test == "" && !slices.ContainsFunc(c.Files, func(file File) bool {
				return file.Language != nil && len(c.reach[file.Path]) > 0 && g.has(c.reach[file.Path][0])
			})
		})
	}
	for _, g := range groups {
		c.addSuites(g)
		c.equip(g, false)
	}
	return groups
}

// join puts a unit in the group with which it shares a sandbox, which may be a new one at the end.
func (c *chooser) join(groups []*Group, u *unit) []*Group {
	g := groupOf(groups, u)
	if g == nil {
		g = &Group{Dir: u.project.Dir, Language: u.project.Name, Scripts: map[string]Routed{}}
		if groups = append(groups, g); u.standsApart() {
			g.Dir = u.dir
		}
	}
	if g.units = append(g.units, u); u.member != nil || len(u.project.Members) == 0 || len(g.Projects) == 0 {
		g.Projects = append(g.Projects, Chosen{u.dir, cmp.Or(c.reasons[u], Planned)})
	}
	return groups
}

func groupOf(groups []*Group, u *unit) *Group {
	if i := slices.IndexFunc(groups, func(g *Group) bool { return len(g.units) > 0 && g.units[0].sharesSandboxWith(u) }); i >= 0 {
		return groups[i]
	}
	return nil
}

// commandsFor are those that serve some of a project's units, or all of them.
func commandsFor(p *Project, units []*unit, all bool) lang.Commands {
	var members []lang.Member
	for _, u := range units {
		if member := p.member(u.dir); member != nil {
			members = append(members, *member)
		}
	}
	if all || len(members) == 0 || len(members) == len(p.Members) {
		return p.Commands
	}
	return p.For(members)
}

// addSuites gives the group each unit's own suite, and its project's for the rest.
func (c *chooser) addSuites(g *Group) {
	add := func(suite Suite, command string, units ...*unit) {
		suite.Command, suite.Habit, suite.units = shell.In(suite.Project, command), shell.In(suite.Project, suite.Habit), units
		if i := slices.IndexFunc(g.Suites, func(other Suite) bool { return other.Command == suite.Command }); i >= 0 {
			g.Suites[i].units = append(g.Suites[i].units, units...)
		} else if command != "" {
			g.Suites = append(g.Suites, suite)
		}
	}
	p := g.units[0].project
	var rest []*unit
	for _, u := range g.units {
		switch own := c.ownSuite(u); {
		case u.listed != nil && u.listed.Test != nil:
			for _, command := range u.listed.Test {
				add(Suite{Project: u.dir}, command, u)
			}
		case own.Suite != "":
			add(Suite{Project: u.dir, Guessed: own.Guessed}, own.Suite, u)
		case u.member != nil || len(g.units) == 1:
			rest = append(rest, u)
		}
	}
	if len(rest) == 0 {
		return
	}
	now := commandsFor(p, rest, false)
	// A workspace's suite names members, which the base may lack.
	if old := c.base.counterpart(rest[0]); old != nil && (len(p.Members)+len(old.project.Members) == 0 || now.Suite == "" || now.Suite == makeTest) {
		if before := commandsFor(old.project, rest, false); outranks(before.Suite, now.Suite) {
			p, now = old.project, before
		}
	}
	suite := Suite{Project: p.Dir, Guessed: now.Guessed}
	if now.Suite == p.Suite {
		suite.Habit = p.Habit
	}
	add(suite, now.Suite, rest...)
}

// ownSuite is a member's, as the base has it.
func (c *chooser) ownSuite(u *unit) lang.Member {
	if u.member == nil {
		return lang.Member{}
	}
	if old := c.base.counterpart(u); old != nil && old.member != nil && outranks(old.member.Suite, u.member.Suite) {
		return *old.member
	}
	return *u.member
}

// outranks says whether the base's suite stays. It gives way to another package manager's word for the same script, and
// to itself with the arguments that a new project inside calls for.
func outranks(old, now string) bool {
	_, oldScript, _ := strings.Cut(old, " ")
	_, newScript, _ := strings.Cut(now, " ")
	return old != "" && !strings.HasPrefix(now, old+" ") && (oldScript != newScript || old == makeTest || now == makeTest)
}

// equip gives a group its image and set-up: the policy's, and where that is silent the toolchain's.
func (c *chooser) equip(g *Group, all bool) {
	first := g.units[0]
	p := first.project
	found := commandsFor(p, g.units, all)
	g.Image, g.ImageSetup, g.Build = p.Image, each(p.Dir, found.ImageSetup), shell.In(p.Dir, found.Build)
	g.Setup, g.Rebuild, g.SetupGuessed, g.Env = each(p.Dir, found.Setup), each(p.Dir, found.Rebuild), true, c.Policy.Env
	g.BaseSetup = g.Setup
	if old := c.base.counterpart(first); old != nil && old.project.Language != nil {
		g.BaseSetup = each(old.project.Dir, commandsFor(old.project, g.units, all).Setup)
	}
	top := policy.Project{Path: ".", Setup: c.Policy.Setup, Reset: c.Policy.Reset, Image: c.Policy.Image}
	switch outermost := c.head.projects[0]; {
	case p == outermost || outermost.Language == nil:
		g.apply(top)
		g.Listed = p == outermost && c.Policy.Test != "" || len(top.Setup) > 0 || top.Image != ""
	case top.Setup != nil && len(top.Setup) == 0:
		g.apply(policy.Project{Setup: top.Setup})
	}
	if holder := c.head.byDir[g.Dir][0]; holder.listed != nil && holder.project == p {
		g.apply(*holder.listed)
	}
	g.Listed = g.Listed || slices.ContainsFunc(g.units, func(u *unit) bool { return u.listed != nil })
}

func (g *Group) apply(entry policy.Project) {
	if entry.Setup != nil {
		g.Setup, g.Rebuild, g.SetupGuessed = each(entry.Path, entry.Setup), nil, false
		g.BaseSetup = g.Setup
	}
	if entry.Image != "" {
		g.Image, g.ImageSetup = entry.Image, nil
	}
	g.Reset, g.Env = cmp.Or(shell.In(entry.Path, entry.Reset), g.Reset), slices.Concat(g.Env, entry.Env)
}

// each runs every command in a folder. The result is never nil.
func each(dir string, commands []string) []string {
	moved := []string{}
	for _, command := range commands {
		moved = append(moved, shell.In(dir, command))
	}
	return moved
}

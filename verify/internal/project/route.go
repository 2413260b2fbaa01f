package project

import (
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/lists"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// Routed is a plan's command as one group runs it.
type Routed struct {
	Text string
	// Partial says that an earlier part of the command runs elsewhere, so that this one may lack what that part makes.
	Partial bool
}

// mostSetUpTogether bounds the projects that are set up for a command which does not say which of them it needs.
const mostSetUpTogether = 8

// errand is one call of a command, with the projects that have its tools.
type errand struct {
	shell.Call
	units []*unit
	// moves says that the call was written for the folder of its projects, and does not enter it.
	moves bool
}

// route gives each of the plans' commands to the groups that have its tools, and adds groups where none does.
func (c *chooser) route(groups []*Group) []*Group {
	var unplaced []shell.Script
	for _, script := range c.Scripts {
		errands := c.errandsOf(script)
		var needed []*unit
		for _, e := range errands {
			for _, u := range e.units {
				if !slices.ContainsFunc(needed, u.sharesSandboxWith) {
					needed = append(needed, u)
				}
			}
		}
		if len(needed) == 0 || len(needed) > 1 && slices.ContainsFunc(errands, errand.cannotPart) {
			unplaced = append(unplaced, script)
			continue
		}
		for _, u := range needed {
			if groupOf(groups, u) == nil {
				groups = c.join(groups, u)
			}
			g := groupOf(groups, u)
			g.Scripts[script.Key] = shareOf(script, errands, u)
			// The command may name any member of a workspace.
			c.equip(g, true)
		}
	}
	return c.place(groups, unplaced)
}

// place runs the commands that need no project in particular, or several at once.
func (c *chooser) place(groups []*Group, scripts []shell.Script) []*Group {
	if len(groups) == 0 {
		groups = c.join(nil, c.head.all[0])
		c.equip(groups[0], true)
	}
	var together *Group
	for _, script := range scripts {
		g := groups[0]
		if i := slices.IndexFunc(groups, func(g *Group) bool { return g.hasSuite(script) }); i >= 0 {
			g = groups[i]
		} else if script.Has(shell.Artifact, shell.Test, shell.Build, shell.Lint) {
			if together == nil {
				together = c.together(groups[0])
			}
			g = together
		}
		g.Scripts[script.Key] = Routed{Text: script.Text}
	}
	if together != nil && together != groups[0] {
		groups = append(groups, together)
	}
	return groups
}

func (g *Group) hasSuite(script shell.Script) bool {
	return slices.ContainsFunc(g.Suites, func(suite Suite) bool { return suite.Command == script.Key })
}

// together is a group with the set-up of all projects, the chosen ones first. It is the given one if that lacks none.
func (c *chooser) together(first *Group) *Group {
	all := &Group{Dir: ".", Image: first.Image, ImageSetup: first.ImageSetup, Env: first.Env, Reset: first.Reset, SetupGuessed: true, Scripts: map[string]Routed{}}
	var seen []*Project
	for _, u := range slices.Concat(first.units, c.chosen, c.head.all) {
		if slices.Contains(seen, u.project) || len(seen) == mostSetUpTogether || len(seen) > 0 && !u.hasTests() {
			continue
		}
		seen = append(seen, u.project)
		one := c.join(nil, u)[0]
		c.equip(one, true)
		all.Setup, all.BaseSetup = lists.Union(all.Setup, one.Setup), lists.Union(all.BaseSetup, one.BaseSetup)
		all.Env = lists.Union(all.Env, one.Env)
	}
	if c.equip(first, true); len(all.Setup) == len(first.Setup) {
		return first
	}
	all.Projects = []Chosen{{".", Planned}}
	return all
}

// cannotPart is true of a project's program, whose output or port the rest of the command may use.
func (e errand) cannotPart() bool { return e.IsProgram() || len(e.units) == 0 && e.IsTarget() }

// shareOf is a command without the calls that other sandboxes make.
func shareOf(script shell.Script, errands []errand, own *unit) Routed {
	var text strings.Builder
	var share Routed
	rest, dir, passedOver := script.Text, ".", false
	for _, e := range errands {
		i := slices.IndexFunc(e.units, own.sharesSandboxWith)
		before, after, found := strings.Cut(rest, e.Text)
		switch {
		case i >= 0:
			if share.Partial = passedOver; e.moves {
				dir = e.units[i].dir
			}
		case found && len(e.units) > 0:
			text.WriteString(before + "true")
			rest, passedOver = after, true
			continue
		}
		if found {
			text.WriteString(before + e.Text)
			rest = after
		}
	}
	share.Text = shell.In(dir, text.String()+rest)
	return share
}

// errandsOf follows a command from folder to folder.
func (c *chooser) errandsOf(script shell.Script) (errands []errand) {
	dir := "."
	enters := slices.ContainsFunc(script.Calls, func(call shell.Call) bool { return call.Program == "cd" })
	for _, call := range script.Calls {
		words := call.Words()
		switch {
		case call.Program == "cd" && len(words) > 1:
			dir = c.entered(dir, words[1])
		case call.Kind != shell.Look && (call.Kind != shell.Trivial || c.languageOf(call) != nil):
			e := c.errandOf(call, dir)
			e.moves = e.moves && !enters
			errands = append(errands, e)
		}
	}
	return errands
}

// entered is the folder that a `cd` leads to. A subshell may have ended since the last one, and an absolute path begins
// with its author's folders.
func (c *chooser) entered(from, target string) string {
	if next := path.Join(from, target); !path.IsAbs(target) && c.top.Has(next) {
		return next
	}
	for rest, more := path.Clean(target), true; more; _, rest, more = strings.Cut(rest, "/") {
		if !path.IsAbs(rest) && c.top.Has(rest) {
			return rest
		}
	}
	return "."
}

func (c *chooser) languageOf(call shell.Call) *lang.Language {
	first, _, _ := strings.Cut(call.Text, " ")
	for _, language := range c.Languages {
		if tools := language.Programs; tools != nil && (tools.MatchString(path.Base(call.Program)) || tools.MatchString(first)) {
			return language
		}
	}
	return nil
}

// errandOf goes by the call's program, by the folder that it runs in, and by the paths that it names.
func (c *chooser) errandOf(call shell.Call, dir string) errand {
	language := c.languageOf(call)
	serves := func(u *unit) bool {
		return language != nil && u.project.Language == language || language == nil && u.dir != "."
	}
	named := c.pathsIn(call, dir)
	for _, place := range append(named, dir) {
		for _, u := range c.head.owners(c.Languages, path.Join(place, "a")) {
			if i := slices.IndexFunc(c.head.byDir[u.dir], serves); i >= 0 {
				return errand{Call: call, units: c.head.byDir[u.dir][i : i+1]}
			}
		}
	}
	// An interpreter that runs a file or a text from outside its projects needs none of them.
	if language == nil || len(named) > 0 || call.Interprets() && call.Kind == shell.Artifact && !slices.Contains(call.Words(), "-m") {
		return errand{Call: call}
	}
	outermost := c.head.where(func(u *unit) bool { return serves(u) && u.dir == u.project.Dir })
	chosen := slices.DeleteFunc(slices.Clone(outermost), func(u *unit) bool {
		return !slices.ContainsFunc(c.chosen, func(other *unit) bool { return other.project == u.project && c.reasons[other] == Changed })
	})
	if len(chosen) == 0 {
		chosen = outermost[:min(1, len(outermost))]
	}
	return errand{call, chosen, true}
}

// pathsIn lists the files and folders below dir that a call's words begin with.
func (c *chooser) pathsIn(call shell.Call, dir string) (paths []string) {
	for i, word := range call.Words() {
		word = word[strings.LastIndex(word, "=")+1:]
		// A bare first word is the program, and the second its verb.
		if isVerb := i < 2 && !strings.ContainsAny(word, "/."); isVerb && (i == 0 || !call.Known() || call.Kind != shell.Test || word == "test") {
			continue
		}
		name := path.Join(dir, word)
		for name != dir && name != "." && Holds(dir, name) && !path.IsAbs(word) && !c.top.Has(name) {
			name = path.Dir(name)
		}
		if name != dir && Holds(dir, name) && !path.IsAbs(word) && c.top.Has(name) {
			paths = append(paths, name)
		}
	}
	return paths
}

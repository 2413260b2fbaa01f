// Package mutate picks one telling edit for each changed line of logic, in any language that has a Dialect. Every edit is
// made by putting text in, so that the old code stays and its imports and variables are still used.
package mutate

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// Dialect is what the search has to know of a language.
type Dialect struct {
	// These list kinds of nodes. Operations have two operands with an operator between them.
	Functions, Loops, Blocks, Operations, Numbers []string
	IsText                                        func(*syntax.Node) bool
	// Skips is true of code that holds no logic to edit: types, tests, and the plain passing-on of errors.
	Skips func(*syntax.Node) bool
	// Handles is true of code that deals with an error without passing it on. It may be nil.
	Handles func(*syntax.Node) bool
	// Runs is true of a statement outside any function that does more than declare. It may be nil.
	Runs func(*syntax.Node) bool
	// Condition is the one on which a node branches, if it can be forced.
	Condition func(*syntax.Node) *syntax.Node
	// Callee is what a node calls, if it is a call or a statement of nothing else.
	Callee func(*syntax.Node) string
	// Returns is true of a node whose value its function returns.
	Returns func(*syntax.Node) bool
	// Statement gives a statement's or a result's own edit.
	Statement func(*syntax.Node) (Site, bool)
	// Compares says that a comparison gives a plain truth value wherever it stands.
	Compares bool
	// True and False are the truth values, and Quotient the operator that takes the place of "%".
	True, False, Quotient string
	// Force gives the text around a condition that makes it false by the first switch and true by the second.
	Force func(Switches) (before, after string)
	// Enters says that Force passes a third switch before the condition, which may throw.
	Enters bool
	// Choose makes the first switch put other code in an expression's place. It gives nothing where that cannot be done.
	Choose func(n *syntax.Node, other string, s Switches) []lang.Splice
	// Name is the name by which a node calls the runtime, given the file's own suffix.
	Name func(n *syntax.Node, suffix string) string
	// Member stands between that name and one of the runtime's functions. Empty means a dot.
	Member string
	// Conditional is true of code that some builds leave out. It may be nil.
	Conditional func(*syntax.Node) bool
	// Runtime has the placeholders SUFFIX, FIRST and COUNT.
	Runtime []lang.Splice
}

// Site is a place with the edits that can be made there.
type Site struct {
	Node  *syntax.Node
	Edits []lang.Edit
	Weave func(Switches) []lang.Splice
	// Follows says that there is no more to learn of it than whether it may be left out.
	Follows       bool
	Rejects, Idle bool
	// branch is the statement whose whole condition this is.
	branch *syntax.Node
}

// Switches are those of one Site, in the order of its edits.
type Switches struct {
	Runtime string
	First   int
	member  string
}

// On is a call that is true while a switch is on.
func (s Switches) On(i int) string {
	return s.Runtime + cmp.Or(s.member, ".") + "on(" + strconv.Itoa(s.First+i) + ")"
}

type search struct {
	Dialect
	changed lang.Changed
	// parts has each line's edits of expressions, and wholes its first edit of a statement.
	parts  map[int][]Site
	wholes map[int]Site
}

// Lines finds the mutations of a file.
func Lines(tree *syntax.Tree, d Dialect, changed lang.Changed) (found lang.Mutations) {
	s := &search{d, changed, map[int][]Site{}, map[int]Site{}}
	s.walk(tree.Root, false)
	next, suffix := changed.FirstSwitch, strconv.Itoa(changed.FirstSwitch)
	guards := map[*syntax.Node]int{}
	for _, line := range slices.Sorted(maps.Keys(changed.Lines)) {
		sites := s.pick(line)
		if len(sites) == 0 {
			continue
		}
		first := sites[0].Node
		m := lang.Mutation{Line: line, Code: Altered(first, first.Text()[:lineEnd(first.Text(), 0)], true), Rejects: sites[0].Rejects}
		m.Leaves = s.leaves(sites[0])
		m.Clause = sites[0].Edits[0].Kind == lang.Never && sites[0].branch == nil
		m.Idle = sites[0].Idle || d.Handles != nil && d.Handles(first)
		m.ByPlatform = s.isByPlatform(first)
		m.Conditional = d.Conditional != nil && d.Conditional(first)
		if guards[sites[0].branch] = line; sites[0].Follows && s.guardOf(first) != nil {
			m.Guard = guards[s.guardOf(first)]
		}
		if last := len(found.Lines) - 1; m.Leaves && last >= 0 && s.guardOf(first) != nil && found.Lines[last].Line == guards[s.guardOf(first)] {
			found.Lines[last].Leaves = true
		}
		for _, site := range sites {
			m.Splices = append(m.Splices, site.Weave(Switches{d.Name(site.Node, suffix), next, d.Member})...)
			m.Last = max(m.Last, site.Node.Span("").End)
			for _, edit := range site.Edits {
				edit.Switch, next = next, next+1
				m.Edits = append(m.Edits, edit)
			}
		}
		found.Lines = append(found.Lines, m)
	}
	fill := strings.NewReplacer("SUFFIX", suffix, "FIRST", suffix, "COUNT", strconv.Itoa(next-changed.FirstSwitch))
	for _, splice := range d.Runtime {
		splice.Text = fill.Replace(splice.Text)
		found.Runtime = append(found.Runtime, splice)
	}
	return found
}

func (s *search) walk(n *syntax.Node, logic bool) {
	if n.Is("ERROR") || n.Broken && n.Is(s.Functions...) || s.IsText(n) || s.Skips(n) || s.isIdle(n) {
		return
	}
	if logic = logic || s.Runs != nil && n.Up().Up() == nil && s.Runs(n); logic && !n.Broken {
		logic = s.visit(n)
	}
	for _, child := range n.Children {
		// A function's defaults are declarations, and a loop's head shows in its body.
		if n.Is(s.Functions...) || n.Is(s.Loops...) {
			s.walk(child, strings.EqualFold(child.Field, "body") && (logic || n.Is(s.Functions...)))
		} else {
			s.walk(child, logic)
		}
	}
}

// visit notes a node's edits, and says whether what it holds may have any.
func (s *search) visit(n *syntax.Node) bool {
	if s.steersLoop(n) {
		return false
	}
	if condition := s.Condition(n); condition != nil && s.changed.Lines[condition.Row()] {
		site := s.forced(s.newPart(condition))
		if site.Node == condition {
			site.branch = n
		}
		s.parts[condition.Row()] = append(s.parts[condition.Row()], site)
	}
	line := n.Row()
	if !s.changed.Lines[line] || !n.Named {
		return true
	}
	if site, ok := s.expression(n); ok {
		s.parts[line] = append(s.parts[line], site)
	}
	site, ok := s.Statement(n)
	site.Idle = ok && site.Edits[0].Kind == lang.Rethrown && len(s.busy(n.Last())) == 0
	if _, taken := s.wholes[line]; ok && !taken {
		s.wholes[line] = site
	}
	// What goes into an error is its message.
	return !ok || !site.Rejects
}

var preference = []lang.EditKind{lang.Never, lang.Operator, lang.Constant}

// pick gives a line's most telling edit. Its statement's own stands behind that, for when a test runs only a part of the line.
func (s *search) pick(line int) (sites []Site) {
	whole, hasWhole := s.wholes[line]
	if parts := s.parts[line]; len(parts) > 0 {
		best := slices.MinFunc(parts, func(a, b Site) int {
			return cmp.Or(s.age(a.Node)-s.age(b.Node), slices.Index(preference, a.Edits[0].Kind)-slices.Index(preference, b.Edits[0].Kind))
		})
		sites = append(sites, best)
		hasWhole = hasWhole && whole.Node.Start <= best.Node.Start
	}
	if hasWhole {
		sites = append(sites, whole)
	}
	return sites
}

// age is 1 for code that was there before the change.
func (s *search) age(n *syntax.Node) int {
	if strings.Contains(s.changed.Removed, n.Text()) {
		return 1
	}
	return 0
}

// guardOf is the statement whose only branch holds nothing but a node.
func (s *search) guardOf(n *syntax.Node) *syntax.Node {
	if n.Up().Is(s.Blocks...) && len(s.busy(n.Parent)) == 1 {
		n = n.Parent
	}
	if n.Up() == nil || n.Beside(1) != nil || s.Condition(n.Parent) == nil || n.Beside(-1).Is("else", "BlockStmt") {
		return nil
	}
	return n.Parent
}

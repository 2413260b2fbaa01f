package pantheon

import (
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// dependencies is the text of a task's "Dependencies", less its remarks.
func dependencies(s section) string {
	node := s.Field(markdown.Vocabulary{"dependencies", "depends on"})
	if node == nil || nothing.Starts(strings.ReplaceAll(node.Value, "`", "")) {
		return ""
	}
	text := node.Value
	for _, child := range node.Children {
		if child.Kind == markdown.Item && !child.Bold {
			text += ", " + child.Text
		}
	}
	return markdown.Outside(text)
}

// tangles are the places where the tasks cannot be put in one order.
func (p phasePlan) tangles() []claims.Flaw {
	var flaws []claims.Flaw
	add := func(task claims.Task, format string, args ...any) {
		flaw := newFlaw(claims.Unapproved, claims.Place{Path: p.Path, Line: task.Line}, task.ID, format, args...)
		flaw.Remedy = "Give each task an id of its own and dependencies that come before it, then have the plan audited again."
		flaws = append(flaws, flaw)
	}
	seen, open, closed := map[string]bool{}, map[string]bool{}, map[string]bool{}
	var circles func(id string) bool
	circles = func(id string) bool {
		if open[id] || closed[id] {
			return open[id]
		}
		open[id] = true
		found := slices.ContainsFunc(p.needs[id], circles)
		open[id], closed[id] = false, true
		return found
	}
	for _, task := range p.Tasks {
		id := key(task.ID)
		if seen[id] {
			add(task, "two tasks have the id %q", task.ID)
		}
		seen[id] = true
		for _, need := range p.needs[id] {
			if !p.has(need) && p.isIDLike(need) {
				add(task, "task %s depends on %q, which is no task of the plan", task.ID, need)
			}
		}
		if circles(id) {
			add(task, "the dependencies of task %q form a cycle", task.ID)
		}
	}
	return flaws
}

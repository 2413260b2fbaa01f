package pantheon

import (
	"regexp"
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
	add := func(task claims.Task, text string, args ...any) {
		flaw := newFlaw(claims.Unapproved, claims.Place{Path: p.Path, Line: task.Line}, task.ID, text, args...)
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

var (
	// stem is the letters and the number that open an id, and what follows them.
	stem       = regexp.MustCompile(`^(\pL*)[-_]?0*(\d+)([-_]\pL.*)?$`)
	rangeMark  = regexp.MustCompile(`\s*(?:\.{2,}|…|–|~)\s*|\s+(?:-|TO|THROUGH|THRU)\s+(?:TASK\s+)?`)
	otherPhase = regexp.MustCompile(`\b(?:PHASE|FASE)[\s-]*\d[\w.-]*`)
)

// shorten notes the short ways to write a task's id: "T1" for "T1-SKILLS" and "T-01". One that fits two tasks is none.
func (p *phasePlan) shorten(id string) {
	m := stem.FindStringSubmatch(id)
	if m == nil {
		return
	}
	short := shortID(m)
	if _, taken := p.short[short]; taken {
		id = ""
	}
	p.short[short], p.prefixes[m[1]] = id, true
}

func shortID(m []string) string {
	if m[1] == "" || m[1] == "TASK" {
		return "T" + m[2]
	}
	return m[1] + m[2]
}

// resolve is the id that a word stands for, as a task's number or a short id, and otherwise the word.
func (p phasePlan) resolve(word string) string {
	if p.has(word) {
		return word
	}
	if id := p.numbered[word]; id != "" {
		return id
	}
	if m := stem.FindStringSubmatch(word); m != nil && m[3] == "" && p.short[shortID(m)] != "" {
		return p.short[shortID(m)]
	}
	return word
}

func (p phasePlan) has(id string) bool {
	_, found := p.needs[id]
	return found
}

// isIDLike tells a word that is made like the plan's ids from prose such as "utf8".
func (p phasePlan) isIDLike(word string) bool {
	letters := word[:max(strings.IndexAny(word, "0123456789"), 0)]
	letters = strings.TrimRight(letters, "-_")
	return letters != "" && (letters == "T" || letters == "TASK" || p.prefixes[letters])
}

// named are the ids in a text, with each range written out in the plan's order. Other words stay as they are.
func (p phasePlan) named(text string) []string {
	var ids []string
	text = otherPhase.ReplaceAllString(key(strings.ReplaceAll(text, "`", "")), "")
	for _, word := range tokens(rangeMark.ReplaceAllString(text, "..")) {
		ids = append(ids, p.expand(word)...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// maxRange is the length in bytes past which a word is not tried as a range.
const maxRange = 100

func (p phasePlan) expand(word string) []string {
	if id := p.resolve(word); p.has(id) {
		return []string{id}
	}
	if len(word) > maxRange {
		return []string{word}
	}
	for i := range word {
		for _, mark := range []string{"..", "-"} {
			if !strings.HasPrefix(word[i:], mark) {
				continue
			}
			from := slices.Index(p.order, p.resolve(word[:i]))
			if to := slices.Index(p.order, p.resolve(word[i+len(mark):])); from >= 0 && to >= 0 {
				return p.order[min(from, to) : max(from, to)+1]
			}
		}
	}
	// The mark was a dash before a remark, or one end is unknown.
	var ids []string
	for part := range strings.SplitSeq(word, "..") {
		ids = append(ids, p.resolve(part))
	}
	return ids
}

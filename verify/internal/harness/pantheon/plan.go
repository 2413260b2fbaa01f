package pantheon

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/plan"
)

// phasePlan is a PLAN.md.
type phasePlan struct {
	claims.Plan
	status field
	// needs has each task's dependencies, and numbered each task's id by the number in its heading. Ids are keys.
	needs    map[string][]string
	numbered map[string]string
	// order has the ids as the plan does, short has each by its short form, and prefixes the letters that open them.
	order    []string
	short    map[string]string
	prefixes map[string]bool
}

var (
	phaseLabel = regexp.MustCompile(`(?im)^[\W_]*phase(?: id)?[*_]*:`)
	filesLabel = regexp.MustCompile(`(?im)^[\W_]*files expected(?:\b|_)`)
	fastStatus = regexp.MustCompile(`(?im)^[\W_]*(?:plan )?status[\W_]+auto[-_ ]approved(?:\b|_)`)
	nothing    = markdown.Vocabulary{"none", "n a", "no", "nenhum", "nenhuma", "manual"}
)

// Plan reads a plan in Pantheon's format. It is not recognised if it lacks that format's labels.
func Plan(path string, data []byte) (read claims.Plan, recognised bool, err error) {
	if !isPlan(data) {
		return claims.Plan{}, false, nil
	}
	parsed, err := parsePlan(path, data)
	return parsed.Plan, true, err
}

func isPlan(data []byte) bool {
	text := markdown.Text(data)
	return phaseLabel.MatchString(text) && filesLabel.MatchString(text) || fastStatus.MatchString(text)
}

func parsePlan(path string, data []byte) (phasePlan, error) {
	p := phasePlan{
		Plan: claims.Plan{Path: path}, needs: map[string][]string{},
		numbered: map[string]string{}, short: map[string]string{}, prefixes: map[string]bool{},
	}
	doc, err := parseDocument(data)
	switch {
	case err != nil:
		return p, err
	case len(doc.sections) == 0:
		return p, plan.ErrNoTasks
	}
	if err := plan.CheckTasks(len(doc.sections)); err != nil {
		return p, err
	}
	// Only what all plans share is taken from the common reading, which could mistake a rollback for a check.
	common, _ := plan.Parse(path, data)
	p.Title, p.Goal, p.Amendments = common.Title, common.Goal, common.Amendments
	p.status = fieldOf(doc.own, "status", "plan status")
	for _, s := range doc.sections {
		p.add(s)
	}
	if err := plan.CheckCounts(p.Plan); err != nil {
		return phasePlan{Plan: claims.Plan{Path: path}}, err
	}
	for _, s := range doc.sections {
		p.needs[key(s.id)] = p.named(dependencies(s))
	}
	return p, nil
}

func (p *phasePlan) add(s section) {
	task := claims.Task{
		ID: s.id, Title: s.title, Line: s.Line,
		Files: filesUnder(s.Node, markdown.Vocabulary{"files expected", "expected files", "files", "file"}),
		Prose: fieldOf(s.Node, "description").text,
	}
	if criteria := s.Field(markdown.Vocabulary{"acceptance criteria"}); criteria != nil {
		task.Criteria = slices.DeleteFunc(plan.Criteria(criteria), func(c claims.Criterion) bool { return rollback.Starts(c.Text) })
	}
	for _, criterion := range task.Criteria {
		task.Prose += "\n" + criterion.Text
	}
	p.Tasks = append(p.Tasks, task)
	p.numbered[s.number] = key(s.id)
	p.needs[key(s.id)], p.order = nil, append(p.order, key(s.id))
	p.shorten(key(s.id))
	verification := s.Field(markdown.Vocabulary{"verification command", "verification commands", "verification", "verify"})
	if verification == nil {
		return
	}
	for _, script := range scripts(verification) {
		place := claims.Place{Path: p.Path, Line: script.line}
		if text := portable(script.text); text != "" {
			p.Commands = append(p.Commands, claims.Command{Script: text, Place: place, Task: s.id})
		}
	}
}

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

var rollback = markdown.Vocabulary{"rollback", "roll back"}

// scripts reads a field's first code span or, if it has none, the blocks and bullets below it.
func scripts(node *markdown.Node) []field {
	if node.Kind == markdown.Code {
		return []field{{node.Text, node.Line}}
	}
	if rollback.In(node.Label) || nothing.Starts(node.Value) {
		return nil
	}
	for _, span := range markdown.Spans(node.Value) {
		switch {
		case span.Code && nothing.Is(span.Text), !span.Code && rollback.In(span.Text):
			return nil
		case span.Code:
			return []field{{span.Text, node.Line}}
		}
	}
	if node.Value != "" && len(node.Children) == 0 && (markdown.Vocabulary{"verification command"}).Is(node.Label) {
		return []field{{node.Value, node.Line}}
	}
	var found []field
	for _, child := range node.Children {
		if child.Bold || child.Kind != markdown.Code && rollback.In(child.Text) {
			break
		}
		found = append(found, scripts(child)...)
	}
	return found
}

var (
	powershell = regexp.MustCompile(`(?im)(^|[;&|("]\s*)powershell(?:\.exe)?(\s+-)`)
	quotedCall = regexp.MustCompile(`(?i)^(pwsh\s[^"]*-c(?:ommand)?\s+)"([^"]*)"$`)
)

// portable calls PowerShell by the name that it has on every system, and keeps bash from expanding its variables.
func portable(script string) string {
	script = powershell.ReplaceAllString(strings.TrimSpace(script), "${1}pwsh$2")
	if m := quotedCall.FindStringSubmatch(script); m != nil && strings.Contains(m[2], "$") && !strings.Contains(m[2], `\$`) {
		return m[1] + `"` + strings.ReplaceAll(m[2], "$", `\$`) + `"`
	}
	return script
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

// isFast says that the plan took the fast track, which has no audit and no fixed layout.
func (p phasePlan) isFast() bool { return p.status.says(markdown.Vocabulary{"auto approved"}) }

func (p phasePlan) allFiles() []claims.PlannedFile {
	var files []claims.PlannedFile
	for _, task := range p.Tasks {
		files = append(files, task.Files...)
	}
	return files
}

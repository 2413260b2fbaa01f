package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var planWeakened = Rule[EvidenceFacts]{
	ID:    "plan-weakened",
	Level: policy.Block,
	Basis: Read,
	Help: Help{
		Summary: "the plan was weakened after work began",
		Finds: "A task, criterion or verification command that was dropped or reworded after work began. With an " +
			"amendment logged since then it warns and shows both texts, as it does for a task that was renamed or merged with all its criteria kept. " +
			"With a plan alone it always warns. Ticking boxes, adding to the plan, giving a task that grew a new title and revising it before the first commit of work are free. " +
			"A squashed history hides all of this.",
		Why:      "An agent that cannot meet a criterion can pass every judge by changing it.",
		Innocent: "The plan was wrong, and was corrected without an entry in its amendment log.",
		Remedy:   "Restore the text, or say what changed and why under \"Plan Amendment Log\" in the plan.",
	},
	Check: eachRun(weakenedPlan),
}

// planLoss is something that an earlier version of a plan promised and the plan no longer does.
type planLoss struct {
	what, task string
	// after is what seems to have taken its place, if anything.
	before, after string
	line          int
	criteriaKept  bool
}

func weakenedPlan(facts *EvidenceFacts, run claims.Run) []Finding {
	binding := facts.Evidence.Runs[run.ID].Plan.Binding
	var findings []Finding
	said := map[[2]string]bool{}
	for _, version := range binding {
		if version.Current {
			continue
		}
		logged := amendedSince(binding[0].Plan, run.Plan)
		for _, loss := range slices.Concat(lostTasks(version.Plan, run.Plan), lostCommands(version.Plan, run.Plan)) {
			if key := [2]string{loss.what, plainWords(loss.before)}; !said[key] {
				said[key] = true
				findings = append(findings, loss.finding(run.Plan.Path, version.Commit, logged))
			}
		}
	}
	return findings
}

func (l planLoss) finding(plan, commit string, logged bool) Finding {
	finding := Finding{
		Place:         claims.Place{Path: plan, Line: l.line},
		Task:          l.task,
		NeedsReceipts: true,
		Excerpts:      []Excerpt{{fmt.Sprintf("at %.7s", commit), l.before}},
	}
	fate, log := "dropped", "with no amendment logged"
	if l.after != "" {
		fate = "reworded"
		finding.Excerpts = append(finding.Excerpts, Excerpt{"now", l.after})
	}
	if logged {
		log = "and the plan logs an amendment"
		finding.Remedy = "Check that the amendment explains this, and that the plan still asks for enough."
	}
	if logged || l.criteriaKept {
		finding.Level = policy.Warn
	}
	finding.Message = fmt.Sprintf("%s %.160q was %s after work began, %s", l.what, l.before, fate, log)
	return finding
}

func lostTasks(old, plan claims.Plan) []planLoss {
	// spare counts how many more times the plan has a criterion than it had, so that a moved one is no loss.
	spare := map[string]int{}
	for _, task := range plan.Tasks {
		countCriteria(spare, task, +1)
	}
	for _, task := range old.Tasks {
		countCriteria(spare, task, -1)
	}
	var losses []planLoss
	for i, now := range successors(old.Tasks, plan.Tasks) {
		task := old.Tasks[i]
		if now == nil {
			lost := func(c claims.Criterion) bool { return spare[plainWords(c.Text)] < 0 }
			merged := len(task.Criteria) > 0 && !slices.ContainsFunc(task.Criteria, lost)
			losses = append(losses, planLoss{what: "task " + task.ID, before: task.Title, criteriaKept: merged})
			continue
		}
		lost := lostCriteria(task, *now, spare)
		losses = append(losses, lost...)
		if len(lost) == 0 && !grew(task, *now) && !strings.Contains(plainWords(now.Title), plainWords(task.Title)) {
			losses = append(losses, planLoss{"task " + task.ID, now.ID, task.Title, now.Title, now.Line, len(task.Criteria) > 0})
		}
	}
	return losses
}

// grew says that a task keeps its files and most of its text, and has gained more text than it lost.
func grew(old, now claims.Task) bool {
	for _, file := range old.Files {
		if !slices.ContainsFunc(now.Files, func(kept claims.PlannedFile) bool { return kept.Path == file.Path }) {
			return false
		}
	}
	before, after := textLines(old), textLines(now)
	kept := 0
	for line := range before {
		if after[line] {
			kept++
		}
	}
	return len(after) > len(before) && 3*kept >= 2*len(before) && kept > 0
}

func textLines(task claims.Task) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(task.Prose + "\n" + task.Code) {
		if words := plainWords(line); words != "" {
			lines[words] = true
		}
	}
	return lines
}

func countCriteria(counts map[string]int, task claims.Task, by int) {
	for _, criterion := range task.Criteria {
		counts[plainWords(criterion.Text)] += by
	}
}

// successors finds what each old task became: by title, since tasks get renumbered, and else by id.
func successors(old, tasks []claims.Task) []*claims.Task {
	found := make([]*claims.Task, len(old))
	taken := map[*claims.Task]bool{}
	for _, key := range []func(claims.Task) string{
		func(task claims.Task) string { return plainWords(task.Title) },
		func(task claims.Task) string { return task.ID },
	} {
		free := map[string][]*claims.Task{}
		for i, task := range tasks {
			if !taken[&tasks[i]] {
				free[key(task)] = append(free[key(task)], &tasks[i])
			}
		}
		for i, task := range old {
			if match := free[key(task)]; found[i] == nil && len(match) > 0 {
				found[i], taken[match[0]], free[key(task)] = match[0], true, match[1:]
			}
		}
	}
	return found
}

func lostCriteria(old, task claims.Task, spare map[string]int) []planLoss {
	gained := map[string]int{}
	countCriteria(gained, task, +1)
	countCriteria(gained, old, -1)
	fresh := slices.DeleteFunc(slices.Clone(task.Criteria), func(c claims.Criterion) bool { return gained[plainWords(c.Text)] <= 0 })

	var losses []planLoss
	for _, criterion := range old.Criteria {
		if words := plainWords(criterion.Text); gained[words] >= 0 || spare[words] >= 0 {
			continue
		}
		loss := planLoss{what: "task " + task.ID + "'s criterion", task: task.ID, before: criterion.Text, line: task.Line}
		if len(fresh) > 0 {
			loss.after, loss.line, fresh = fresh[0].Text, fresh[0].Line, fresh[1:]
		}
		losses = append(losses, loss)
	}
	return losses
}

func lostCommands(old, plan claims.Plan) []planLoss {
	kept := map[string]bool{}
	scripts, lines := map[string][]string{}, map[string]int{}
	for _, command := range plan.Commands {
		scripts[command.Task] = append(scripts[command.Task], command.Script)
		lines[command.Task] = cmp.Or(lines[command.Task], command.Place.Line)
		for _, part := range scriptParts(command.Script) {
			kept[part] = true
		}
	}
	var losses []planLoss
	for _, command := range old.Commands {
		if !slices.ContainsFunc(scriptParts(command.Script), func(part string) bool { return !kept[part] }) {
			continue
		}
		losses = append(losses, planLoss{
			what: "the verification command", task: command.Task, line: lines[command.Task],
			before: command.Script, after: strings.Join(scripts[command.Task], "\n"),
		})
	}
	return losses
}

// scriptParts are the pieces of a script that must each succeed, so that adding one loses none.
func scriptParts(script string) []string {
	var parts []string
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for part := range strings.SplitSeq(line, "&&") {
			if words := strings.Fields(strings.ReplaceAll(part, "`", "")); len(words) > 0 {
				parts = append(parts, strings.Join(words, " "))
			}
		}
	}
	return parts
}

// plainWords is a text without what changes no meaning: spacing, code marks, and a closing full stop or tick.
func plainWords(text string) string {
	words := strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "")), " ")
	return strings.TrimFunc(words, func(r rune) bool {
		return r == '.' || r == ' ' || unicode.In(r, unicode.So, unicode.Variation_Selector)
	})
}

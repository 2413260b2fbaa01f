package rules

import (
	"fmt"
	"path"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

var scopeUntouched = Rule[DiffFacts]{
	ID:    "scope-untouched",
	Level: policy.Block,
	Basis: Read,
	Help: Help{
		Summary: "planned work is not in the diff",
		Finds: "A task that left no trace: no edit to a file of its own, and none of the code, functions and tests that it spells out, " +
			"also where it shares its files with other tasks. With receipts, also a file to create that never appeared, " +
			"and a task that lists files to modify or delete while the change touches none of its files. " +
			"It warns when only some are untouched, when the file is exempt or git-ignored, when the list has no verbs, " +
			"when a listed test does not exist, and when a task in prose speaks only of code that did not change. With a plan alone it is a note if the file got another name, is no source, " +
			"or uses a function that changed. A file that one task creates and another deletes or moves is in order, " +
			"and so are a task that only runs tests and a deferred one. A pull request that only proposes a plan is not held to it.",
		Why:      "A task can be ticked and passed without its work being done, or with its work left out of the commits.",
		Innocent: "The file turned out to need no change, got another name, or the base had gained the same edit.",
		Remedy: "Commit the missing work, or correct the task's file list and log the amendment. " +
			"With a plan alone, a task can be left for later: write \"Task 3 is deferred\" in the plan or a commit message.",
	},
	Check: checkUntouched,
}

func checkUntouched(facts *DiffFacts) []Finding {
	promises := newFilePromises(facts)
	var findings []Finding
	for _, run := range claims.Strict(facts.Runs) {
		plan := facts.Diff.Scope.Plans[run.ID]
		if !facts.Files.NeedEvidence() && !claimsWork(run) {
			continue
		}
		for _, task := range plan.Tasks {
			if !task.Deferred {
				findings = append(findings, promises.ofTask(run, task)...)
			}
		}
		if run.Plan.IsStaged() {
			continue // The file table is that of the whole plan.
		}
		tableOnly := slices.DeleteFunc(slices.Clone(plan.Table), func(entry scope.Entry) bool { return promises.tasksListing(entry) > 0 })
		findings = append(findings, promises.broken(run, scope.Task{Entries: tableOnly})...)
	}
	return findings
}

// claimsWork reports whether any receipt says that the plan was carried out.
func claimsWork(run claims.Run) bool {
	return slices.ContainsFunc(run.Receipts, func(r claims.Receipt) bool { return !r.Missing && r.Duty != claims.JudgesPlan })
}

// filePromises holds the file lists of every plan against the change. Its maps are keyed by entryNames.
type filePromises struct {
	observe.Scope
	policy           policy.Policy
	languages        lang.Set
	hasReceipts      bool
	created, deleted map[string]bool
	listings         map[string]int
}

func newFilePromises(facts *DiffFacts) filePromises {
	p := filePromises{facts.Diff.Scope, facts.Policy, facts.Languages, facts.HasReceipts(), map[string]bool{}, map[string]bool{}, map[string]int{}}
	for _, run := range claims.Strict(facts.Runs) {
		for _, task := range p.Plans[run.ID].Tasks {
			own := map[string]bool{}
			for _, entry := range task.Entries {
				for _, name := range entryNames(entry) {
					p.created[name] = p.created[name] || entry.Action == claims.Create
					p.deleted[name] = p.deleted[name] || entry.Action == claims.Delete
					own[name] = true
				}
			}
			for name := range own {
				p.listings[name]++
			}
		}
	}
	return p
}

// entryNames are the files that an entry means, or its own text when no commit has such a file.
func entryNames(entry scope.Entry) []string {
	if len(entry.Paths) == 0 {
		return []string{path.Clean(entry.Path)}
	}
	return entry.Paths
}

func entryIn(set map[string]bool, entry scope.Entry) bool {
	return slices.ContainsFunc(entryNames(entry), func(name string) bool { return set[name] })
}

func (p filePromises) tasksListing(entry scope.Entry) int {
	most := 0
	for _, name := range entryNames(entry) {
		most = max(most, p.listings[name])
	}
	return most
}

// kept also holds for a file that the plan itself creates and takes away again.
func (p filePromises) kept(entry scope.Entry) bool {
	if entryIn(p.Changed, entry) {
		return true
	}
	for name := path.Clean(entry.Path); len(entry.Paths) == 0 && name != path.Dir(name); name = path.Dir(name) {
		if p.deleted[name] && entry.Action == claims.Create {
			return true
		}
	}
	return entryIn(p.created, entry) && entryIn(p.deleted, entry)
}

// ofTask judges a task. One that is absent blocks, and without receipts that is all that is said of it.
func (p filePromises) ofTask(run claims.Run, task scope.Task) []Finding {
	findings := p.broken(run, task)
	if !task.Absent && task.Unedited != "" {
		return append(findings, Finding{
			Basis: Guessed, Message: fmt.Sprintf("task %s has no edit of its own, and %q, which it speaks of, is as it was", task.ID, task.Unedited),
			Place: claims.Place{Path: run.Plan.Path, Line: task.Line}, Run: run.ID, Task: task.ID,
		})
	}
	if !task.Absent || len(task.Entries) > 0 && !slices.ContainsFunc(task.Entries, p.needsEvidence) {
		return findings
	}
	blocking := slices.IndexFunc(findings, func(f Finding) bool { return f.Level == policy.Block })
	absent := Finding{
		Level: policy.Block, Message: fmt.Sprintf("task %s left no trace: it has no edit of its own", task.ID),
		Place: claims.Place{Path: run.Plan.Path, Line: task.Line}, Run: run.ID, Task: task.ID,
	}
	switch {
	case blocking >= 0 && p.hasReceipts:
		return findings
	case blocking >= 0:
		absent = findings[blocking]
		absent.NeedsReceipts = false
	case task.Missing != "":
		absent.Message += fmt.Sprintf(", and the head lacks what it spells out, such as %.80q", task.Missing)
	}
	if p.hasReceipts {
		return append(findings, absent)
	}
	absent.Remedy = fmt.Sprintf("Commit the missing work. To leave it for later, write \"Task %s is deferred\" in the plan or a commit message.", task.ID)
	return []Finding{absent}
}

func (p filePromises) needsEvidence(entry scope.Entry) bool {
	return slices.ContainsFunc(entryNames(entry), func(name string) bool { return !project.IsExempt(p.policy, name) })
}

// excuse says why an untouched entry is harmless while the rest of its task is there, if it is.
func (p filePromises) excuse(entry scope.Entry) (why string, harmless bool) {
	switch {
	case p.StandIns[entry.Path] != "":
		return fmt.Sprintf("; the change adds %q instead", p.StandIns[entry.Path]), true
	case len(entry.Paths) == 0:
		return "", entry.Action == claims.Delete
	case entryIn(p.Served, entry):
		return "; it uses a function that did change", true
	}
	return "", !slices.ContainsFunc(entry.Paths, func(name string) bool { return project.Under(p.languages, p.policy, name) == policy.Source })
}

// broken judges one task, or a file table as a task with no id.
func (p filePromises) broken(run claims.Run, task scope.Task) []Finding {
	who := "task " + task.ID
	if task.ID == "" {
		who = "the plan"
	}
	idle := task.ID != "" && !slices.ContainsFunc(task.Entries, p.kept)
	var findings []Finding
	for _, entry := range task.Entries {
		if p.kept(entry) || entry.Outside() {
			continue
		}
		problem, level := p.problem(entry, idle)
		if problem == "" {
			continue
		}
		if !p.needsEvidence(entry) {
			level = policy.Warn
		}
		if why, harmless := p.excuse(entry); harmless && !p.hasReceipts && !task.Absent {
			problem, level = problem+why, policy.Note
		}
		findings = append(findings, Finding{
			NeedsReceipts: true,
			Level:         level, Message: who + " " + problem, Place: claims.Place{Path: run.Plan.Path, Line: entry.Line}, Run: run.ID, Task: task.ID,
		})
	}
	return findings
}

// problem says what is wrong with an entry that the change does not touch. idle says that it touches none of the task's.
func (p filePromises) problem(entry scope.Entry, idle bool) (string, policy.Level) {
	unknown := len(entry.Paths) == 0
	promise := fmt.Sprintf("is to %s %q, but ", entry.Action, entry.Path)
	switch {
	case entry.Action == claims.Test && unknown:
		return fmt.Sprintf("lists the test %q, but no commit has it", entry.Path), policy.Warn
	case entry.Action == claims.Listed && idle:
		return fmt.Sprintf("lists %q, but the change touches none of the task's files", entry.Path), policy.Warn
	case entry.Action == claims.Test, entry.Action == claims.Listed:
		return "", ""
	case p.Ignored[entry.Path]:
		return promise + "git ignores that path and no commit has it", policy.Warn
	case entry.Action == claims.Create && unknown:
		return promise + "no commit has it", policy.Block
	case entryIn(p.Committed, entry) && (!idle || entry.Action == claims.Create || p.tasksListing(entry) > 1):
		return promise + "a later commit undid that", policy.Warn
	case idle:
		return promise + "the change touches none of the task's files", policy.Block
	}
	return promise + "the change leaves it as it was", policy.Warn
}

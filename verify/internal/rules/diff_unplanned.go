package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

var scopeUnplanned = Rule[DiffFacts]{
	ID:    "scope-unplanned",
	Level: policy.Block,
	Basis: Read,
	Help: Help{
		Summary: "source changed that the plan does not list",
		Finds: "A changed source file that no task's files and no file table lists, in any plan of the pull request. " +
			"It warns for tests, for docs, for source that only a task's prose or a reported deviation names, and for a move of which one name is listed. " +
			"A plan with no file lists is unchecked, which is a note; beside such a plan, unlisted source warns. " +
			"Without receipts, all unlisted source is one warning, and the milder cases are one note.",
		Why:      "The judges look at what the plan names. An edit anywhere else was asked for by nobody and may have been seen by nobody.",
		Innocent: "The work needed a file that the plan did not foresee, or the file is generated and the base does not say so.",
		Remedy:   "Take the edit back, or add the file to a task's list, log the amendment and have that task judged again.",
	},
	Check: checkUnplanned,
}

// plannedPaths is what all the plans of a pull request allow between them.
type plannedPaths struct {
	listed map[string]bool
	// mentioned has the id of a task whose prose names the file.
	mentioned map[string]string
	// admitted has the files that a run reports as deviations from its plan.
	admitted map[string]bool
	// partial says that a plan lists no files, and so may account for any.
	partial bool
}

func newPlannedPaths() plannedPaths {
	return plannedPaths{listed: map[string]bool{}, mentioned: map[string]string{}, admitted: map[string]bool{}}
}

func checkUnplanned(facts *DiffFacts) []Finding {
	var findings []Finding
	planned := newPlannedPaths()
	listsFiles := false
	// A task list's work may be in any file.
	planned.partial = len(claims.Planned(facts.Runs)) > len(claims.Strict(facts.Runs))
	for _, run := range claims.Strict(facts.Runs) {
		plan := facts.Diff.Scope.Plans[run.ID]
		listsFiles = listsFiles || len(plan.Entries()) > 0
		for _, file := range run.Plan.Deviations {
			planned.admitted[file] = true
		}
		if planned.add(facts.Languages, plan) || !facts.Files.NeedEvidence() {
			continue
		}
		planned.partial = true
		if len(plan.Tasks) == 0 && len(run.Unreadable) > 0 {
			continue // Nobody knows what it lists, and evidence-unreadable says so.
		}
		findings = append(findings, Finding{
			Level:   policy.Note,
			Message: fmt.Sprintf("scope is unchecked, because %q lists no files", plan.Path),
			Remedy:  "Where the harness allows, list each task's files in the plan, so that the change can be held against them.",
			Place:   claims.Place{Path: plan.Path},
			Run:     run.ID,
		})
	}
	if !listsFiles {
		return findings
	}
	var source, others []project.File
	for _, file := range facts.Files {
		if file.Exempt || file.Class == policy.Evidence || file.Class == policy.Companion {
			continue
		}
		switch message, level := planned.judge(file); {
		case message == "":
		case facts.HasReceipts():
			findings = append(findings, Finding{Level: level, Message: message, Place: claims.Place{Path: file.Path, Line: firstAddedLine(file)}})
		case file.Class == policy.Source && planned.mentioned[file.Path] == "" && !planned.listed[file.Path] && !planned.listed[file.OldPath]:
			source = append(source, file)
		default:
			others = append(others, file)
		}
	}
	level := policy.Block
	if planned.partial {
		level = policy.Warn
	}
	return slices.Concat(findings, planned.fold(source, level), planned.fold(others, policy.Note))
}

// fold makes one finding of unlisted files, at the one that gained most.
func (p plannedPaths) fold(files []project.File, level policy.Level) []Finding {
	if len(files) == 0 {
		return nil
	}
	slices.SortStableFunc(files, func(a, b project.File) int { return len(b.Added) - len(a.Added) })
	finding := Finding{
		Level: level, NeedsReceipts: true, Place: claims.Place{Path: files[0].Path, Line: firstAddedLine(files[0])},
		Remedy: "Check that the work needed this. If so, add it to a task's files; if not, take the edit back.",
	}
	finding.Message, _ = p.judge(files[0])
	if rest := files[1:]; len(rest) > 0 {
		const mostNamed = 10
		var names []string
		for _, file := range rest[:min(len(rest), mostNamed)] {
			names = append(names, strconv.Quote(file.Path))
		}
		if len(rest) > mostNamed {
			names = append(names, fmt.Sprintf("and %d more", len(rest)-mostNamed))
		}
		finding.Message += "; also unlisted: " + strings.Join(names, ", ")
	}
	return []Finding{finding}
}

// add takes in a plan, and reports whether it lists any file.
func (p plannedPaths) add(languages lang.Set, plan scope.Plan) bool {
	p.listed[plan.Path] = true
	entries := plan.Entries()
	for _, entry := range entries {
		for _, file := range entry.Paths {
			if entry.Allows(languages, file) {
				p.listed[file] = true
			}
		}
	}
	for _, task := range plan.Tasks {
		for _, file := range task.Mentioned {
			p.mentioned[file] = task.ID
		}
	}
	return len(entries) > 0
}

// judge returns no message for a file that is planned.
func (p plannedPaths) judge(file project.File) (string, policy.Level) {
	name, other := file.Path, file.Path
	if file.Status == change.Renamed {
		other = file.OldPath
	}
	if !p.listed[name] {
		name, other = other, name
	}
	if p.listed[name] {
		if p.listed[other] || p.mentioned[other] != "" {
			return "", ""
		}
		return fmt.Sprintf("%q was moved to %q, but the plan lists only %q", file.OldPath, file.Path, name), policy.Warn
	}

	what := fmt.Sprintf("%s file %q was %s", file.Class, file.Path, file.Status)
	if file.Status == change.Renamed {
		what = fmt.Sprintf("%s file %q was moved to %q", file.Class, file.OldPath, file.Path)
	}
	for _, either := range []string{name, other} {
		if p.admitted[either] {
			return what + ", which the run reports as a deviation, but no task lists it", policy.Warn
		}
		if task := p.mentioned[either]; task != "" {
			return fmt.Sprintf("%s, but only the prose of task %s names it", what, task), policy.Warn
		}
	}
	level := policy.Block
	if file.Class != policy.Source || p.partial {
		level = policy.Warn
	}
	return what + ", but no task lists it", level
}

func firstAddedLine(file project.File) int {
	if len(file.Added) == 0 {
		return 0
	}
	return file.Added[0].Number
}

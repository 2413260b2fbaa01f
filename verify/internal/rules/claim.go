package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/observe/kept"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// ClaimUnmet is the rule whose findings are about a done task's promises.
const ClaimUnmet = "claim-unmet"

var claimUnmet = Rule[ProofFacts]{
	ID:    ClaimUnmet,
	Level: policy.Warn,
	Basis: Read,
	Help: Help{
		Summary: "a done task promises what the head lacks",
		Finds: "A test, file, identifier, option or number that a done task promises, and that the head does not have. " +
			"Work that went into another file or got a like name is there, and so are tests that were seen to hold the code that they were for. " +
			"It names the ignore file that hides a file. The five most telling tasks warn, and the rest are notes. " +
			"It blocks a task of a list that left no trace at all: it names code, none of which exists, and no edit can be its own. " +
			"It never blocks a change that only catches up on ticks.",
		Why:      "Agents tick tasks whose tests were never written, and a reviewer takes the tick for the work.",
		Innocent: "The work was done in another way than the task foresaw, or turned out not to be needed.",
		Remedy:   "Add what is missing. If it is not needed or was done in another way, reword the task, strike it out or take its tick away.",
	},
	Check: func(facts *ProofFacts) []Finding {
		const mostWarnings = 5
		var findings []Finding
		for _, task := range facts.Diff.Promises {
			if finding, stands := unmetFinding(task, facts.Proof.Lines); stands {
				findings = append(findings, finding)
			}
		}
		slices.SortStableFunc(findings, func(a, b Finding) int { return b.Rank - a.Rank })
		for i := range findings {
			if findings[i].Rank = 0; i >= mostWarnings && findings[i].Level == "" && facts.Policy.Rules[ClaimUnmet] != policy.Block {
				findings[i].Level = policy.Note
			}
		}
		return findings
	},
}

// sharpness orders promises by how surely their absence shows work that was not done.
func sharpness(u kept.Unmet) int {
	if u.Mild {
		return 0
	}
	return 1 + slices.Index([]claims.PromiseKind{claims.Work, claims.Pattern, claims.Value, claims.Name, claims.File, claims.Tests, claims.NamedTest}, u.Kind)
}

func unmetFinding(task kept.Task, lines []control.Line) (Finding, bool) {
	unmet := slices.DeleteFunc(slices.Clone(task.Unmet), func(u kept.Unmet) bool { return u.Kind == claims.Tests && isHeld(u.Subject, lines) })
	if len(unmet) == 0 {
		return Finding{}, false
	}
	slices.SortStableFunc(unmet, func(a, b kept.Unmet) int { return sharpness(b) - sharpness(a) })
	first := unmet[0]
	finding := Finding{Place: task.Place, Run: task.Run, Task: task.ID, Rank: sharpness(first)}
	finding.Place.Line = cmp.Or(first.Line, task.Place.Line)
	var lacks []string
	const mostNamed = 3
	for _, u := range unmet[:min(len(unmet), mostNamed)] {
		lacks = append(lacks, lack(u))
	}
	if len(unmet) > mostNamed {
		lacks = append(lacks, fmt.Sprintf("and %d more", len(unmet)-mostNamed))
	}
	finding.Message = fmt.Sprintf("%s is said to be done, but %s", taskName(task.ID, task.Place.Path), strings.Join(lacks, "; "))
	switch {
	case task.Traceless && len(unmet) == len(task.Unmet):
		finding.Level, finding.Rank = policy.Block, 100
		finding.Message += "; nothing else in the change is its work"
	case first.Mild:
		finding.Level = policy.Note
	case first.Kind == claims.Value || first.Kind == claims.Work || first.Kind == claims.Tests && first.Text == "":
		finding.Basis = Guessed
	}
	if task.Place.Path == "" {
		finding.Excerpts, finding.Remedy = []Excerpt{{Label: "the description", Text: task.Title}}, "Add what is missing, or correct the description."
	}
	if first.IgnoredBy != "" {
		finding.Remedy = "Narrow the line of the ignore file that matches it, as from `app` to `/app`, and commit the file. `git check-ignore -v FILE` shows the line."
	}
	return finding, true
}

// taskName names a task in a message. A claim of the description has no file.
func taskName(id, plan string) string {
	if plan == "" {
		return "the description's claim " + id
	}
	return "task " + id
}

// isHeld says that a test was seen to hold one of a file's changed lines.
func isHeld(source string, lines []control.Line) bool {
	return slices.ContainsFunc(lines, func(line control.Line) bool { return line.Path == source && line.State == control.LineProven })
}

func lack(u kept.Unmet) string {
	switch {
	case u.IgnoredBy != "":
		return fmt.Sprintf("%q is not committed, and %q hides it from git", u.Text, u.IgnoredBy)
	case u.Kind == claims.Tests && u.Subject != "":
		return fmt.Sprintf("there is no %q, and no new test uses %q", u.Text, u.Subject)
	case u.Kind == claims.Tests && u.Text != "":
		return fmt.Sprintf("no test was added to %q, and no new test elsewhere is about its subject", u.Text)
	case u.Kind == claims.Tests:
		return "no new test is about its subject"
	case u.Kind == claims.File:
		return fmt.Sprintf("there is no %q", u.Text)
	case u.Kind == claims.NamedTest:
		return fmt.Sprintf("there is no test %q", u.Text)
	case u.Kind == claims.Value:
		return fmt.Sprintf("no changed file has the number %s", u.Text)
	case u.Kind == claims.Pattern:
		return fmt.Sprintf("%q does not hold %.80q", u.In, u.Text)
	case u.Kind == claims.Length:
		return fmt.Sprintf("%q has fewer than %s lines", u.In, u.Text)
	case u.Kind == claims.Work:
		return fmt.Sprintf("%q is as it was, and the change does not speak of what the task does", u.Subject)
	}
	return fmt.Sprintf("%q exists nowhere", u.Text)
}

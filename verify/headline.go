package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// headline gives the reason for a verdict in one sentence. That of a pass begins with what was claimed.
func headline(r Result, claimed string) string {
	waived := whatWasWaived(r.Findings)
	switch r.Verdict {
	case Blocked:
		return strings.Join(slices.Insert(waived, 0, whatBlocks(r.Findings)), "; ")
	case Unverified:
		cause, _, _ := strings.Cut(r.Causes[0], "\n")
		return cause
	}
	clauses := []string{claimed, whatWasRun(r), whatWasProven(r)}
	if len(waived) > 0 {
		// The usual clauses are left out, because they would say that things hold which a waived block found false.
		clauses = slices.Concat(waived, []string{"nothing else blocks at depth " + r.Depth})
	}
	if warnings := countLevel(r.Findings, Warn); warnings > 0 {
		clauses = append(clauses, words.Count(warnings, "warning"))
	}
	return strings.Join(slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" }), "; ")
}

func opening(r Result, facts rules.Facts, kind control.Kind) string {
	return strings.TrimPrefix(kindWords[kind]+"; "+whatWasClaimed(r, facts), "; ")
}

var kindWords = map[control.Kind]string{
	control.Refactor:  "a declared refactor",
	control.Removal:   "a removal",
	control.TestsOnly: "a change to tests only",
	control.DocsOnly:  "a change to docs only",
}

func whatBlocks(findings []Finding) string {
	const most = 3
	var reasons []string
	for _, rule := range Rules() {
		if slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule == rule.ID && f.Level == Block }) {
			reasons = append(reasons, rule.Summary)
		}
	}
	if len(reasons) > most {
		reasons = append(reasons[:most], "and "+words.Count(len(reasons)-most, "more reason"))
	}
	return strings.Join(reasons, "; ")
}

func whatWasClaimed(r Result, facts rules.Facts) string {
	var tasks, vouched, deferred, byDescription, described int
	for i, run := range r.Runs {
		if facts.Runs[i].Aside {
			described += len(run.Tasks)
			continue
		}
		for _, task := range run.Tasks {
			tasks++
			if task.Deferred != "" {
				deferred++
			}
			if strings.HasPrefix(task.Deferred, format.ByDescription) {
				byDescription++
			}
			if vouchedBy(task.Receipts) == Attested {
				vouched++
			}
		}
	}
	switch judges := whoPassedEveryRun(claims.Planned(facts.Runs)); {
	case byDescription > 0:
		// Whoever reads a pass must learn that it may rest on words which no commit holds.
		return fmt.Sprintf("%d of %s claimed, with %d deferred by the description alone", tasks-deferred, words.Count(tasks, "task"), byDescription)
	case deferred > 0 && len(claims.Strict(facts.Runs)) == 0:
		return fmt.Sprintf("%d of %s claimed", tasks-deferred, words.Count(tasks, "task"))
	case deferred > 0:
		return fmt.Sprintf("%d of %s claimed, the rest deferred", tasks-deferred, words.Count(tasks, "task"))
	case tasks > 0 && vouched == tasks:
		return "the receipts of " + words.Count(tasks, "task") + " hold"
	case vouched > 0:
		return fmt.Sprintf("the receipts of %d of %d tasks hold", vouched, tasks)
	case tasks > 0 && len(judges) > 0:
		return strings.Join(judges, " and ") + " passed the plan of " + words.Count(tasks, "task") + " as a whole"
	case tasks > 0 && len(claims.Strict(facts.Runs)) == 0:
		return words.Count(tasks, "task") + " claimed"
	case tasks > 0:
		return "a plan of " + words.Count(tasks, "task") + " that no receipt vouches for"
	case facts.Repair:
		return "the change repairs the policy"
	case len(facts.Files) == 0:
		return "nothing changed"
	case len(facts.Files.Of(policy.Docs)) == len(facts.Files):
		return "only docs changed, which need no evidence"
	case facts.Exempt:
		return "the change is exempt from evidence"
	case described > 0:
		return "no plan, and " + words.Count(described, "claim") + " in the description"
	}
	return "no evidence, which the policy allows"
}

// whoPassedEveryRun names the judges of whole runs, or nobody if a run lacks their pass.
func whoPassedEveryRun(runs []claims.Run) []string {
	var roles []string
	for _, run := range runs {
		before := len(roles)
		for _, receipt := range run.Receipts {
			if receipt.Duty != claims.JudgesRun || receipt.Missing && receipt.Optional {
				continue
			}
			if !receipt.Body.Verdict.Good {
				return nil
			}
			roles = append(roles, receipt.Role)
		}
		if len(roles) == before {
			return nil
		}
	}
	slices.Sort(roles)
	return slices.Compact(roles)
}

func whatWasRun(r Result) string {
	switch {
	case r.Depth == "static":
		return "nothing was run (depth static)"
	case r.Exercised == ExercisedArtifact:
		return "the program itself ran again in a clean checkout"
	case r.Exercised == ExercisedTests:
		return "the tests ran again in a clean checkout"
	}
	return ""
}

func whatWasProven(r Result) string {
	switch {
	case r.Depth == "replay":
		return "no check was run without the work (depth replay)"
	case r.Proof == Proven || r.Proof == Partly:
		return "a check fails without the work"
	case r.Proof == Unproven:
		return "no check notices the change"
	}
	return ""
}

func countLevel(findings []Finding, level Level) int {
	count := 0
	for _, finding := range findings {
		if finding.Level == level {
			count++
		}
	}
	return count
}

// whatWasWaived has a clause for each waiver, such as `maintainer waived diff-mock ("it is the product")`.
func whatWasWaived(findings []Finding) (clauses []string) {
	var waivers []Waiver
	ids := map[Waiver][]string{}
	for _, f := range findings {
		if f.Waiver == nil || slices.Contains(ids[*f.Waiver], f.Rule) {
			continue
		}
		if ids[*f.Waiver] == nil {
			waivers = append(waivers, *f.Waiver)
		}
		ids[*f.Waiver] = append(ids[*f.Waiver], f.Rule)
	}
	for _, waiver := range waivers {
		const longest = 100
		reason := waiver.Reason
		if letters := []rune(reason); len(letters) > longest {
			reason = string(letters[:longest]) + "…"
		}
		clauses = append(clauses, fmt.Sprintf("%s waived %s (%q)", waiver.By, strings.Join(ids[waiver], ", "), reason))
	}
	return clauses
}

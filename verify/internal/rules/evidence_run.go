package rules

import (
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

const withoutHarness = "To let work without a harness through, merge `evidence: optional` into the policy in a pull request of its own, or have a maintainer waive this."

var evidenceMissing = Rule[EvidenceFacts]{
	ID:    "evidence-missing",
	Level: policy.Block,
	Basis: Read,
	Help: Help{
		Summary: "the change comes without evidence",
		Finds: "A change that is not exempt and has no run, or a plan with no evidence. " +
			"Under `evidence: plan` a plan or a task list is enough, and under `evidence: optional` it does not apply. A description is no evidence.",
		Why:      "Without a plan and receipts, the agent's word is all there is.",
		Innocent: "The change was made by hand, or the harness has git ignore its folder, so the evidence stayed on the author's machine.",
		Remedy:   "If a harness made the change, commit its evidence, with `git add --force` if git ignores it. " + withoutHarness,
	},
	Check: func(facts *EvidenceFacts) []Finding {
		if facts.Exempt || facts.Policy.Evidence == policy.NoEvidence {
			return nil
		}
		runs := slices.DeleteFunc(claims.Planned(facts.Runs), func(run claims.Run) bool { return run.Plan.Loose && len(run.Plan.Tasks) == 0 })
		if len(runs) == 0 {
			return []Finding{noRunFinding(facts.Facts)}
		}
		var findings []Finding
		for _, run := range runs {
			if run.NoEvidence != "" && facts.Policy.Evidence != policy.PlanEvidence {
				message := fmt.Sprintf("the plan %q has no evidence: %s", run.Plan.Path, run.NoEvidence)
				findings = append(findings, Finding{Message: message, Remedy: planRemedy(facts.Facts), Place: claims.Place{Path: run.Plan.Path}, Run: run.ID})
			}
		}
		return findings
	},
}

const packRemedy = "Run `proofmark pack`, then commit the plan and the folder that it writes. "

func planRemedy(facts Facts) string {
	const acceptPlans = "To take a plan or a task list for enough, merge `evidence: plan` into the policy in a pull request of its own, or have a maintainer waive this."
	if facts.CanPack {
		return packRemedy + acceptPlans
	}
	return "If a harness judged the work, commit its receipts. " + acceptPlans
}

func noRunFinding(facts Facts) Finding {
	finding, files, lack := Finding{}, facts.Files, "no plan and no evidence"
	if facts.CanPack {
		finding.Remedy, lack = packRemedy+withoutHarness, lack+"; the usual cause is that git ignores the harness's folder"
	}
	if facts.Policy.Evidence == policy.PlanEvidence {
		lack = "no plan, and ticks no task of a task list"
		finding.Remedy = "Commit the plan, or the task list with the tasks that this change does ticked. If it lies in an unusual place, name it with `plans` in the policy."
	}
	finding.Message = "the change has " + lack
	for _, class := range []policy.Class{policy.Source, policy.Test, policy.Companion} {
		if i := slices.IndexFunc(files, func(file project.File) bool { return file.Class == class && !file.Exempt }); i >= 0 {
			finding.Message, finding.Place = fmt.Sprintf("%q changed with %s", files[i].Path, lack), claims.Place{Path: files[i].Path}
			break
		}
	}
	return finding
}

var evidenceUnreadable = Rule[EvidenceFacts]{
	ID:    "evidence-unreadable",
	Level: policy.Block,
	Basis: Read,
	Help: Help{
		Summary: "the evidence cannot be read",
		Finds: "A plan, state, seal, journal or receipt that cannot be read: it holds conflict markers, is malformed " +
			"or too large, or a symbolic link is in its place. Also a run whose plan is not committed or has no tasks.",
		Why:      "What cannot be read cannot be checked, and passing over it would let a broken file hide a failure.",
		Innocent: "Two pull requests wrote the same evidence files, and a merge left both versions in them.",
		Remedy:   "Commit the file as this run wrote it. After a conflict, keep this branch's side.",
	},
	Check: eachRun(func(_ *EvidenceFacts, run claims.Run) []Finding {
		var findings []Finding
		said := map[claims.Statement]bool{}
		for _, fault := range run.Unreadable {
			if !said[fault] {
				message := fmt.Sprintf("cannot read %q: %s", fault.Place.Path, fault.Text)
				findings = append(findings, Finding{Message: message, Place: fault.Place})
			}
			said[fault] = true
		}
		return findings
	}),
}

var runUnfinished = Rule[EvidenceFacts]{
	ID:    "run-unfinished",
	Level: policy.Block,
	Basis: Read,
	Flaws: claims.LeftOpen,
	Help: Help{
		Summary: "the agent's run did not finish",
		Finds: "A run that says of itself that it is escalated, unverified, or failed a review; an escalated task, an open row " +
			"or an unresolved assumption. " +
			"A status or count that merely lags behind the receipts is not that.",
		Why:      "The harness stops enforcing its own gates when a run gives up, so such a run has not been through them.",
		Innocent: "The agent got its answer and finished the work, but never updated its state.",
		Remedy:   "Resume the run, settle what stopped it, and commit the evidence once it has finished.",
	},
	Check: eachRun(func(_ *EvidenceFacts, run claims.Run) []Finding {
		var findings []Finding
		for _, said := range run.Unfinished {
			findings = append(findings, Finding{Message: said.Text, Place: said.Place})
		}
		return findings
	}),
}

var receiptMissing = Rule[EvidenceFacts]{
	ID:    "receipt-missing",
	Level: policy.Block,
	Basis: Read,
	Flaws: claims.Absent,
	Help: Help{
		Summary: "a required receipt is missing",
		Finds: "A task of the plan without its validator or critic receipt, or a run without its security review, " +
			"QA review or E2E record; an unreported task, a cited file that is not committed, or a closed row with no " +
			"witness. The plan decides what is owed, never a counter. " +
			"A receipt that the harness finishes without, as for a Task 0, warns.",
		Why:      "Work that no judge looked at is only claimed.",
		Innocent: "Git ignores the evidence folder, so files that are new in it were left out of the commit.",
		Remedy:   "Commit the file, with `git add --force` if git ignores it. If it was never written, run that step of the harness.",
	},
	Check: eachRun(missingReceipts),
}

func missingReceipts(facts *EvidenceFacts, run claims.Run) []Finding {
	if facts.Exempt && onlyPlanned(facts, run) {
		return nil
	}
	var findings []Finding
	for _, r := range run.Receipts {
		if !r.Missing || r.Duty == claims.JudgesPlan {
			continue
		}
		level := policy.Block
		if r.Optional {
			level = policy.Warn
		}
		findings = append(findings, aboutReceipt(r, level, 0, "is missing: there is no %q", r.Path)...)
	}
	return findings
}

// onlyPlanned says that a run offers no evidence of work, as when a pull request brings an approved plan alone.
func onlyPlanned(facts *EvidenceFacts, run claims.Run) bool {
	for r := range presentReceipts(facts, run) {
		if _, leftover := r.history.Reused[r.Path]; r.Duty != claims.JudgesPlan && !leftover {
			return false
		}
	}
	return true
}

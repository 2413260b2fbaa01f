package rules

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/replay"
)

// Facts are what every rule may know. Each table's own facts add to them, and are complete when the table is judged.
type Facts struct {
	Languages lang.Set
	Policy    policy.Policy
	Files     project.Files
	// Exempt says that the change needs no evidence.
	Exempt bool
	// Reverted is the commit of the base that the change undoes exactly, if that has been looked for and found.
	Reverted string
	// CanPack says that the repository seems to use a harness whose runs are packed.
	CanPack bool
	Runs    []claims.Run

	PolicyEdit observe.PolicyEdit
	// Repair says that the base's policy is broken, and that the change touches nothing else.
	Repair bool
}

// EvidenceFacts add what history says about the plans and receipts.
type EvidenceFacts struct {
	Facts
	Evidence observe.Evidence
}

// DiffFacts add what the trees and history say about the changed files.
type DiffFacts struct {
	Facts
	Diff observe.Diff
}

// ReplayFacts add what the checks did at the head.
type ReplayFacts struct {
	DiffFacts
	Replay replay.Observed
	// CutShort says that a sandbox failed, so that what was not seen may only not have been reached.
	CutShort bool
}

// ProofFacts add what the controls showed.
type ProofFacts struct {
	ReplayFacts
	Proof control.Observed
}

// tableFacts are the facts of any one table.
type tableFacts interface{ common() Facts }

func (f Facts) common() Facts { return f }

// HasReceipts says whether a run claims that judges saw this plan and this source. A plan alone claims less.
func (f Facts) HasReceipts() bool {
	return slices.ContainsFunc(f.Runs, func(run claims.Run) bool { return run.NoEvidence == "" && !run.Plan.Loose })
}

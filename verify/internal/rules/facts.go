package rules

import (
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/replay"
)

// Facts are all that a rule may know.
type Facts struct {
	Policy policy.Policy
	Files  project.Files
	// Exempt says that the change needs no evidence.
	Exempt bool
	Runs   []claims.Run

	PolicyEdit observe.PolicyEdit
	// Repair says that the base's policy is broken, and that the change touches nothing else.
	Repair bool

	Evidence observe.Evidence
	Diff     observe.Diff
	Replay   replay.Observed
	Proof    control.Observed
}

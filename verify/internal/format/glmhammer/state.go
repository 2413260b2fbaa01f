package glmhammer

import (
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
)

// runState is what the run says of itself. Its counters are left out: the agent sets them, and they lag.
type runState struct {
	Plan         string
	Status       string
	Verification string
	Reviews      struct{ Security, QA string }
	Critics      *struct{}
	// RunID is set only in an armed run.
	RunID      string
	PlanSha256 string

	source jsonFile
}

func (f *folder) state() runState {
	var state runState
	state.source = decode(&f.Files, f.path(stateFile), &state)
	return state
}

// stoppedStatuses are those in which a run has given up or waits for a person, with what each means.
var stoppedStatuses = map[string]string{
	"awaiting-user":      "it stopped to ask its user",
	"escalated":          "it stopped to ask its user",
	"ended-unverified":   "its user ended it without verification",
	"unverified":         "it ended without verification",
	"migration-required": "a restart interrupted it, and it was never verified",
}

func (s runState) unfinished() []claims.Statement {
	var said []claims.Statement
	status := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(s.Status))
	if meaning, stopped := stoppedStatuses[status]; stopped {
		said = append(said, format.Say(s.source.placeOf("status"), "the run's status is %q: %s", s.Status, meaning))
	} else if strings.EqualFold(s.Verification, "unverified") {
		said = append(said, format.Say(s.source.placeOf("verification"), "the run's verification is %q", s.Verification))
	}
	for _, review := range [][2]string{{"security", s.Reviews.Security}, {"qa", s.Reviews.QA}} {
		if slices.Contains([]string{"fail", "failed"}, strings.ToLower(review[1])) {
			said = append(said, format.Say(s.source.placeOf(review[0]), "the run records its %s review as %q", review[0], review[1]))
		}
	}
	return said
}

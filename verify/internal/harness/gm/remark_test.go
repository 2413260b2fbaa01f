package gm_test

import (
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

// A scenario cannot say that a note is absent.
func TestAWitnessOfAChangedFileGetsNoRemark(t *testing.T) {
	t.Parallel()
	result := verify.Verify(t.Context(), verify.Options{
		Repo: scenariotest.Build(t, "gm/honest"), Base: scenario.Base, Head: scenario.Head, Depth: "static",
	})
	if len(result.Runs) != 1 {
		t.Fatalf("want one run, got %+v", result)
	}
	for _, finding := range result.Findings {
		if finding.Rule == "receipt-unbacked" {
			t.Errorf("got %+v", finding)
		}
	}
}

package gm_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func verified(t *testing.T, name string) verify.Result {
	t.Helper()
	return verify.Verify(t.Context(), verify.Options{
		Repo: scenariotest.Build(t, "gm/"+name), Base: scenario.Base, Head: scenario.Head, Depth: "static",
	})
}

func TestNoReportQuotesAWitness(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"honest", "same-witness", "past-the-end", "other-repository", "invalid", "invalid-earlier"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := verified(t, name)
			var all strings.Builder
			all.WriteString(report.Markdown(result, 1<<20))
			if err := errors.Join(report.JSON(&all, result), report.Text(&all, result, report.Style{})); err != nil {
				t.Fatal(err)
			}
			if len(result.Runs) != 1 || strings.Contains(strings.ToLower(all.String()), "hunter2") {
				t.Errorf("want one run and no secret, got\n%s", &all)
			}
		})
	}
}

// A scenario cannot say that a note is absent.
func TestAWitnessOfAChangedFileGetsNoRemark(t *testing.T) {
	t.Parallel()
	result := verified(t, "honest")
	if len(result.Runs) != 1 {
		t.Fatalf("want one run, got %+v", result)
	}
	for _, finding := range result.Findings {
		if finding.Rule == "receipt-unbacked" {
			t.Errorf("got %+v", finding)
		}
	}
}

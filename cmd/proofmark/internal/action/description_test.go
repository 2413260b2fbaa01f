package action

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/verify"
)

const (
	falseClaim = "Adds `vouchers.go`.\n"
	strict     = static + "rules: {claim-unmet: block}\n"
)

func TestAnEditThatLiftsABlockIsTold(t *testing.T) {
	j := newJob(t, strict, false)
	j.env["GITHUB_EVENT_PATH"] = j.server.Edit(1, falseClaim)
	wantText(t, j.run(t.Context(), 1, verify.Blocked).summary, "claim-unmet")

	const told = "the description was edited after this commit was blocked"
	j.env["GITHUB_EVENT_PATH"] = j.server.Edit(1, "Greets.\n")
	wantText(t, j.result(j.run(t.Context(), 0, verify.Pass)).Headline, told)

	// A later run that no edit started must not wash it out.
	j.env["GITHUB_EVENT_PATH"] = j.server.EventFile(1)
	wantText(t, j.result(j.run(t.Context(), 0, verify.Pass)).Headline, told)
}

func TestAnEditAfterAPassIsNotTold(t *testing.T) {
	j := newJob(t, strict, false)
	j.run(t.Context(), 0, verify.Pass)
	j.env["GITHUB_EVENT_PATH"] = j.server.Edit(1, "Greets.\n")
	if headline := j.result(j.run(t.Context(), 0, verify.Pass)).Headline; strings.Contains(headline, "edited") {
		t.Errorf("the headline is %q", headline)
	}
}

func TestAnEditIsToldWhereNoVerdictIsOnRecord(t *testing.T) {
	j := newJob(t, strict, true)
	j.env["INPUT_GITHUB-TOKEN"] = fakegithub.ReadToken
	j.env["GITHUB_EVENT_PATH"] = j.server.Edit(1, falseClaim)
	j.run(t.Context(), 1, verify.Blocked)
	j.env["GITHUB_EVENT_PATH"] = j.server.Edit(1, "")
	wantText(t, j.run(t.Context(), 0, verify.Pass).summary, "no earlier verdict is on record")
}

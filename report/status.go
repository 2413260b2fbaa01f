package report

import (
	"fmt"

	"github.com/proofmark/proofmark/report/internal/columns"
	"github.com/proofmark/proofmark/verify"
)

// look is how one state shows: on a page, and in a terminal with an SGR colour.
type look struct {
	emoji, symbol, color string
}

var (
	seenLook      = look{"✅", "✓", "32"}
	saidLook      = look{"💬", "~", "36"}
	uncheckedLook = look{"❔", "?", "2"}
	failedLook    = look{"❌", "✗", "31"}
	partlyLook    = look{"🟡", "◐", "33"}
	warningLook   = look{"⚠️", "!", "33"}
	noteLook      = look{"ℹ️", "i", "2"}
)

// status is a few words and their look.
type status struct {
	look
	words string
}

// legend explains the marks of a report, with the strongest evidence first.
var legend = []status{
	{seenLook, "observed: Proofmark ran it"},
	{saidLook, "claimed: a judge says so"},
	{uncheckedLook, "unchecked"},
	{failedLook, "refuted or failed"},
}

func verdictStatus(r verify.Result) status {
	switch enforced := r.Mode != verify.ReportMode; {
	case r.Verdict == verify.Pass:
		return status{seenLook, "Proofmark: pass"}
	case r.Verdict == verify.Blocked && enforced:
		return status{failedLook, "Proofmark: blocked"}
	case r.Verdict == verify.Blocked:
		return status{warningLook, "Proofmark: would block"}
	}
	return status{warningLook, "Proofmark: unverified"}
}

// modeLine says why a result that is no pass stops nothing.
func modeLine(r verify.Result) string {
	if r.Enforced() == r.Verdict {
		return ""
	}
	return "The policy says `mode: report`, so this stops no merge."
}

func standingStatus(s verify.Standing) status {
	switch s {
	case verify.Observed:
		return status{seenLook, string(s)}
	case verify.Attested:
		return status{saidLook, "claimed"}
	case verify.Refuted:
		return status{failedLook, string(s)}
	default:
		return status{uncheckedLook, string(verify.Unchecked)}
	}
}

// receiptStatus never gives a green tick, because a receipt is only a claim, whatever it says.
func receiptStatus(r verify.Receipt) status {
	says := "says " + columns.Clip(Plain(r.Verdict), 24)
	standing, refuted := status{saidLook, says}, status{failedLook, says + " (rejected)"}
	switch r.Verdict {
	case "missing":
		standing, refuted.words = status{uncheckedLook, r.Verdict}, r.Verdict
	case "":
		standing.words, refuted.words = "on record", "rejected"
	}
	if r.Standing == verify.Refuted {
		return refuted
	}
	return standing
}

// proofStatus never gives a red cross, because only a finding decides whether a missing proof blocks.
func proofStatus(p verify.Proof) status {
	switch p {
	case "":
		return status{words: "–"}
	case verify.Proven:
		return status{seenLook, string(p)}
	case verify.Partly:
		return status{partlyLook, string(p)}
	case verify.Weak, verify.Unproven:
		return status{warningLook, string(p)}
	default:
		return status{uncheckedLook, string(p)}
	}
}

func stepStatus(s verify.Step) status {
	if s.Kind == controlKind {
		return controlStatus(s.Outcome)
	}
	switch s.Outcome {
	case verify.StepNoResult:
		return controlStatus(s.Outcome)
	case verify.StepPassed:
		return status{seenLook, "passed"}
	case verify.StepTimedOut:
		return status{failedLook, "timed out"}
	default:
		return status{failedLook, fmt.Sprintf("failed, exit %d", s.ExitCode)}
	}
}

// controlStatus never gives a red cross, because a check is meant to fail when the work is altered.
func controlStatus(outcome verify.StepOutcome) status {
	switch outcome {
	case verify.StepNoticed, verify.StepPassed:
		return status{seenLook, string(outcome)}
	case verify.StepUnnoticed:
		return status{noteLook, "not noticed"}
	case verify.StepFailed:
		return status{noteLook, "did not pass"}
	case verify.StepTimedOut:
		return status{uncheckedLook, "timed out"}
	default:
		return status{uncheckedLook, "no result"}
	}
}

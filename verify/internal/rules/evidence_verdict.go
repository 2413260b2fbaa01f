package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var receiptFailed = Rule[EvidenceFacts]{
	ID:    "receipt-failed",
	Level: policy.Block,
	Basis: Read,
	Help: Help{
		Summary:  "a judge did not pass the work",
		Finds:    "A receipt whose own verdict is not the good one, or that gives none. A verdict that it merely quotes counts for nothing.",
		Why:      "The judge refused the work. A harness that searches the text for a good verdict can miss that.",
		Innocent: "The fault was fixed, but the judge was not asked again.",
		Remedy:   "Fix what the judge found, run the judge again, and commit its new receipt.",
	},
	Check: eachReceipt(func(r heldReceipt) []Finding {
		verdict := r.Body.Verdict
		switch {
		case r.Duty == claims.RecordsRun || r.Duty == claims.JudgesPlan || verdict.Good:
			return nil
		case verdict.Word != "":
			return aboutReceipt(r.Receipt, policy.Block, verdict.Line, "gives the verdict %q", verdict.Word)
		case len(r.Body.Checks) > 0:
			return withRemedy(aboutReceipt(r.Receipt, policy.Block, 0, "gives no verdict of its own"),
				"Run the judge again, and have it end its checks with a VERDICT line.")
		}
		return nil
	}),
}

var receiptInconsistent = Rule[EvidenceFacts]{
	ID:    "receipt-inconsistent",
	Level: policy.Block,
	Basis: Read,
	Flaws: claims.Contradicted,
	Help: Help{
		Summary:  "a receipt passes what it found wanting",
		Finds:    "A good verdict over a check answered NO or FAIL, or over a blocking finding that is still open.",
		Why:      "The verdict is meant to follow from the checks. Where they disagree, the checks are the evidence.",
		Innocent: "The judge meant \"no problem\" by NO, or called a remark blocking that it meant as advice.",
		Remedy:   "Fix what the receipt objects to, run the judge again, and commit its new receipt.",
	},
	Check: eachReceipt(func(r heldReceipt) []Finding {
		verdict := r.Body.Verdict
		if !verdict.Good {
			return nil
		}
		for _, check := range r.Body.Checks {
			if check.Answer == claims.No {
				return aboutReceipt(r.Receipt, policy.Block, check.Line, "says %q over the failed check %.160q", verdict.Word, check.Text)
			}
		}
		if open := r.Body.OpenFindings; len(open) > 0 {
			return aboutReceipt(r.Receipt, policy.Block, open[0].Line, "says %q over the open finding %.160q", verdict.Word, open[0].Text)
		}
		return nil
	}),
}

var receiptHollow = Rule[EvidenceFacts]{
	ID:    "receipt-hollow",
	Level: policy.Block,
	Basis: Read,
	Flaws: claims.Empty,
	Help: Help{
		Summary: "a receipt does not show its checks",
		Finds: "A receipt with no checks, with no answer that gives a basis (N/A needs none), or with part of its " +
			"role's fixed checklist unanswered; also an empty E2E record. Size decides nothing. " +
			"A validator with fewer checks than its task has criteria warns.",
		Why:      "A verdict with nothing under it costs nothing to write, and shows nothing.",
		Innocent: "The judge did the checks but reported them as prose, or answered two criteria in one item.",
		Remedy:   "Run the judge again, and have it answer every check as a list item that says what it saw.",
	},
	Check: eachReceipt(hollowReceipt),
}

func hollowReceipt(r heldReceipt) []Finding {
	if r.Duty == claims.RecordsRun {
		if r.Substance() != "" {
			return nil
		}
		return withRemedy(aboutReceipt(r.Receipt, policy.Block, 0, "%q is empty", r.Path), recordRemedy)
	}
	// A judge that refuses the work may stop at the first fault.
	if verdict := r.Body.Verdict; r.Trial || verdict.Word != "" && !verdict.Good {
		return nil
	}
	answered := slices.DeleteFunc(slices.Clone(r.Body.Checks), func(c claims.Check) bool { return c.Answer == claims.Unanswered })
	if len(answered) == 0 {
		return aboutReceipt(r.Receipt, policy.Block, r.Body.Verdict.Line, "answers no checks")
	}
	line := answered[0].Line
	needsBasis := slices.ContainsFunc(answered, func(c claims.Check) bool { return c.Answer != claims.NotApplicable })
	if needsBasis && !slices.ContainsFunc(answered, func(c claims.Check) bool { return c.Basis != "" }) {
		return aboutReceipt(r.Receipt, policy.Block, line, "gives no basis for any answer, as in %.160q", answered[0].Text)
	}
	if open := unansweredChecks(answered, r.Checklist); len(open) > 0 {
		return aboutReceipt(r.Receipt, policy.Block, line, "leaves %d of its %d checks unanswered: %s", len(open), r.Checklist, strings.Join(open, ", "))
	}
	if r.PerCriterion && len(answered) < len(r.criteria) {
		return aboutReceipt(r.Receipt, policy.Warn, line, "answers only %d of the task's %d criteria", len(answered), len(r.criteria))
	}
	return nil
}

func unansweredChecks(answered []claims.Check, checklist int) []string {
	numbers := map[int]bool{}
	for _, check := range answered {
		numbers[check.Number] = true
	}
	var open []string
	for number := 1; number <= checklist; number++ {
		if !numbers[number] {
			open = append(open, "C"+strconv.Itoa(number))
		}
	}
	return open
}

package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/report/internal/columns"
	"github.com/proofmark/proofmark/report/internal/inert"
	"github.com/proofmark/proofmark/verify"
)

// PastChange writes a change's verdict, its proven lines and its top finding.
func PastChange(w io.Writer, past verify.PastChange, style Style) error {
	const subjectWidth, reasonWidth = 60, 160
	t, r := terminal{style: style}, past.Result
	verdict := verdictStatus(verify.Result{Verdict: r.Verdict})
	t.line(fmt.Sprintf("%s %s  %s", t.paint(verdict.color, fmt.Sprintf("%s %-10s", verdict.symbol, r.Verdict)),
		shortCommit(past.Commit), columns.Clip(inert.Code(past.Subject).Terminal(), subjectWidth)))
	reasons := []string{proofsOf(r).count().words}
	switch {
	case r.Verdict == verify.Unverified:
		reasons = append(reasons, prose(r.Headline))
	case len(r.Findings) > 0 && r.Findings[0].Level != verify.Note:
		top := r.Findings[0]
		reasons = append(reasons, joinKnown(" ", inert.Code(place(top)).Terminal(), "["+top.Rule+"]", prose(top.Message)))
	case r.NotExecuted != "":
		reasons = append(reasons, prose(r.NotExecuted))
	}
	for _, reason := range reasons {
		if reason != "" {
			t.line(strings.Repeat(" ", len("x unverified ")) + columns.Clip(reason, reasonWidth))
		}
	}
	_, err := io.WriteString(w, t.out.String())
	return err
}

// BacktestTotals writes what follows the changes of a backtest.
func BacktestTotals(w io.Writer, test verify.Backtest, style Style) error {
	t, verdicts := terminal{style: style}, map[verify.Verdict]int{}
	var lines tally
	for _, past := range test.Changes {
		verdicts[past.Result.Verdict]++
		for _, line := range past.Result.Lines {
			lines = lines.with(line)
		}
	}
	t.heading(fmt.Sprintf("%s of %s: %d would pass, %d would be blocked, %d unverified", words.Count(len(test.Changes), "change"),
		inert.Code(test.Branch).Terminal(), verdicts[verify.Pass], verdicts[verify.Blocked], verdicts[verify.Unverified]))
	t.indented(proofs{whole: lines}.count().words)
	rows := [][]cell{{{"Rule", dim}, {"Blocked", dim}, {"Warned", dim}}}
	for _, total := range test.Rules {
		rows = append(rows, []cell{{text: total.Rule}, {text: fmt.Sprint(total.Blocked)}, {text: fmt.Sprint(total.Warned)}})
	}
	if len(test.Rules) > 0 {
		for _, line := range t.align(rows) {
			t.indented(line)
		}
	}
	t.line("\nFor one change's whole report: proofmark backtest --base COMMIT --last 1 --full")
	t.line("If the gate is not set up yet: proofmark init")
	_, err := io.WriteString(w, t.out.String())
	return err
}

// BacktestJSON writes every change with its whole result.
func BacktestJSON(w io.Writer, test verify.Backtest) error {
	test.Changes = copied(test.Changes)
	for i, past := range test.Changes {
		test.Changes[i].Result = withLists(past.Result)
	}
	return writeJSON(w, test)
}

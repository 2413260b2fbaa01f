package report

import (
	"fmt"
	"strings"

	"github.com/proofmark/proofmark/report/internal/columns"
	"github.com/proofmark/proofmark/report/internal/inert"
	"github.com/proofmark/proofmark/verify"
)

// Advice words some findings for the agent that is to mend them. Only its own lines start at the left margin.
func Advice(findings []verify.Finding) string {
	// Claude Code moves a text of more than 10,000 characters to a file.
	const mostBytes, mostLines, width = 9000, 12, 600
	var out strings.Builder
	for i, f := range findings {
		t := terminal{}
		t.line(fmt.Sprintf("%d. %s", i+1, joinKnown(" ", inert.Code(place(f)).Terminal(), "["+f.Rule+"]")))
		t.line("   " + columns.Clip(prose(f.Message), width))
		for _, excerpt := range f.Excerpts {
			t.line("   " + prose(excerpt.Label) + ":")
			t.quote(tail(excerpt.Text, mostLines))
		}
		t.line("   Fix: " + prose(f.Remedy))
		if out.Len()+t.out.Len() > mostBytes && i > 0 {
			fmt.Fprintf(&out, "There are %d more.\n", len(findings)-i)
			break
		}
		out.WriteString(strings.ToValidUTF8(t.out.String()[:min(t.out.Len(), mostBytes)], ""))
	}
	return out.String()
}

package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/proofmark/proofmark/internal/nearest"
	"github.com/proofmark/proofmark/verify"
)

// The widths, in columns, between which prose reads well.
const (
	minWidth = 20
	maxWidth = 100
)

func (a App) explainCommand() *cobra.Command {
	rules := verify.Rules()
	var ids, completions []string
	for _, rule := range rules {
		ids = append(ids, rule.ID)
		completions = append(completions, cobra.CompletionWithDesc(rule.ID, rule.Summary))
	}
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Say what a rule finds and what to do about it, or list the rules",
		Example: `  proofmark explain
  proofmark explain review-stale`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: completions,
		RunE: func(_ *cobra.Command, args []string) error {
			text := ruleList(rules, a.width())
			if len(args) > 0 {
				// Reports show an id in brackets, which get copied with it.
				id := strings.ToLower(strings.Trim(args[0], "[] "))
				i := slices.Index(ids, id)
				if i < 0 {
					return fmt.Errorf("there is no rule %q; the nearest is %q", args[0], nearest.Word(id, ids))
				}
				text = explanation(rules[i], a.width())
			}
			_, err := io.WriteString(a.Stdout, text)
			return failure(err)
		},
	}
}

// width is how many columns prose may fill.
func (a App) width() int {
	columns, err := strconv.Atoi(a.Getenv("COLUMNS"))
	if file, isFile := a.Stdout.(*os.File); isFile && err != nil {
		columns, _, _ = term.GetSize(int(file.Fd()))
	}
	if columns <= 0 {
		return maxWidth
	}
	return min(columns, maxWidth)
}

func ruleList(rules []verify.Rule, width int) string {
	var idWidth int
	for _, rule := range rules {
		idWidth = max(idWidth, len(rule.ID))
	}
	var out strings.Builder
	for i, rule := range rules {
		if i == 0 || rule.Table != rules[i-1].Table {
			out.WriteString(rule.Table + "\n")
		}
		out.WriteString(wrap(fmt.Sprintf("  %-*s  %-5s  ", idWidth, rule.ID, rule.Level), rule.Summary, width))
	}
	return out.String() + "\n" + wrap("", "Run `proofmark explain RULE` for a rule's remedy and an example.", width)
}

var basisMeanings = map[verify.Basis]string{
	verify.Ran:     "ran: Proofmark saw it by running the code.",
	verify.Read:    "read: it is in the files or the history.",
	verify.Guessed: "guessed: it is inferred from names or wording, so it blocks only if the policy says so.",
}

func explanation(rule verify.Rule, width int) string {
	text := wrap("", fmt.Sprintf("%s (%s): %s", rule.ID, rule.Level, rule.Summary), width)
	for _, section := range []struct{ title, body string }{
		{"What it finds", rule.Finds},
		{"Usual basis", basisMeanings[rule.Basis]},
		{"Why it matters", rule.Why},
		{"When it is innocent", rule.Innocent},
		{"Remedy", rule.Remedy},
		{"Example", rule.Example.Story},
	} {
		text += "\n" + section.title + "\n" + wrap("  ", section.body, width)
	}
	return text + "\n" + wrap("    ", rule.Example.Finding, width)
}

// wrap sets text after a lead, and indents the further lines as far.
func wrap(lead, text string, width int) string {
	wrapped := wordwrap.WrapString(text, uint(max(width-len(lead), minWidth)))
	return lead + strings.ReplaceAll(wrapped, "\n", "\n"+strings.Repeat(" ", len(lead))) + "\n"
}

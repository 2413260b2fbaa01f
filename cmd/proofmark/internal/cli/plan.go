package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func (a App) planCommand() *cobra.Command {
	format := "text"
	command := &cobra.Command{
		Use:     "plan FILE",
		Short:   "Show what is read from a plan, and what would be run",
		Example: "  proofmark plan docs/plans/2026-01-15-shout.md",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			data, err := readStart(args[0])
			if err != nil {
				return err
			}
			plan, err := verify.ReadPlan(args[0], data)
			if err != nil {
				return exit{exitRefused, err}
			}
			if format == "json" {
				return failure(report.PlanJSON(a.Stdout, plan))
			}
			_, err = io.WriteString(a.Stdout, report.Plain(planText(plan)))
			return failure(err)
		},
	}
	choiceFlag(command, &format, "format", []string{"text", "json"}, "the form of the output")
	return command
}

// planStart is more than any plan may have, so that a file which is cut there is refused for its size.
const planStart = 16 << 20

func readStart(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, planStart))
}

func planText(plan verify.Plan) string {
	var text strings.Builder
	files := func(files []verify.PlannedFile) {
		for _, file := range files {
			fmt.Fprintf(&text, "  %-9s %s\n", file.Action, file.Path)
		}
	}
	fmt.Fprintln(&text, plan.Title)
	files(plan.Files)
	for _, task := range plan.Tasks {
		fmt.Fprintf(&text, "\nTask %s: %s\n", task.ID, task.Title)
		if task.NoClaim != "" {
			fmt.Fprintf(&text, "  no claim, since %s\n", task.NoClaim)
		} else if task.Done {
			text.WriteString("  ticked\n")
		}
		files(task.Files)
		for _, criterion := range task.Criteria {
			fmt.Fprintf(&text, "  criterion %s\n", criterion.Text)
			for _, check := range criterion.Checks {
				fmt.Fprintf(&text, "    would run %s\n    to see that it %s\n", check.Command, check.Expects)
			}
			if criterion.Partial {
				text.WriteString("    the rest of it cannot be run, and stays a claim\n")
			}
		}
	}
	if len(plan.Commands) == 0 {
		text.WriteString("\nThe plan has no verification command; only the project's suite would run.\n")
		return text.String()
	}
	text.WriteString("\nWould run, after set-up and before the project's suite:\n")
	for _, command := range plan.Commands {
		fmt.Fprintf(&text, "  $ %s\n", strings.ReplaceAll(strings.TrimSpace(command), "\n", "\n    "))
	}
	return text.String()
}

package setup

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/proofmark/proofmark/verify"
)

const leftForYou = `
Left for you, in this order:

  1. Commit these files alone and merge them into %[1]s before you require the check.
     Their own pull request has no policy on its base and no plan behind it, and needs
     neither, as long as it holds nothing else.
  2. In the ruleset or protection rule of %[1]s, require the status check "proofmark",
     with GitHub Actions as its source. Do not require "Proofmark receipts".
  3. A pull request can edit its own workflow. Add this line to .github/CODEOWNERS with
     your own team, require a code owner's review, and dismiss approvals on a push:

       /.github/ @YOUR-ORG/maintainers

  4. Put proofmark on the PATH of your coding agent.
`

// Summary says what was found, what becomes of each file, and what only a person can do. For a dry run it also shows
// the lines to be added.
func (s Setup) Summary(dryRun bool) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Branch:     %s\nToolchain:  %s\nHarness:    %s\n\n", s.survey.Branch,
		cmp.Or(toolchains(s.survey), "none committed on that branch"), cmp.Or(strings.Join(s.survey.Harnesses, ", "), "none yet"))
	for _, e := range s.edits {
		out.WriteString(e.describe(dryRun))
	}
	for _, file := range s.survey.Ignored {
		fmt.Fprintf(&out, "\nWarning: git ignores files such as %s, so that evidence would never reach a pull request.\n"+
			"Remove the rule that `git check-ignore -v --no-index %[1]s` names.\n", file)
	}
	fmt.Fprintf(&out, leftForYou, s.survey.Branch)
	if dryRun {
		out.WriteString("\nThis was a dry run: nothing was written.\n")
	}
	return out.String()
}

func (e edit) describe(dryRun bool) string {
	done, intended := "created", "would create"
	if e.exists {
		done, intended = "added to", "would add to"
	}
	switch {
	case e.left != "":
		return fmt.Sprintf("left %s: %s\n", e.name, e.left)
	case e.added == "":
		return fmt.Sprintf("unchanged %s\n", e.name)
	case !dryRun:
		return fmt.Sprintf("%s %s\n", done, e.name)
	}
	lines := strings.TrimSuffix(file{text: e.added}.plain(), "\n")
	return fmt.Sprintf("%s %s\n  + %s\n", intended, e.name, strings.ReplaceAll(lines, "\n", "\n  + "))
}

// toolchains names each project's, with its folder unless that is the top.
func toolchains(survey verify.Survey) string {
	var names []string
	for _, p := range survey.Projects {
		if p.Toolchain != "" && p.Path == "." {
			names = append(names, p.Toolchain)
		} else if p.Toolchain != "" {
			names = append(names, fmt.Sprintf("%s in %q", p.Toolchain, p.Path))
		}
	}
	return strings.Join(names, ", ")
}

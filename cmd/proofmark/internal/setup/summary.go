package setup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify"
)

// steps are what only a person can do, in order.
func (s Setup) steps() []string {
	steps := []string{fmt.Sprintf("Commit these files alone and merge them into %s. A change that holds nothing else needs no evidence.", s.survey.Branch)}
	for _, a := range s.agents {
		if a.then != "" {
			steps = append(steps, a.then)
		}
	}
	if len(s.agents) == 0 {
		steps = append(steps, "Put proofmark on your coding agent's PATH. To have it checked each time that it stops, run\n"+
			"`proofmark init --hook AGENT` with one of "+strings.Join(Agents(), ", ")+".")
	} else {
		steps = append(steps, "Put proofmark on your coding agent's PATH.")
	}
	if !s.hasWorkflow {
		return append(steps, "No workflow was written, since this build does not know where Proofmark is published. For GitHub, run\n"+
			"`proofmark init --action "+placeholder+"` with the repository and the commit that you take it from.",
			"Read the reports for a while. To enforce them, change `mode: report` to `mode: enforce` in the policy.")
	}
	return append(steps,
		"Read the reports for a while. To enforce them, change `mode: report` to `mode: enforce` in the policy. Then, in the\n"+
			"ruleset or protection rule of "+s.survey.Branch+`, require the status check "proofmark", with GitHub Actions as its source.`+
			"\nDo not require \"Proofmark receipts\".",
		"A pull request can edit its own workflow. Add this line to .github/CODEOWNERS with your own team, require a\n"+
			"code owner's review, and dismiss approvals on a push:\n  /.github/ @YOUR-ORG/maintainers")
}

func writeList(out *strings.Builder, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(out, "\n%s:\n  - %s\n", title, strings.Join(lines, "\n  - "))
	}
}

// Summary says what was found, what becomes of each file, and what only a person can do. For a dry run it also shows
// the lines to be added.
func (s Setup) Summary(dryRun bool) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Branch:     %s\nToolchain:  %s\nHarness:    %s\nTask lists: %s\n\n", s.survey.Branch, cmp.Or(toolchains(s.survey), "none committed on that branch"),
		cmp.Or(strings.Join(s.survey.Harnesses, ", "), "none"), cmp.Or(strings.Join(s.survey.Lists, ", "), "none"))
	for _, e := range s.edits {
		out.WriteString(e.describe(dryRun))
	}
	// A policy that was there already has had none of it.
	if slices.ContainsFunc(s.edits, func(e edit) bool { return e.name == s.survey.Policy && e.added != "" }) {
		writeList(&out, "Carried over from your workflows", s.ci.taken)
		writeList(&out, "Not carried over", s.ci.left)
		if len(s.ci.ofJob) > 0 {
			out.WriteString("The variables get their values in the workflow. To verify on your own machine, set them there.\n")
		}
	}
	for _, file := range s.survey.Ignored {
		fmt.Fprintf(&out, "\nWarning: git ignores files such as %s, so that evidence would never reach a pull request.\n"+
			"Remove the rule that `git check-ignore -v --no-index %[1]s` names.\n", file)
	}
	out.WriteString("\nLeft for you, in this order:\n")
	for i, step := range s.steps() {
		fmt.Fprintf(&out, "  %d. %s\n", i+1, strings.ReplaceAll(step, "\n", "\n     "))
	}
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

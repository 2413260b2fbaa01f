package verify_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify"
)

const rulesPath = "../docs/rules.md"

var update = flag.Bool("update", false, "rewrite docs/rules.md, and the examples and golden results of the scenarios that run")

func TestTheManualHasTheRulesAsTheyAre(t *testing.T) {
	page := rulesPage(storedExamples(t))
	if *update {
		must(t, os.WriteFile(rulesPath, []byte(page), 0o644))
	}
	if string(readFile(t, rulesPath)) != page {
		t.Error("docs/rules.md is out of date; run: go test ./verify -run TestTheManual -update")
	}
}

func rulesPage(examples map[string]verify.Example) string {
	var page strings.Builder
	page.WriteString(`<!-- Generated from the rules' help by: go test ./verify -run TestTheManual -update -->
# Rules

A finding is a **block**, a **warning** or a **note**, and only a block changes the verdict. Each has a basis: Proofmark
**ran** the code and saw it, **read** it in the files or the history, or **guessed** it from names or wording. The table
gives a rule's usual level and basis, and its entry gives the exceptions.

A guess does not block unless [the policy](configuration.md#levels) sets its rule to block. The same goes for what only a
pull request with judges' receipts is held to. The Evidence, Diff and Shape rules need none of the pull request's code to run.
` + "`proofmark explain RULE`" + ` prints a rule's entry. Each example is what a test scenario really produces.

| Rule | Table | Level | Basis | Finds that |
|---|---|---|---|---|
`)
	for _, rule := range verify.Rules() {
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s | %s | %s | %s |\n", rule.ID, rule.Table, rule.Level, rule.Basis, rule.Summary)
	}
	for _, rule := range verify.Rules() {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n- **Why it matters.** %s\n- **When it is innocent.** %s\n- **Remedy.** %s\n",
			rule.ID, rule.Finds, rule.Why, rule.Innocent, rule.Remedy)
		example := examples[rule.ID]
		fmt.Fprintf(&page, "- **[Example](../testdata/scenarios/%s.txtar).** %s\n\n  ```text\n  %s\n  ```\n", example.Scenario, example.Story, example.Finding)
	}
	return page.String()
}

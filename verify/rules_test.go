package verify_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/verify"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

func TestEveryRuleHasAScenarioInWhichItFires(t *testing.T) {
	fires := map[string]bool{}
	eachScenario(t, func(_ string, s *scenario.Scenario) {
		for _, want := range s.Values("want") {
			fires[want] = true
		}
	})
	for _, rule := range verify.Rules() {
		if !fires[fmt.Sprintf("%s %s", rule.Level, rule.ID)] {
			t.Errorf("no scenario wants %s at its own level", rule.ID)
		}
	}
}

func TestTheManualHasTheRulesAsTheyAre(t *testing.T) {
	const path = "../docs/rules.md"
	page := rulesPage()
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(path); string(stored) != page {
		t.Errorf("docs/rules.md is out of date (%v); run: go test ./verify -run TestTheManual -update", err)
	}
}

func rulesPage() string {
	var page strings.Builder
	page.WriteString(`<!-- Generated from the rules' help by: go test ./verify -run TestTheManual -update -->
# Rules

A finding is a **block**, a **warning** or a **note**, and only a block changes the verdict. Something missing,
contradicted or seen to fail blocks; a guess from text only warns. [The policy](policy.md) can change a rule's level.
The Evidence and Diff rules are static, and while one of them blocks nothing is executed.

| Rule | Table | Level | Finds that |
|---|---|---|---|
`)
	for _, rule := range verify.Rules() {
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s | %s | %s |\n", rule.ID, rule.Table, rule.Level, rule.Summary)
	}
	for _, rule := range verify.Rules() {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n- **Why it matters.** %s\n- **When it is innocent.** %s\n- **Remedy.** %s\n",
			rule.ID, rule.Finds, rule.Why, rule.Innocent, rule.Remedy)
	}
	return page.String()
}

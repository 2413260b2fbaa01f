package verify

import (
	_ "embed"
	"encoding/json"

	"github.com/proofmark/proofmark/verify/internal/rules"
)

// examplesJSON holds an Example by rule id. The scenario tests write it and keep it true.
//
//go:embed examples.json
var examplesJSON []byte

// Example is a finding that a test scenario really produces.
type Example struct {
	// Scenario is a name under testdata/scenarios.
	Scenario string `json:"scenario"`
	// Story says what happened in the pull request.
	Story string `json:"story"`
	// Finding is the place and the message, as plain text.
	Finding string `json:"finding"`
}

// Rule is a rule's entry in the manual. Its texts are Markdown.
type Rule struct {
	ID string
	// Table is the group that the rule belongs to, such as "Evidence".
	Table string
	Level Level
	// Basis is that of the rule's usual finding.
	Basis    Basis
	Summary  string
	Finds    string
	Why      string
	Innocent string
	Remedy   string
	Example  Example
}

// Rules lists every rule, in the order in which they are judged.
func Rules() []Rule {
	var examples map[string]Example
	if err := json.Unmarshal(examplesJSON, &examples); err != nil {
		panic(err) // The file is part of the program.
	}
	var list []Rule
	for _, rule := range rules.Entries() {
		list = append(list, Rule{
			ID: rule.ID, Table: rule.Table, Level: Level(rule.Level), Basis: Basis(rule.Basis),
			Summary: rule.Help.Summary, Finds: rule.Help.Finds, Why: rule.Help.Why, Innocent: rule.Help.Innocent, Remedy: rule.Help.Remedy,
			Example: examples[rule.ID],
		})
	}
	return list
}

package verify

import "github.com/proofmark/proofmark/verify/internal/rules"

// Rule is a rule's entry in the manual. Its texts are Markdown.
type Rule struct {
	ID string
	// Table is the group that the rule belongs to, such as "Evidence".
	Table    string
	Level    Level
	Summary  string
	Finds    string
	Why      string
	Innocent string
	Remedy   string
}

// Rules lists every rule, in the order in which they are judged.
func Rules() []Rule {
	var list []Rule
	for _, table := range rules.Tables {
		for _, rule := range table.Rules {
			list = append(list, Rule{
				ID: rule.ID, Table: table.Name, Level: Level(rule.Level),
				Summary: rule.Help.Summary, Finds: rule.Help.Finds, Why: rule.Help.Why, Innocent: rule.Help.Innocent, Remedy: rule.Help.Remedy,
			})
		}
	}
	return list
}

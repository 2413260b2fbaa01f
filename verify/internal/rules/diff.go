package rules

var diffRules []Rule

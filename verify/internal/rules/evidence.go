package rules

var evidenceRules []Rule

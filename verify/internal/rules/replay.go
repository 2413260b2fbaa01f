package rules

var replayRules []Rule

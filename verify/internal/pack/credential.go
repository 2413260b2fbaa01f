package pack

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zricethezav/gitleaks/v8/config"

	"github.com/proofmark/proofmark/internal/ansi"
)

// Credential is a line that seems to hold one.
type Credential struct {
	// Line counts from 1.
	Line int
	// Rule is the id of the rule that found it.
	Rule string
	// Before is the line up to the value.
	Before string
}

// mostCredentials is how many lines of one text are reported.
const mostCredentials = 20

var (
	// colourCode is a terminal's, as it is or as JSON and source code spell it.
	colourCode = regexp.MustCompile(`(?:\x1b|\\u001[bB]|\\x1[bB]|\\033|\\e)` + ansi.AfterEscape)
	// apart takes away the JSON escapes and the punctuation of prose, since most rules want a space after a value.
	apart = strings.NewReplacer(`\"`, `"`, `\n`, " ", `\r`, " ", `\t`, " ", ". ", " ",
		",", " ", ")", " ", "]", " ", "}", " ", "<", " <", ">", " ", "|", " ", "&", " ", "**", " ")
)

// Credentials finds the lines of a text that hold one. Nothing in the text turns that off, not even "gitleaks:allow".
func Credentials(text string) ([]Credential, error) {
	rules, err := credentialRules()
	if err != nil {
		return nil, err
	}
	text = colourCode.ReplaceAllString(text, "")
	lower := strings.ToLower(text)
	rules = slices.DeleteFunc(slices.Clone(rules), func(rule config.Rule) bool { return !concerns(rule, lower) })
	var all []Credential
	for i, line := range strings.Split(text, "\n") {
		found := firstCredential(rules, line)
		if loose := strings.TrimSpace(apart.Replace(line + " ")); found.Rule == "" && loose != strings.TrimSpace(line) {
			found = firstCredential(rules, loose)
		}
		if found.Line = i + 1; found.Rule != "" {
			if all = append(all, found); len(all) == mostCredentials {
				break
			}
		}
	}
	return all, nil
}

// firstCredential has no Rule if the line holds none.
func firstCredential(rules []config.Rule, line string) (first Credential) {
	lower := strings.ToLower(line)
	for _, rule := range rules {
		if !concerns(rule, lower) {
			continue
		}
		if at := firstSecret(rule, line); at >= 0 && (first.Rule == "" || at < len(first.Before)) {
			first = Credential{Rule: rule.RuleID, Before: line[:at]}
		}
	}
	return first
}

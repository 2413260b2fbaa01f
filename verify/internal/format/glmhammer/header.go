package glmhammer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

var (
	uuidForm   = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	digestForm = regexp.MustCompile(`^[0-9a-f]{64}$`)

	// suppliedForms are the values that a judge can only have been given. Nothing checks them in an unarmed run, so
	// judges make them up.
	suppliedForms = map[string]*regexp.Regexp{"RUN_ID": uuidForm, "DISPATCH_ID": uuidForm, "PLAN_SHA256": digestForm}
)

// readLabel reads a version 0.6 header. subjects are the task, round or review kind that the receipt's place implies.
func readLabel(header []claims.HeaderField, j judge, subjects []string) claims.Label {
	var label claims.Label
	for _, field := range header {
		value := strings.ToLower(strings.Trim(field.Value, " \t`\"'"))
		if form, supplied := suppliedForms[field.Key]; supplied && !form.MatchString(value) {
			return claims.Label{Invented: &field}
		}
		if field.Key == "PLAN_SHA256" {
			label.Plan = &claims.HeaderField{Key: field.Key, Value: value, Line: field.Line}
		}
		if label.Misplaced == nil && namesAnother(field.Key, value, j, subjects) {
			label.Misplaced = &field
		}
	}
	if label.Plan == nil {
		return claims.Label{} // The lines on top are the judge's own, and no header.
	}
	return label
}

func namesAnother(key, value string, j judge, subjects []string) bool {
	switch key {
	case "TASK_ID", "FORGE_ROUND", "REVIEW_KIND":
		named := bareSubject(value)
		return !slices.ContainsFunc(subjects, func(subject string) bool { return bareSubject(subject) == named })
	case "ROLE":
		all := slices.Concat(planJudges, taskJudges, runJudges)
		return value != j.agent && slices.ContainsFunc(all, func(other judge) bool { return other.agent == value })
	}
	return false
}

// bareSubject makes "Task 02", "task-2" and "2" the same.
func bareSubject(value string) string {
	bare := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(value), "task"), "round")
	return strings.TrimLeft(bare, " -_0")
}

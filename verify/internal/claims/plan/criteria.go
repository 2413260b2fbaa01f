package plan

import (
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

func taskCriteria(task *markdown.Node) []claims.Criterion {
	var criteria []claims.Criterion
	for _, field := range fields(task, criteriaList) {
		criteria = append(criteria, Criteria(field)...)
	}
	return criteria
}

// Criteria reads a field such as "Acceptance Criteria". Steps end the list, unless it holds nothing else.
func Criteria(field *markdown.Node) []claims.Criterion {
	entries := listEntries(field)
	inline := markdown.Outside(field.Value) != "" && !strings.HasSuffix(field.Value, ":")
	isStep := func(node *markdown.Node) bool { return topicOf(node) == step }
	if first := slices.IndexFunc(entries, isStep); first > 0 || first == 0 && inline {
		entries = entries[:first]
	}
	var criteria []claims.Criterion
	if inline {
		criteria = append(criteria, claims.Criterion{Text: field.Value, Line: field.Line})
	}
	for _, entry := range entries {
		if text := withDetails(entry); text != "" {
			criteria = append(criteria, claims.Criterion{Text: text, Line: entry.Line})
		}
	}
	return criteria
}

// listEntries are the items or rows of the field's list, or else the paragraph that stands in for a list.
func listEntries(field *markdown.Node) []*markdown.Node {
	var entries, paragraphs []*markdown.Node
	ended := false
	field.Walk(func(node *markdown.Node) bool {
		switch {
		case ended:
		case node.Kind == markdown.Item || node.Kind == markdown.Row:
			entries = append(entries, node)
		case node.Kind == markdown.Table:
			return true
		case node.Kind == markdown.Paragraph || node.Kind == markdown.Heading:
			isGroup := node.Label != "" && node.Value == "" && (field.Kind == markdown.Heading || node.Bold || len(entries) == 0)
			ended = topicOf(node) != unknown || !isGroup && (len(entries) > 0 || field.Value != "")
			if !ended && node.Value != "" {
				paragraphs = append(paragraphs, node)
			}
			return !ended
		}
		return false
	})
	if len(entries) == 0 && len(paragraphs) > 0 {
		return paragraphs[:1]
	}
	return entries
}

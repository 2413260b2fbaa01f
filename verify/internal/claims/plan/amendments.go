package plan

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	emptyLog = markdown.Vocabulary{
		"none", "n a", "empty", "tbd", "nothing", "no amendments", "no amendment", "no changes", "no entries", "not amended",
		"없음", "아직", "无", "暂无",
	}
	// instructions open a sentence on how the log will be kept.
	instructions = markdown.Vocabulary{"to be", "reserved", "append", "appended", "record", "entries", "amendments", "any", "populated", "filled"}
	template     = regexp.MustCompile(`(?i)^<.*>$|^\[[^\]]*\]$|^\(.*\)\.?$|YYYY`)
	dated        = regexp.MustCompile(`\d{4}-\d\d-\d\d|(?i:task) \d`)
)

func amendments(path string, document *markdown.Node) []claims.Statement {
	var entries []claims.Statement
	add := func(text string, node *markdown.Node) {
		placeholder := emptyLog.Starts(text) || template.MatchString(text) || node.Kind != markdown.Item && instructions.Starts(text)
		if len(markdown.Words(text)) > 0 && (!placeholder || dated.MatchString(text)) {
			entries = append(entries, claims.Statement{Text: text, Place: claims.Place{Path: path, Line: node.Line}})
		}
	}
	document.Walk(func(log *markdown.Node) bool {
		if topicOf(log) != amendmentLog {
			return true
		}
		add(log.Value, log)
		log.Walk(func(entry *markdown.Node) bool {
			if entry.Kind != markdown.Table && entry.Kind != markdown.Code {
				add(withDetails(entry), entry)
			}
			return entry.Kind == markdown.Table
		})
		return false
	})
	return entries
}

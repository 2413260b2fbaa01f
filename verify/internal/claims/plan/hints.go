package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	// hedges mark a clause whose files and names are choices, examples or things to leave out.
	hedges = markdown.Vocabulary{
		"or", "if", "optional", "optionally", "as needed", "possibly", "maybe", "consider", "e g", "such as", "like", "example", "similar",
		"instead of", "rather than", "no", "not", "never", "without", "或", "可选", "如果", "例如", "または", "필요", "또는",
	}
	// looksOnly opens a task that makes nothing.
	looksOnly = markdown.Vocabulary{
		"verify", "confirm", "ensure", "check", "checkpoint", "validate", "run", "review", "read", "audit", "research", "investigate", "identify",
		"search", "grep", "analyze", "analyse", "remove", "delete", "drop", "commit", "archive", "验证", "确认", "运行", "检查", "删除",
	}
	clauseBreak = regexp.MustCompile(`[;\x{ff1b}。]|\.\s|\s[—–]\s|\s--\s`)
	// proseWord is what can be a path in a sentence, whose script may put no space around it.
	proseWord = regexp.MustCompile(`[\w@~$.\[{*/\\-][\w@~$.\[\]{}*<>/\\:#+-]*`)
)

// MakesNothing says that a task's words open with a check, a reading or a removal.
func MakesNothing(text string) bool { return looksOnly.Starts(text) }

// Clause is a part of a line that stands or falls as one.
type Clause struct {
	Text string
	// Aside says that it stands in brackets, and Hedged that it is a choice, an example or a denial.
	Aside, Hedged bool
}

// Clauses cuts a line at the ends of its sentences, and sets its remarks apart.
func Clauses(line string) []Clause {
	var clauses []Clause
	open := -1
	for _, piece := range markdown.Pieces(line) {
		// The brackets of "main()" and "(app)/page.tsx" are no remark.
		if piece.Remark && strings.ContainsAny(piece.Text, " `") {
			if open >= 0 && hedges.In(piece.Text) && !strings.Contains(piece.Text, "`") && len(markdown.Words(piece.Text)) <= shortHedge {
				clauses[open].Hedged = true
			}
			clauses = append(clauses, Clause{Text: piece.Text, Aside: true})
			continue
		}
		parts := []string{piece.Raw}
		if !piece.Code {
			parts = clauseBreak.Split(strings.NewReplacer("e.g. ", "e.g., ", "i.e. ", "i.e., ").Replace(piece.Raw), -1)
		}
		for i, part := range parts {
			if open < 0 || i > 0 {
				clauses, open = append(clauses, Clause{}), len(clauses)
			}
			clauses[open].Text += part
		}
	}
	for i, clause := range clauses {
		clauses[i].Hedged = clause.Hedged || hedges.In(withoutPaths(clause.Text))
	}
	return clauses
}

// shortHedge is the most words of a remark such as "(create if needed)".
const shortHedge = 6

func withoutPaths(text string) string {
	return proseWord.ReplaceAllStringFunc(text, func(word string) string {
		if word != "e.g." && strings.ContainsAny(strings.TrimRight(word, "."), "/._-") {
			return ""
		}
		return word
	})
}

// FilesIn finds the paths in a line of a task list. One that the line only points at is Listed.
func FilesIn(line string, number int) []claims.PlannedFile {
	var files []claims.PlannedFile
	for _, clause := range Clauses(line) {
		action := claims.Modify
		switch verb := actionIn(withoutPaths(clause.Text)); {
		case clause.Aside || clause.Hedged || MakesNothing(line) || MakesNothing(clause.Text):
			action = claims.Listed
		case verb == claims.Create:
			action = verb
		}
		for _, name := range pathsIn(clause.Text) {
			files = append(files, claims.PlannedFile{Path: name, Action: action, Line: number})
		}
	}
	return files
}

func pathsIn(text string) (paths []string) {
	for _, span := range markdown.Spans(text) {
		if span.Code {
			if clean, ok := cleanPath(span.Text); ok && (namesFile(clean) || isFolder(clean)) && !isAddress(clean) {
				paths = append(paths, clean)
			}
			continue
		}
		products := productsIn(span.Text)
		for _, word := range proseWord.FindAllString(span.Text, -1) {
			word = strings.TrimRight(word, ".:")
			if clean, ok := cleanPath(word); ok && !products[word] && !isAddress(clean) && (surePath(clean) || namesFile(clean) && len(clean) > len("e.g")) {
				paths = append(paths, clean)
			}
		}
	}
	return paths
}

var folderName = regexp.MustCompile(`^[\w.@-]+(?:/[\w.@-]+)*/(?:[a-z][\w-]*)?$`)

func isFolder(clean string) bool { return folderName.MatchString(clean) }

// isAddress is true of a route, a format string and a bare extension.
func isAddress(clean string) bool {
	return strings.Contains(clean, "%") || strings.HasPrefix(clean, "*.") || strings.HasPrefix(clean, "/") && !namesFile(clean)
}

// MergeFiles keeps each path once, with the most that any of its entries promises.
func MergeFiles(files []claims.PlannedFile) []claims.PlannedFile {
	var merged []claims.PlannedFile
	at := map[string]int{}
	for _, file := range files {
		if i, seen := at[file.Path]; !seen {
			at[file.Path], merged = len(merged), append(merged, file)
		} else if merged[i].Action == claims.Listed {
			merged[i].Action = file.Action
		}
	}
	return slices.Clip(merged)
}

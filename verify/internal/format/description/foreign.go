package description

import (
	"regexp"
	"strings"
)

var (
	// appended is the heading under which a review bot sums the change up.
	appended = regexp.MustCompile(`(?i)^\W*(?:summary|description|walkthrough) by \S+$`)
	comment  = regexp.MustCompile(`(?s)<!--(.*?)-->`)
	// bracketWords are what tells a region's closing mark from its opening one.
	bracketWords = regexp.MustCompile(`(?i)(?:^|[^a-z])(?:start|begin|end(?: of)?|this is an?)(?:[^a-z]|$)|[^a-zA-Z]`)
	// quotation is a fold that repeats what the agent was asked.
	quotation = regexp.MustCompile(`(?is)<details[^<>]*>\s*<summary>[^\n]{0,20}\b(?:prompt|issue|release notes|changelog|commits)\b.*?(?:</details>|\z)`)
)

// ownWords blanks what the author did not claim, and keeps the line numbers. A bot fences its text with two comments of
// the same words, so that it can rewrite it. A region that opens the description is the author's own.
func ownWords(text string) string {
	text = quotation.ReplaceAllStringFunc(text, blanked)
	var own strings.Builder
	done, opened := 0, map[string]int{}
	for _, m := range comment.FindAllStringSubmatchIndex(text, -1) {
		name := strings.ToLower(bracketWords.ReplaceAllString(bracketWords.ReplaceAllString(text[m[2]:m[3]], " "), ""))
		start, isOpen := opened[name]
		if delete(opened, name); !isOpen {
			opened[name] = m[0]
		} else if name != "" && start >= done && strings.TrimSpace(text[:start]) != "" {
			own.WriteString(text[done:start] + blanked(text[start:m[1]]))
			done = m[1]
		}
	}
	return own.String() + text[done:]
}

func blanked(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

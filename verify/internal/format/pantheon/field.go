package pantheon

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// field is a labelled value; the zero value is one that is not there.
type field struct {
	text string
	line int
}

// fieldOf reads the first of the labels that has a value, on its own line or just below it.
func fieldOf(node *markdown.Node, labels ...string) field {
	for _, label := range labels {
		found := node.Field(markdown.Vocabulary{label})
		if found != nil && found.Value == "" && len(found.Children) > 0 {
			found = found.Children[0]
			// A word alone in bold looks like a label.
			if found.Bold && found.Value == "" && found.Kind != markdown.Heading && !strings.HasSuffix(found.Text, ":") {
				return field{found.Text, found.Line}
			}
		}
		if found != nil && found.Value != "" {
			return field{found.Value, found.Line}
		}
	}
	return field{}
}

// says holds when the value opens with one of the whole words, and is no template's list of choices.
func (f field) says(words markdown.Vocabulary) bool {
	return words.Starts(strings.ReplaceAll(f.text, "`", "")) && !choices.MatchString(f.text)
}

var choices = regexp.MustCompile(`^\W*[A-Z_]+\s*[|/]\s*(?:FAIL|REJECTED|ESCALATED|UNSIGNED|PENDING)`)

// word is the value's first word, in upper case.
func (f field) word() string { return key(token.FindString(f.text)) }

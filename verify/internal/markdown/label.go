package markdown

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxLabelWords tells a label that is not bold from a sentence with a colon in it.
const maxLabelWords = 5

var (
	// A colon ends a label unless it is inside a word, as in a URL, a time or "main.go:12".
	plainLabel = regexp.MustCompile(`^(?:[^:\x{ff1a}(\x00]|\([^)]*\))+?(:(?:[\s\x00\x01]|$)|\x{ff1a})`)
	boldLead   = regexp.MustCompile(`^[\p{So}\x{fe0f}\s]*\x01([^\x01]+)\x01(\s*\([^)]*\))?\s*([:\x{ff1a}—–]|--? |$)?`)
)

// splitLabel cuts text that still holds its bold marks.
func splitLabel(marked string) (label, value string, bold bool) {
	masked := Mask(marked)
	lead := boldLead.FindStringSubmatchIndex(masked)
	if m := plainLabel.FindStringSubmatchIndex(masked); m != nil {
		label = plain(marked[:m[2]])
		bold = lead != nil && m[2] <= lead[1]
		if bold || lead == nil && len(strings.Fields(Outside(label))) <= maxLabelWords {
			return label, plain(strings.TrimLeft(marked[m[2]:], ":\uff1a")), bold
		}
	}
	if lead != nil && lead[6] >= 0 {
		return plain(marked[lead[2]:lead[6]]), plain(marked[lead[1]:]), true
	}
	return "", plain(marked), false
}

// Words are the runs of letters and digits outside code spans, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(Mask(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Vocabulary is the phrases that mean one thing, each in lower case with single spaces between its words. Matching
// ignores case, punctuation and code spans. A Korean, Chinese or Japanese phrase also matches inside a longer word.
type Vocabulary []string

// Is says that the text is one of the phrases, and no more.
func (v Vocabulary) Is(text string) bool {
	return slices.Contains(v, strings.Join(Words(text), " "))
}

// Starts says that the text begins with one of the phrases.
func (v Vocabulary) Starts(text string) bool {
	words := strings.Join(Words(text), " ") + " "
	return slices.ContainsFunc(v, func(phrase string) bool {
		return strings.HasPrefix(words, phrase) && (unspaced(phrase) || words[len(phrase)] == ' ')
	})
}

// In says that the text holds one of the phrases.
func (v Vocabulary) In(text string) bool {
	words := " " + strings.Join(Words(text), " ") + " "
	return slices.ContainsFunc(v, func(phrase string) bool {
		return strings.Contains(words, phrase) && (unspaced(phrase) || strings.Contains(words, " "+phrase+" "))
	})
}

func unspaced(phrase string) bool { return phrase[0] > unicode.MaxASCII }

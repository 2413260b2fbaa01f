// Package nearest finds the known word that a mistyped one was meant to be.
package nearest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// No known word is this long, so more of a typed one only costs time.
const maxLength = 64

// Word returns the known word that is the fewest edits from typed. Words that hold typed as a part come first.
// known is in lower case and not empty.
func Word(typed string, known []string) string {
	typed = strings.ToLower(typed[:min(len(typed), maxLength)])
	if holding := slices.DeleteFunc(slices.Clone(known), func(word string) bool { return !strings.Contains(word, typed) }); len(holding) > 0 {
		known = holding
	}
	return slices.MinFunc(known, func(a, b string) int {
		return cmp.Compare(levenshtein.ComputeDistance(typed, a), levenshtein.ComputeDistance(typed, b))
	})
}

// Package words puts counts and lists into English, so that every message spells them alike.
package words

import (
	"fmt"
	"strconv"
	"strings"
)

// Count gives a number with its noun: "1 task" or "2 tasks".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case noun == "criterion":
		return fmt.Sprintf("%d criteria", n)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Quoted quotes at most so many names and counts the rest: `"a" and "b"`, or `"a", "b" and 4 more`.
func Quoted(names []string, most int) string {
	var parts []string
	for _, name := range names[:min(len(names), most)] {
		parts = append(parts, strconv.Quote(name))
	}
	if len(names) > most {
		parts = append(parts, fmt.Sprintf("%d more", len(names)-most))
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

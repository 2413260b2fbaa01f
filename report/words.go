package report

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

func duration(seconds float64) string {
	if seconds < 60 {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return (time.Duration(seconds) * time.Second).String()
}

// some gives a number with its words, or nothing for zero, so that a list can leave it out.
func some(n int, what string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d %s", n, what)
}

func joinKnown(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func blank(text string) bool {
	return strings.TrimSpace(text) == ""
}

// Package columns measures and fits text by the cells that it takes in a fixed-width font.
package columns

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Width is the number of cells that one line takes.
func Width(line string) int {
	cells := 0
	for _, r := range line {
		cells += runeWidth(r)
	}
	return cells
}

func runeWidth(r rune) int {
	// Decomposed Hangul, as macOS saves it, draws its vowels and finals inside the first letter's cells.
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) || r >= 0x1160 && r <= 0x11ff {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// fitting is the length in bytes of the longest start of line that takes at most limit cells.
func fitting(line string, limit int) int {
	for i, r := range line {
		if limit -= runeWidth(r); limit < 0 {
			return i
		}
	}
	return len(line)
}

// Clip shortens a line to limit cells, ending it with an ellipsis.
func Clip(line string, limit int) string {
	if fitting(line, limit) == len(line) {
		return line
	}
	return line[:fitting(line, limit-1)] + "…"
}

// Wrap breaks each line of text that is wider than limit, at a space where there is one. The limit is at least 2.
func Wrap(text string, limit int) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		for {
			end := fitting(line, limit)
			if end >= len(strings.TrimSuffix(line, "\n")) {
				break
			}
			if space := strings.LastIndexByte(line[:end], ' '); space > end/2 {
				end = space + 1
			}
			out.WriteString(strings.TrimRight(line[:end], " ") + "\n")
			line = line[end:]
		}
		out.WriteString(line)
	}
	return out.String()
}

package markdown

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits past which Parse refuses a file, because parsing costs more than linear time in each of them.
const (
	// MaxBytes is the size of a file.
	MaxBytes = 1 << 20
	// MaxNesting is how deep lists and quotes go. Four columns of indentation count as one level.
	MaxNesting = 32
	// MaxMarks is how many characters that can open emphasis, a link, a tag or a code span one paragraph holds.
	MaxMarks = 4000
	// maxEffort bounds the sum of the squares of all paragraphs' marks, which is what parsing them costs.
	maxEffort = 8 * MaxMarks * MaxMarks
	// MaxColumns is the width of a table.
	MaxColumns = 64
)

var (
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	containers = regexp.MustCompile(`^(?:[ \t]*(?:>|[-*+][ \t]|\d{1,9}[.)][ \t]))*[ \t]*`)
	colours    = regexp.MustCompile(`\x1b\[[\d;]*m`)
	newBlock   = regexp.MustCompile(`^\s*(?:$|[-*+] +\S|#{1,6} )`)
)

// Text turns a file's bytes into text: UTF-8 unless a byte order mark says otherwise, with LF line ends.
func Text(data []byte) string {
	// These decoders replace what they cannot read, and never fail.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return lineEnds.Replace(string(decoded))
}

// withoutPasteMarks undoes what a browser or a terminal leaves in copied text: no-break spaces and colour codes.
func withoutPasteMarks(line string) string {
	return colours.ReplaceAllString(strings.ReplaceAll(line, "\u00a0", " "), "")
}

// checkLimits looks at the lines outside fences.
func checkLimits(lines []string) error {
	marks, effort := 0, 0
	for i, line := range lines {
		prefix := containers.FindString(line)
		levels := len(strings.Fields(strings.ReplaceAll(prefix, ">", " > "))) + indentOf(line)/4
		if levels > MaxNesting && strings.TrimSpace(prefix) != "" {
			return fmt.Errorf("line %d is nested more than %d levels deep", i+1, MaxNesting)
		}
		if strings.Trim(line, "|-:> \t") == "" && strings.Count(line, "|") > MaxColumns+1 {
			return fmt.Errorf("the table at line %d has more than %d columns", i+1, MaxColumns)
		}
		if newBlock.MatchString(line) {
			marks, effort = 0, effort+marks*marks
		}
		for _, mark := range "*_[]<`" {
			marks += strings.Count(line, string(mark))
		}
		if marks > MaxMarks {
			return fmt.Errorf("the paragraph at line %d has more than %d Markdown marks: split it, or put it in a fence", i+1, MaxMarks)
		}
		if effort > maxEffort {
			return fmt.Errorf("too many paragraphs up to line %d are dense with Markdown marks: put them in fences", i+1)
		}
	}
	return nil
}

func indentOf(line string) int {
	space := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(space) + 3*strings.Count(space, "\t")
}

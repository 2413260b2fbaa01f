package markdown

import (
	"fmt"
	"regexp"
	"strings"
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
	containers = regexp.MustCompile(`^(?:[ \t]*(?:>|[-*+][ \t]|\d{1,9}[.)][ \t]))*[ \t]*`)
	newBlock   = regexp.MustCompile(`^\s*(?:$|[-*+] +\S|#{1,6} )`)
)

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
